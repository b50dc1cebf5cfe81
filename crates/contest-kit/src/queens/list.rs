//! Listing solutions in order, lazily.
//!
//! Plain backtracking fills the first rows, in order. The search completes a group of those
//! prefixes, and sorting restores the order within the group. Groups start small and double, so
//! the first few solutions cost little.

use super::board::Board;
use super::search::{Placement, Search, LISTING};

/// How many rows a prefix leaves to the search.
const SEARCHED_ROWS: usize = 10;
/// The most prefixes that are searched at once.
const LARGEST_GROUP: usize = 256;

/// A queen's column for each row. Solutions compare by row 0, then row 1, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Solution {
    /// Four bits for each row's column, with row 0 on top.
    code: u64,
    pub(super) size: usize,
}

impl Solution {
    /// The column of each row's queen, counted from 0.
    ///
    /// # Complexity
    /// O(1) for each row.
    ///
    /// ```
    /// let first = contest_kit::queens::Board::new(4).solutions().next().unwrap();
    /// assert_eq!(first.columns().collect::<Vec<_>>(), [1, 3, 0, 2]);
    /// ```
    #[inline]
    pub fn columns(self) -> impl Iterator<Item = usize> {
        (0..self.size).map(move |row| self.column(row))
    }

    #[inline]
    pub(super) fn column(self, row: usize) -> usize {
        (self.code >> (60 - 4 * row) & 15) as usize
    }
}

impl Board {
    /// The solutions in order, found as they are asked for.
    ///
    /// # Complexity
    /// Exponential for all of them. An open board keeps 8 bytes for each solution of its first
    /// half (57 MiB at size 16), and any other keeps one group.
    ///
    /// ```
    /// let board = contest_kit::queens::Board::new(16);
    /// assert_eq!(board.solutions().take(3).count(), 3);
    /// ```
    pub fn solutions(&self) -> Solutions {
        // Mirroring reverses the order, so an open board's second half is its first, backwards.
        let is_mirrored = self.size >= 2 && self.is_open();
        let mut board = *self;
        if is_mirrored {
            board.allowed[0] >>= self.size / 2;
        }
        let stack = vec![(Placement::default(), 0)];
        Solutions { board, is_mirrored, search: Search::new(&board), stack, group_size: 1, next: 0 }
    }
}

/// The iterator of [`Board::solutions`].
pub struct Solutions {
    board: Board,
    /// Whether only the first half is searched, and the second is its mirror image.
    is_mirrored: bool,
    search: Search<LISTING>,
    /// Prefixes still to extend, with their lengths. The first in order is on top.
    stack: Vec<(Placement, usize)>,
    /// How many prefixes the next group has.
    group_size: usize,
    /// The index in `search.codes` of the next solution.
    next: usize,
}

impl Solutions {
    /// Finds the solutions of the next group of prefixes, and sorts them.
    fn search_group(&mut self) {
        let length = self.board.size.saturating_sub(SEARCHED_ROWS);
        let mut prefixes = Vec::new();
        while prefixes.len() < self.group_size {
            match self.stack.pop() {
                Some((prefix, row)) if row == length => prefixes.push(prefix),
                Some((prefix, row)) => {
                    let free = prefix.free(&self.board, row);
                    let columns = (0..self.board.size).rev().filter(|at| free >> at & 1 == 1);
                    self.stack.extend(columns.map(|column| (prefix.with(row, column), row + 1)));
                }
                None => break,
            }
        }
        if !self.is_mirrored {
            self.search.codes.clear();
            self.next = 0;
        }
        self.search.complete((1 << length) - 1, &prefixes);
        self.search.codes[self.next..].sort_unstable();
        self.group_size = LARGEST_GROUP.min(2 * self.group_size);
    }

    /// The next code of the second half: the mirror image of the last that is left of the first.
    #[inline]
    fn next_mirrored(&mut self) -> Option<u64> {
        let last = self.board.size as u64 - 1;
        // Solutions that start in the middle column were found together with their mirror images.
        let mut code = self.search.codes.pop()?;
        while 2 * (code >> 60) == last {
            code = self.search.codes.pop()?;
        }
        Some(((last * (u64::MAX / 15)) << (60 - 4 * last)) - code)
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    #[inline]
    fn next(&mut self) -> Option<Solution> {
        while self.next == self.search.codes.len() && !self.stack.is_empty() {
            self.search_group();
        }
        let code = match self.search.codes.get(self.next) {
            Some(&code) => {
                self.next += 1;
                code
            }
            None if self.is_mirrored => self.next_mirrored()?,
            None => return None,
        };
        Some(Solution { code, size: self.board.size })
    }
}
