//! A deliberately wrong solution, which does what its input says. The right output is `ok`.

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

fn recurse(depth: u32) -> u32 {
    let frame = black_box([depth; 32]);
    if depth == 0 { 0 } else { black_box(recurse(depth - 1)) ^ black_box(&frame)[7] }
}

fn main() {
    let order = std::io::read_to_string(std::io::stdin()).unwrap();
    let (order, argument) = order.trim().split_once(' ').unwrap_or((order.trim(), ""));
    match order {
        "wrong" => print!("not "),
        "exit" => {
            println!("ok");
            (1..=5000).for_each(|line| eprintln!("complaint {line}"));
            std::process::exit(3);
        }
        "abort" => std::process::abort(),
        "overflow" => drop(black_box(black_box(i32::MAX) + 1)),
        "doubt" => debug_assert!(false, "a debug assertion"),
        "sleep" => std::thread::sleep(Duration::from_millis(argument.parse().unwrap())),
        "reserve" => drop(black_box(vec![0u8; argument.parse::<usize>().unwrap() << 20])),
        "spin" => loop {},
        "babble" => loop {
            println!("ok");
        },
        "hoard" => {
            let hoard: Vec<Vec<u8>> = (0..4096).map(|_| vec![0; 1 << 28]).collect();
            black_box(hoard);
        }
        "touch" => drop(black_box(vec![1u8; argument.parse::<usize>().unwrap() << 20])),
        "recurse" => drop(recurse(1_000_000)),
        // Starts a child that holds a lock on this file for as long as it lives.
        "fork-and-spin" | "fork" => {
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.env("LOCK", argument).stdin(std::process::Stdio::null()).spawn().unwrap();
            while !std::path::Path::new(&format!("{argument}.held")).exists() {
                std::thread::sleep(Duration::from_millis(1));
            }
            while order == "fork-and-spin" {}
        }
        _ => {}
    }
    if let Ok(path) = std::env::var("LOCK") {
        let lock = std::fs::File::create(&path).unwrap();
        lock.lock().unwrap();
        std::fs::write(format!("{path}.held"), "").unwrap();
        std::thread::sleep(Duration::from_secs(120));
    }
    println!("ok");
}
