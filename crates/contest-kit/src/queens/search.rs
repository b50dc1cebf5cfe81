//! The one search: it completes partial boards, a batch at a time.
//!
//! Plain backtracking loses its time to mispredicted branches. Here each row has a batch of
//! boards that wait to place a queen on it. One pass gives every board its next queen, with no
//! branch: children that can go on join the next row's batch, and boards with more to try stay.

use super::board::{Board, MAX_SIZE};
use super::lanes::{self, Kernel, Lanes, MOST_LANES};

/// How many boards a pass takes.
const PASS: usize = 256;
const CAPACITY: usize = 2 * PASS + MOST_LANES;

/// A board in a batch is three fields: the unused columns above the squares left to try, and the
/// two sets of diagonals.
pub const COUNTING: usize = 3;
/// To be listed, it also carries the two halves of its `code`.
pub const LISTING: usize = 5;

/// Some queens that do not attack each other.
#[derive(Clone, Copy, Default)]
pub struct Partial {
    columns: u32,
    /// Bit `column + row` for each queen.
    rising: u32,
    /// Bit `column + 15 - row` for each queen.
    falling: u32,
    /// Four bits for each row's column, row 0 on top, so that codes sort as solutions do.
    pub code: u64,
}

impl Partial {
    pub fn with(self, row: usize, column: usize) -> Partial {
        Partial {
            columns: self.columns | 1 << column,
            rising: self.rising | 1 << (column + row),
            falling: self.falling | 1 << (column + 15 - row),
            code: self.code | (column as u64) << (60 - 4 * row),
        }
    }

    /// The columns where a queen could stand in `row`, which must be empty.
    pub fn free(self, board: &Board, row: usize) -> u32 {
        board.allowed[row] & !(self.columns | self.rising >> row | self.falling >> (15 - row))
    }
}

#[derive(Clone)]
struct Batch<const FIELDS: usize> {
    fields: [[u32; CAPACITY]; FIELDS],
    length: usize,
}

pub struct Search<const FIELDS: usize> {
    board: Board,
    /// The rows to fill, in order, and a batch for each.
    rows: Vec<usize>,
    batches: Vec<Batch<FIELDS>>,
    count: u64,
    /// When listing, the code of each solution found, in no order.
    pub codes: Vec<u64>,
}

impl<const FIELDS: usize> Search<FIELDS> {
    pub fn new(board: &Board) -> Self {
        let batches = Vec::with_capacity(MAX_SIZE);
        Search { board: *board, rows: Vec::new(), batches, count: 0, codes: Vec::new() }
    }

    /// Counts the ways to complete `seeds`, which all have queens on the rows in the mask `filled`.
    pub fn complete(&mut self, filled: u32, seeds: &[Partial]) -> u64 {
        let Board { size, allowed, .. } = self.board;
        self.rows.clear();
        self.rows.extend((0..size).filter(|row| filled >> row & 1 == 0));
        // Rows with little choice go first, then those near the middle, whose queens attack most.
        self.rows.sort_by_key(|&row| {
            (allowed[row].count_ones().min(size as u32 / 2), (2 * row + 1).abs_diff(size))
        });
        if self.rows.is_empty() {
            self.codes.extend(seeds.iter().map(|seed| seed.code));
            return seeds.len() as u64;
        }
        while self.batches.len() < self.rows.len() {
            self.batches.push(Batch { fields: [[0; CAPACITY]; FIELDS], length: 0 });
        }
        for seed in seeds {
            let (free, batch) = (seed.free(&self.board, self.rows[0]), &mut self.batches[0]);
            let (high, low) = ((seed.code >> 32) as u32, seed.code as u32);
            let values = [!seed.columns << 16 | free, seed.rising, seed.falling, high, low];
            for (field, value) in batch.fields.iter_mut().zip(values) {
                field[batch.length] = value;
            }
            batch.length += (free != 0) as usize;
            self.drain(0, PASS);
        }
        (0..self.rows.len()).for_each(|depth| self.drain(depth, 1));
        std::mem::take(&mut self.count)
    }

    /// Works on the batch at `depth` until fewer than `least` boards wait there.
    fn drain(&mut self, depth: usize, least: usize) {
        while self.batches[depth].length >= least {
            let row = self.rows[depth];
            let (batch, deeper) = self.batches[depth..].split_first_mut().unwrap();
            if let Some(&next_row) = self.rows.get(depth + 1) {
                let allowed = self.board.allowed[next_row];
                let pass = Pass { batch, children: &mut deeper[0], row, next_row, allowed };
                lanes::run(pass, self.board.vectorize);
                self.drain(depth + 1, PASS);
                continue;
            }
            // One column is left for the last row, so each board that got here is one solution.
            let length = std::mem::take(&mut batch.length);
            self.count += length as u64;
            if let [state, _, _, high, low] = &batch.fields[..] {
                self.codes.extend((0..length).map(|at| {
                    let last = (state[at].trailing_zeros() as u64) << (60 - 4 * row);
                    (high[at] as u64) << 32 | low[at] as u64 | last
                }));
            }
        }
    }
}

/// Gives the boards on top of `batch` their next queen in `row`.
struct Pass<'a, const FIELDS: usize> {
    batch: &'a mut Batch<FIELDS>,
    children: &'a mut Batch<FIELDS>,
    row: usize,
    next_row: usize,
    /// The allowed columns of `next_row`.
    allowed: u32,
}

impl<const FIELDS: usize> Kernel for Pass<'_, FIELDS> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Pass { batch, children, .. } = self;
        let (row, next_row, allowed) =
            (self.row as u32, self.next_row as u32, L::splat(self.allowed));
        let end = batch.length;
        let mut at = end.saturating_sub(PASS);
        let (mut staying, mut born) = (at, children.length);
        // Lanes past the end get no columns, so nothing comes of them.
        batch.fields[0][end..end + MOST_LANES].fill(0);
        while at < end {
            let mut parent = [L::splat(0); LISTING];
            for (lanes, field) in parent.iter_mut().zip(&batch.fields) {
                *lanes = L::load(&field[at..at + L::COUNT]);
            }
            let [state, rising, falling, high, low] = parent;
            let queen = state.lowest_bit();
            parent[0] = state.without(queen);

            let unused = state.right(16).without(queen);
            let (rising, falling) = (rising.or(queen.left(row)), falling.or(queen.left(15 - row)));
            let attacked = rising.right(next_row).or(falling.right(15 - next_row));
            let free = unused.and(allowed).without(attacked);
            // When counting, these halves are never stored, so the compiler drops this.
            let digit = queen.bit_index().left(28 - row % 8 * 4);
            let is_high = L::splat(if row < 8 { u32::MAX } else { 0 });
            let (high, low) = (high.or(digit.and(is_high)), low.or(digit.without(is_high)));
            let child = [unused.left(16).or(free), rising, falling, high, low];

            // Every lane is stored, but the positions advance only past those that are kept.
            let (stays, lives) = (parent[0].and(L::splat(0xFFFF)).positive(), free.positive());
            for field in 0..FIELDS {
                parent[field]
                    .store_kept(stays, &mut batch.fields[field][staying..staying + L::COUNT]);
                child[field].store_kept(lives, &mut children.fields[field][born..born + L::COUNT]);
            }
            staying += L::kept(stays);
            born += L::kept(lives);
            at += L::COUNT;
        }
        (batch.length, children.length) = (staying, born);
    }
}
