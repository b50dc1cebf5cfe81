//! Taking the extension's requests, on this machine's own addresses alone.

use super::task::{SIZE_LIMIT, Task};
use anstream::println;
use anyhow::{Context, Result, anyhow};
use judge_tests::text;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::thread;
use tiny_http::{Method, Request, Response, Server};

/// Listens in the background, and calls `deliver` with each task or refusal.
pub fn serve(port: u16, deliver: impl Fn(Result<Task>) + Clone + Send + 'static) -> Result<()> {
    let listeners = bind(port).with_context(|| {
        format!(
            "cannot listen on port {port}; if it is busy, pass another with --port \
             and add that to the extension's settings"
        )
    })?;
    let mut addresses = Vec::new();
    for listener in listeners {
        addresses.push(listener.local_addr()?.to_string());
        let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        let deliver = deliver.clone();
        thread::spawn(move || {
            // The extension waits for 500 ms only, so no reply waits for a crate or for another.
            for request in server.incoming_requests() {
                let deliver = deliver.clone();
                thread::spawn(move || reply(request, deliver));
            }
        });
    }
    println!("listening on {}: click the Competitive Companion button", addresses.join(" and "));
    Ok(())
}

fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Chromium tries ::1 first, so that port must not be left to another program.
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        Err(_) => Ok(vec![first]),
    }
}

fn reply(mut request: Request, deliver: impl Fn(Result<Task>)) -> io::Result<()> {
    let task = receive(&mut request);
    let status = task.as_ref().map_or_else(|refusal| refusal.0, |_| 200);
    deliver(task.map_err(|refusal| refusal.1.context("refused a request")));
    request.respond(Response::empty(status))
}

/// Reads the task from a request, or refuses it with an HTTP status and the reason.
fn receive(request: &mut Request) -> Result<Task, (u16, anyhow::Error)> {
    let values = |name| {
        request.headers().iter().filter(move |x| x.field.equiv(name)).map(|x| x.value.as_str())
    };
    let is_extension = |origin: &&str| {
        ["chrome-extension://", "moz-extension://"].iter().any(|x| origin.starts_with(x))
    };
    let media_type = values("Content-Type").next().and_then(|value| value.split(';').next());
    if let Some(origin) = values("Origin").find(|origin| !is_extension(origin)) {
        Err((403, anyhow!("it comes from {}, not from a browser extension", text::escape(origin))))
    } else if *request.method() != Method::Post {
        Err((405, anyhow!("it is not a POST")))
    } else if !media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json")) {
        Err((415, anyhow!("it is not application/json")))
    } else if request.body_length().is_some_and(|length| length as u64 > SIZE_LIMIT) {
        Err((413, anyhow!("it is over 64 MiB")))
    } else {
        Task::read(request.as_reader()).map_err(|error| (400, error))
    }
}
