//! The one search: it completes partial boards, a batch at a time.
//!
//! Plain backtracking loses its time to mispredicted branches. Here each row has a batch of
//! boards that wait to place a queen on it. One pass gives every board its next queen, with no
//! branch: children that can go on join the next row's batch, and boards with more to try stay.

use super::board::{Board, MAX_SIZE};
use super::lanes::{self, Kernel, Lanes, MOST_LANES};

/// How many boards a pass takes.
const PASS: usize = 256;
/// With at most this many rows left, a board is checked against them all. That drops most of the
/// boards that would fail on a later row. With more rows left, the check would drop few.
const LOOK_AHEAD: usize = 6;
/// The most boards in a batch, with room for a last vector to be stored whole.
const CAPACITY: usize = 2 * PASS + MOST_LANES;

/// How many `u32` fields a board has in a search that counts. The first holds the unused columns
/// in its high half and the squares left to try in its low half. The others are the diagonals.
pub const COUNTING: usize = 3;
/// How many fields a board has in a search that lists: also the two halves of its `code`.
pub const LISTING: usize = 5;

/// Some queens that do not attack each other.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    /// Bit `column` for each queen.
    columns: u32,
    /// Bit `column + row` for each queen.
    rising: u32,
    /// Bit `column + 15 - row` for each queen.
    falling: u32,
    /// Four bits for each row's column, row 0 on top, so that codes sort as solutions do.
    pub code: u64,
}

impl Placement {
    /// These queens, and one more on the given square.
    pub fn with(self, row: usize, column: usize) -> Placement {
        Placement {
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

/// A row that has no queen yet.
#[derive(Clone, Copy)]
struct Row {
    index: u32,
    /// `15 - index`, kept because lanes are filled faster from memory.
    from_last: u32,
    allowed: u32,
}

impl Row {
    /// The columns where a queen could stand.
    #[inline(always)]
    fn free<L: Lanes>(&self, unused: L, rising: L, falling: L) -> L {
        let attacked = rising.shift_right(self.index).or(falling.shift_right(self.from_last));
        unused.and(L::splat(self.allowed)).without(attacked)
    }
}

/// The boards that wait for a queen on one row, with an array for each of their fields.
#[derive(Clone)]
struct Batch<const FIELDS: usize> {
    fields: [[u32; CAPACITY]; FIELDS],
    length: usize,
}

/// A search on one board. `FIELDS` is [`COUNTING`] or [`LISTING`].
pub struct Search<const FIELDS: usize> {
    board: Board,
    /// The rows to fill, in order, and a batch for each.
    rows: Vec<Row>,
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
    pub fn complete(&mut self, filled: u32, seeds: &[Placement]) -> u64 {
        let Board { size, allowed, .. } = self.board;
        self.rows.clear();
        let empty = (0..size as u32).filter(|row| filled >> row & 1 == 0);
        self.rows.extend(empty.map(|index| Row {
            index,
            from_last: 15 - index,
            allowed: allowed[index as usize],
        }));
        // Rows with little choice go first, then those near the middle, whose queens attack most.
        self.rows.sort_by_key(|row| {
            (
                row.allowed.count_ones().min(size as u32 / 2),
                (2 * row.index + 1).abs_diff(size as u32),
            )
        });
        if self.rows.is_empty() {
            self.codes.extend(seeds.iter().map(|seed| seed.code));
            return seeds.len() as u64;
        }
        while self.batches.len() < self.rows.len() {
            self.batches.push(Batch { fields: [[0; CAPACITY]; FIELDS], length: 0 });
        }
        for seed in seeds {
            let (unused, batch) = (!seed.columns & ((1 << size) - 1), &mut self.batches[0]);
            let free = self.rows[0].free(unused, seed.rising, seed.falling);
            let (high, low) = ((seed.code >> 32) as u32, seed.code as u32);
            let values = [unused << 16 | free, seed.rising, seed.falling, high, low];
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
            let rows = &self.rows[depth..];
            let (batch, deeper) = self.batches[depth..].split_first_mut().unwrap();
            if rows.len() > 1 {
                let pass = Pass { batch, children: &mut deeper[0], rows };
                lanes::run(pass, self.board.vectorize);
                self.drain(depth + 1, PASS);
                continue;
            }
            // One column is left for the last row, so each board that got here is one solution.
            let length = std::mem::take(&mut batch.length);
            self.count += length as u64;
            if let [state, _, _, high, low] = &batch.fields[..] {
                self.codes.extend((0..length).map(|at| {
                    let last = (state[at].trailing_zeros() as u64) << (60 - 4 * rows[0].index);
                    (high[at] as u64) << 32 | low[at] as u64 | last
                }));
            }
        }
    }
}

/// Gives the boards on top of `batch` their next queen in the first of `rows`.
struct Pass<'a, const FIELDS: usize> {
    batch: &'a mut Batch<FIELDS>,
    children: &'a mut Batch<FIELDS>,
    rows: &'a [Row],
}

impl<const FIELDS: usize> Kernel for Pass<'_, FIELDS> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Pass { batch, children, rows } = self;
        let (row, next) = (rows[0].index, rows[1]);
        // With one lane, looking ahead costs more than it saves.
        let ahead = if L::COUNT > 1 && rows.len() <= 1 + LOOK_AHEAD { &rows[2..] } else { &[] };
        let end = batch.length;
        let mut at = end.saturating_sub(PASS);
        let (mut staying, mut born) = (at, children.length);
        // Lanes past the end of the batch get no columns, so they have no children.
        batch.fields[0][end..end + MOST_LANES].fill(0);
        while at < end {
            let mut parent = [L::splat(0); LISTING];
            for (lanes, field) in parent.iter_mut().zip(&batch.fields) {
                *lanes = L::load(&field[at..at + L::COUNT]);
            }
            let [state, rising, falling, high, low] = parent;
            let queen = state.lowest_bit();
            parent[0] = state.without(queen);

            let unused = state.shift_right(16).without(queen);
            let (rising, falling) =
                (rising.or(queen.shift_left(row)), falling.or(queen.shift_left(15 - row)));
            let free = next.free(unused, rising, falling);
            let mut lives = free.positive();
            if !ahead.is_empty() {
                // Each row that is left needs a free square, and so does each column.
                let (mut scarcest, mut stranded) = (free, unused.without(free));
                for later in ahead {
                    let free = later.free(unused, rising, falling);
                    (scarcest, stranded) = (scarcest.least(free), stranded.without(free));
                }
                lives = scarcest.positive() & !stranded.positive();
            }
            // A count never stores the code's halves, so there the compiler drops these lines.
            let digit = queen.bit_index().shift_left(28 - row % 8 * 4);
            let is_high = L::splat(if row < 8 { u32::MAX } else { 0 });
            let (high, low) = (high.or(digit.and(is_high)), low.or(digit.without(is_high)));
            let child = [unused.shift_left(16).or(free), rising, falling, high, low];

            // Every lane is stored, but the positions advance only past those that are kept.
            let stays = parent[0].and(L::splat(0xFFFF)).positive();
            for field in 0..FIELDS {
                parent[field]
                    .store_kept(stays, &mut batch.fields[field][staying..staying + L::COUNT]);
                child[field].store_kept(lives, &mut children.fields[field][born..born + L::COUNT]);
            }
            staying += L::count_kept(stays);
            born += L::count_kept(lives);
            at += L::COUNT;
        }
        (batch.length, children.length) = (staying, born);
    }
}
