use contest_kit::io::{self, Input, Output};

fn solve(input: &mut Input, output: &mut Output) {
    let n: usize = input.read();
    let numbers: Vec<i64> = input.vec(n);
    output.line(numbers.iter().sum::<i64>());
}

fn main() {
    io::run_files("input.txt", "output.txt", solve);
}
