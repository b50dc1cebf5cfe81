// The I/O table's jobs through the library. This is compiled with a snippet, as a contestant would,
// and with a `use` that says whether `run` is that of `io` or of `fast_io`.

use std::hint::black_box;

include!("numbers.rs");

fn main() {
    let job = std::env::args().nth(1).unwrap();
    run(|input, output| {
        let rounds = 0..input.read::<u64>();
        match job.as_str() {
            "integers" => output.line(rounds.fold(0, |sum, _| mix(sum, input.read()))),
            "floats" => output.line(rounds.map(|_| input.read::<f64>()).sum::<f64>() as i64),
            "words" => output.line(rounds.map(|_| input.word().len()).sum::<usize>()),
            // Without `black_box`, the compiler could skip making the `String`.
            "lines" => output.line(rounds.map(|_| black_box(input.line()).len()).sum::<usize>()),
            "line-bytes" => output.line(rounds.map(|_| input.line_bytes().len()).sum::<usize>()),
            "commands" => output
                .line(rounds.map(|_| input.word().len() + input.read::<usize>()).sum::<usize>()),
            "write-integers" => rounds.fold(output, |output, at| output.line(integer(at))),
            "write-floats" => {
                rounds.fold(output, |output, at| output.float(float(at), 12).newline())
            }
            _ => panic!("no job named {job}"),
        };
    });
}
