//! The squares that may hold a queen.

/// The largest board. A row is then a 16-bit mask, and a solution fits in a `u64`.
pub const MAX_SIZE: usize = 16;

/// A square board. A blocked square holds no queen, and does not stop an attack.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub(super) size: usize,
    /// For each row, the mask of its allowed columns.
    pub(super) allowed: [u32; MAX_SIZE],
    /// Whether to use vector instructions where the processor has them.
    pub(super) vectorize: bool,
}

impl Board {
    /// A board with every square allowed.
    ///
    /// # Constraints
    /// `size` ≤ 16.
    ///
    /// # Complexity
    /// O(size²).
    ///
    /// ```
    /// assert_eq!(contest_kit::queens::Board::new(8).count_solutions(), 92);
    /// ```
    pub fn new(size: usize) -> Board {
        Board::from_fn(size, |_, _| true)
    }

    /// A board with the squares for which `is_allowed(row, column)`, counted from 0. To give a
    /// queen, allow nothing else in its row.
    ///
    /// # Constraints
    /// `size` ≤ 16.
    ///
    /// # Complexity
    /// O(size²).
    ///
    /// ```
    /// let board = contest_kit::queens::Board::from_fn(8, |row, column| row != 0 || column == 0);
    /// assert_eq!(board.count_solutions(), 4);
    /// ```
    pub fn from_fn(size: usize, mut is_allowed: impl FnMut(usize, usize) -> bool) -> Board {
        assert!(size <= MAX_SIZE, "a board has at most 16 rows");
        let mut allowed = [0; MAX_SIZE];
        for (row, mask) in allowed[..size].iter_mut().enumerate() {
            *mask = (0..size).map(|column| (is_allowed(row, column) as u32) << column).sum();
        }
        Board { size, allowed, vectorize: !cfg!(feature = "portable") }
    }

    /// Whether every square is allowed, so that turning or mirroring a solution gives another.
    pub(super) fn is_open(&self) -> bool {
        self.allowed[..self.size].iter().all(|mask| mask.count_ones() as usize == self.size)
    }
}
