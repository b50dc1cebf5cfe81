//! A solution as rows of `.` and `Q`.

use super::board::MAX_SIZE;
use super::list::Solution;
use crate::io::Output;

/// The row with its queen in `column` starts at `15 - column`.
const ROWS: &[u8; 31] = b"...............Q...............";

impl Solution {
    /// Writes the board, a line for each row, with `Q` for a queen and `.` elsewhere.
    ///
    /// # Complexity
    /// O(1) for each row.
    ///
    /// ```
    /// let mut written = Vec::new();
    /// let first = contest_kit::queens::Board::new(4).solutions().next().unwrap();
    /// contest_kit::io::run_on(&b""[..], &mut written, |_, output| first.draw(output)).unwrap();
    /// assert_eq!(written, b".Q..\n...Q\nQ...\n..Q.\n");
    /// ```
    #[inline]
    pub fn draw(self, output: &mut Output) {
        let size = self.size.min(MAX_SIZE);
        output.fill(MAX_SIZE * (MAX_SIZE + 1), |room| {
            for (row, column) in self.columns().enumerate() {
                let line = &mut room[row * (size + 1)..][..MAX_SIZE + 1];
                line[..MAX_SIZE].copy_from_slice(&ROWS[15 - column..][..MAX_SIZE]);
                line[size] = b'\n';
            }
            size * (size + 1)
        });
    }
}
