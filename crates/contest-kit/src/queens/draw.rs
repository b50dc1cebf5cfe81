//! Writing solutions as rows of `.` and `Q`.

use super::board::{Board, MAX_SIZE};
use super::list::Solution;
use std::io::Write;

/// The most bytes that a board takes, with an empty line after it.
const LONGEST: usize = MAX_SIZE * (MAX_SIZE + 1) + 1;
/// Boards are gathered into blocks of this size, which is what a Linux pipe holds.
const BLOCK: usize = 1 << 16;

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
    /// If the write fails, as `println!` does. The `output` of `io::run` ends with a message
    /// instead.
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
        let mut text = [0; LONGEST];
        let length = self.render(&mut text);
        output.write_all(&text[..length]).expect("cannot write output");
    }

    /// Puts the board at the start of `room`, and returns its length. Junk may follow it.
    #[inline(always)]
    fn render(self, room: &mut [u8]) -> usize {
        let (room, size) = (&mut room[..LONGEST], self.size.min(MAX_SIZE));
        if size == MAX_SIZE {
            room.fill(b'\n');
        }
        // A loop of fixed length is unrolled, and needs no bounds checks.
        for row in 0..MAX_SIZE {
            room[row * (size + 1)..][..MAX_SIZE].copy_from_slice(&ROWS[size][self.column(row)]);
        }
        size * (size + 1)
    }
}

impl Board {
    /// Draws every solution in order, with an empty line after each. It writes whole blocks, so
    /// it is faster than [`Solution::draw`] in a loop, and `output` needs no buffer.
    ///
    /// # Panics
    /// If a write fails, as [`Solution::draw`] does.
    ///
    /// # Complexity
    /// That of [`Board::solutions`].
    ///
    /// ```
    /// let mut written = Vec::new();
    /// contest_kit::queens::Board::new(4).draw_all(&mut written);
    /// assert_eq!(written, b".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n\n");
    /// ```
    pub fn draw_all(&self, output: &mut (impl Write + ?Sized)) {
        let (mut block, mut filled) = (vec![0; BLOCK + LONGEST], 0);
        for solution in self.solutions() {
            filled += solution.render(&mut block[filled..]) + 1;
            block[filled - 1] = b'\n';
            if filled >= BLOCK {
                output.write_all(&block[..BLOCK]).expect("cannot write output");
                block.copy_within(BLOCK..filled, 0);
                filled -= BLOCK;
            }
        }
        output.write_all(&block[..filled]).expect("cannot write output");
    }
}
