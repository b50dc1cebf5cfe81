//! A solution as rows of `.` and `Q`.

use super::board::MAX_SIZE;
use super::list::Solution;
use std::io::Write;

/// For each size and column, the first 16 bytes of the row: its squares, then line breaks.
static ROWS: [[[u8; MAX_SIZE]; MAX_SIZE]; MAX_SIZE + 1] = {
    let (mut rows, mut at) = ([[[b'\n'; MAX_SIZE]; MAX_SIZE]; MAX_SIZE + 1], 0);
    while at < (MAX_SIZE + 1) * MAX_SIZE * MAX_SIZE {
        let (size, column, square) =
            (at / MAX_SIZE / MAX_SIZE, at / MAX_SIZE % MAX_SIZE, at % MAX_SIZE);
        if square < size {
            rows[size][column][square] = if square == column { b'Q' } else { b'.' };
        }
        at += 1;
    }
    rows
};

impl Solution {
    /// Writes the board, a line for each row, with `Q` for a queen and `.` elsewhere.
    ///
    /// # Panics
    /// If the write fails, as `println!` does. The `output` of `io::run` ends with a message instead.
    ///
    /// # Complexity
    /// O(1) for each row.
    ///
    /// ```
    /// let mut written = Vec::new();
    /// let first = contest_kit::queens::Board::new(4).solutions().next().unwrap();
    /// first.draw(&mut written);
    /// assert_eq!(written, b".Q..\n...Q\nQ...\n..Q.\n");
    /// ```
    #[inline]
    pub fn draw(self, output: &mut (impl Write + ?Sized)) {
        let size = self.size.min(MAX_SIZE);
        let mut text = [b'\n'; MAX_SIZE * (MAX_SIZE + 1)];
        // A loop of fixed length is unrolled, and needs no bounds checks.
        for row in 0..MAX_SIZE {
            text[row * (size + 1)..][..MAX_SIZE].copy_from_slice(&ROWS[size][self.column(row)]);
        }
        output.write_all(&text[..size * (size + 1)]).expect("cannot write output");
    }
}
