//! Counting, with an eighth of the work on an open board.
//!
//! Two rows and two columns around the centre form a frame that every turn and mirror image maps
//! to itself. Of each class of ways to put queens on that frame, one is searched, and its count
//! is multiplied by the size of the class.

use super::board::Board;
use super::search::{Placement, Search, COUNTING};

impl Board {
    /// The number of ways to place a queen in every row.
    ///
    /// # Complexity
    /// Exponential: each row more takes about six times as long. Memory is under 200 KiB.
    ///
    /// ```
    /// assert_eq!(contest_kit::queens::Board::new(10).count_solutions(), 724);
    /// ```
    pub fn count_solutions(&self) -> u64 {
        let mut search = Search::<COUNTING>::new(self);
        if self.size < 2 || !self.is_open() {
            return search.complete(0, &[Placement::default()]);
        }
        let (near, far) = (self.size / 2 - 1, self.size - self.size / 2);
        let mut total = 0;
        // `left` and `right` are the rows of the queens in the frame's columns.
        for left in 0..self.size {
            for right in 0..self.size {
                let filled = 1 << near | 1 << far | 1 << left | 1 << right;
                for (symmetries, seeds) in self.frames(near, left, right).iter().enumerate() {
                    if !seeds.is_empty() {
                        total += 8 / symmetries as u64 * search.complete(filled, seeds);
                    }
                }
            }
        }
        total
    }

    /// The ways to fill the frame that have its two columns' queens in rows `left` and `right`, and
    /// that come first in their class. They are indexed by how many of the eight symmetries leave
    /// them as they are. `near` is the frame's first row and column.
    fn frames(&self, near: usize, left: usize, right: usize) -> [Vec<Placement>; 9] {
        let flip = |line: usize| self.size - 1 - line;
        let mirrors = |[a, b, c, d]: [usize; 4]| {
            let (p, q, r, s) = (flip(a), flip(b), flip(c), flip(d));
            [[a, b, c, d], [b, a, r, s], [p, q, d, c], [q, p, s, r]]
        };
        let mut frames: [Vec<Placement>; 9] = Default::default();
        if left >= right || left > flip(right) {
            return frames;
        }
        for top in left..=flip(left) {
            for bottom in left..=flip(left) {
                let frame = [left, right, top, bottom];
                let queens = [(left, near), (right, flip(near)), (near, top), (flip(near), bottom)];
                let images = [mirrors(frame), mirrors([top, bottom, left, right])];
                if images.iter().flatten().all(|image| frame <= *image) {
                    let symmetries = images.iter().flatten().filter(|image| frame == **image);
                    frames[symmetries.count()].extend(self.place(&queens));
                }
            }
        }
        frames
    }

    /// The placement of these queens, unless they attack each other. A square may be named twice.
    fn place(&self, queens: &[(usize, usize)]) -> Option<Placement> {
        let mut placement = Placement::default();
        for (index, &(row, column)) in queens.iter().enumerate() {
            match queens[..index].iter().find(|queen| queen.0 == row) {
                Some(queen) if queen.1 == column => {}
                None if placement.free(self, row) >> column & 1 == 1 => {
                    placement = placement.with(row, column)
                }
                _ => return None,
            }
        }
        Some(placement)
    }
}
