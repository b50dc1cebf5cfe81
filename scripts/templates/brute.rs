//! The slow but plainly right solution, which `cargo judge stress` takes for the truth.

fn main() {
    contest_kit::io::run(|input, output| {
        let n: usize = input.read();
        let numbers: Vec<i64> = input.vec(n);
        output.line(numbers.iter().sum::<i64>());
    });
}
