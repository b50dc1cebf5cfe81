//! `cargo judge listen`

use crate::case_store::{CaseStore, numbered};
use crate::companion::{SIZE_LIMIT, Task};
use crate::{scaffold, terminal};
use anstream::println;
use anyhow::{Context, Result, anyhow};
use judge_tests::{Workspace, text};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc;
use std::thread;
use tiny_http::{Method, Request, Response, Server};

pub fn run(workspace: &Workspace, port: u16) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
        format!(
            "cannot listen on port {port}; if it is busy, pass another with --port \
             and add that to the extension's settings"
        )
    })?;
    println!(
        "listening on {}: click the Competitive Companion button, or Ctrl-C to stop",
        listener.local_addr()?
    );
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    // The extension waits for 500 ms only, so no reply waits for a crate or for another request.
    let (sender, tasks) = mpsc::channel();
    thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let sender = sender.clone();
            thread::spawn(move || {
                let task = receive(&mut request);
                let status = task.as_ref().map_or_else(|refusal| refusal.0, |_| 200);
                let _ = sender.send(task.map_err(|refusal| refusal.1.context("refused a request")));
                let _ = request.respond(Response::empty(status));
            });
        }
    });
    for task in tasks {
        if let Err(error) = task.and_then(|task| add(workspace, &task)) {
            terminal::error(&error);
        }
    }
    Ok(())
}

/// The task, or an HTTP status and the reason.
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

fn add(workspace: &Workspace, task: &Task) -> Result<()> {
    let title = text::escape(task.name.split_whitespace().collect::<Vec<_>>().join(" "));
    let is_same = |name: &str| {
        workspace.problem(name).is_ok_and(|x| x.settings.link.as_ref() == Some(&task.url))
    };
    let slug = slug(&task.name);
    let name = numbered(&slug)
        .take(1000)
        .find(|name| is_same(name) || scaffold::check_name(workspace, name).is_ok());
    let name = name.with_context(|| format!("found no free name for {title}"))?;
    let is_new = !is_same(&name);
    if is_new {
        let mut settings = vec![("link", task.url.as_str().into())];
        let seconds =
            task.time_limit.filter(|&time| time >= 1.0).map(|time| (time / 1000.0).min(600.0));
        settings.extend(seconds.map(|seconds| ("time-limit", seconds.into())));
        settings.extend(task.obstacle().map(|_| ("compare", "none".into())));
        scaffold::create(workspace, &name, &format!("//! {title}\n\n"), settings)?;
    }
    let mut store = CaseStore::open(&workspace.problem(&name)?)?;
    match task.obstacle() {
        Some(obstacle) => terminal::warning(format!(
            "{title} {obstacle}, so it can be bundled but not judged here"
        )),
        None => task.add_samples(&mut store)?,
    }
    let action = if is_new { "made" } else { "kept" };
    println!("{title}: {action} crates/{name}/src/main.rs; {}", store.summary());
    Ok(())
}

/// "A. Два числа" gives `a-dva-chisla`.
fn slug(title: &str) -> String {
    let ascii = deunicode::deunicode(title).to_ascii_lowercase().replace('\'', "");
    let words =
        ascii.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    if !slug.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        slug.insert_str(0, "problem-");
    }
    slug[..slug.len().min(40)].trim_end_matches('-').into()
}
