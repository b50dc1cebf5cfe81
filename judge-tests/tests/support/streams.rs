//! Solutions that use their streams in unusual ways. The first argument names one, and the
//! variable `RUNNER` chooses between `io::run` and `fast_io::run`, which make the same promises.

use contest_kit::io::{self, Input, Output};
use std::process::exit;

fn run(solve: impl FnOnce(&mut Input, &mut Output)) {
    match std::env::var("RUNNER").unwrap().as_str() {
        "io" => io::run(solve),
        _ => contest_kit::fast_io::run(solve),
    }
}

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
        "exit" => run(|_, output| {
            output.line(1).put(2);
            exit(3);
        }),
        "exit-in-thread" => {
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            thread.spawn(|| run(|_, output| search(output, 1))).unwrap().join().unwrap();
        }
        "files" => io::run_files(&arguments[2], &arguments[3], |input, output| {
            output.line(2 * input.read::<i32>());
            exit(0);
        }),
        "around" => {
            let mut first = String::new();
            std::io::stdin().read_line(&mut first).unwrap();
            print!("{} ", first.trim());
            run(|input, output| {
                output.put(input.read::<i32>());
            });
            print!(" 3 ");
            run(|_, output| {
                output.put(4);
            });
            println!(" 5");
        }
        "twice" => (0..2).for_each(|_| {
            run(|input, output| {
                output.line(input.read::<i32>());
            })
        }),
        "nested" => run(|_, output| {
            output.line(1);
            run(|_, _| {});
        }),
        "double" => run(|input, output| {
            while !input.at_end() {
                let (_, [number]): (char, [i32; 1]) = input.read(); // The read that fails.
                output.line(2 * number);
            }
        }),
        "fail" => io::fail("no reason"),
        name => panic!("no solution named {name}"),
    }
}
