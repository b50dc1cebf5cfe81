//! Solutions that use their streams in unusual ways. The argument names one.

use contest_kit::io::{self, Output};
use std::process::exit;

fn search(output: &mut Output, depth: u32) {
    output.line(depth);
    if depth == 30_000 {
        exit(0);
    }
    search(output, depth + 1);
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    match arguments[1].as_str() {
        "exit" => io::run(|_, output| {
            output.line(1).put(2);
            exit(3);
        }),
        "exit-in-thread" => {
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            thread.spawn(|| io::run(|_, output| search(output, 1))).unwrap().join().unwrap();
        }
        "files" => io::run_files(&arguments[2], &arguments[3], |input, output| {
            output.line(2 * input.read::<i32>());
            exit(0);
        }),
        "around" => {
            let mut first = String::new();
            std::io::stdin().read_line(&mut first).unwrap();
            print!("{} ", first.trim());
            io::run(|input, output| {
                output.put(input.read::<i32>());
            });
            print!(" 3 ");
            io::run(|_, output| {
                output.put(4);
            });
            println!(" 5");
        }
        "twice" => (0..2).for_each(|_| {
            io::run(|input, output| {
                output.line(input.read::<i32>());
            })
        }),
        "nested" => io::run(|_, output| {
            output.line(1);
            io::run(|_, _| {});
        }),
        "double" => io::run(|input, output| {
            while !input.at_end() {
                let (_, [number]): (char, [i32; 1]) = input.read(); // The read that fails.
                output.line(2 * number);
            }
        }),
        "fail" => io::fail("no reason"),
        name => panic!("no solution named {name}"),
    }
}
