//! Writes all permutations without formatting each one.
//!
//! The search backtracks only until a few items remain. Their endings depend on nothing but which
//! items they are, so each set's endings are rendered once. A line is then two fixed-size copies:
//! the head and one ending.

use super::order::sorted;
use std::io::Write;

/// Lines are gathered into blocks of this size, which is what a Linux pipe holds.
const BLOCK: usize = 1 << 16;
/// The most endings rendered for one set: those of five distinct items.
const MOST_ENDINGS: u32 = 120;
/// The cache of endings starts afresh when it holds this many bytes.
#[cfg(not(test))]
const CACHE_BYTES: usize = 2 << 20;
/// The number of slots in the cache. It is a prime, so that sets of up to 16 items rarely share
/// one.
#[cfg(not(test))]
const SLOTS: u64 = 16381;

// Tests get a small cache, since only billions of lines would fill the real one.
#[cfg(test)]
const CACHE_BYTES: usize = 20_000;
#[cfg(test)]
const SLOTS: u64 = 13;

/// Writes every permutation in order, one a line. `text` renders an item, and `separator` stands
/// between items. No items give one empty line.
///
/// # Constraints
/// At most 64 items.
///
/// # Panics
/// If a write fails, as `println!` does. The `output` of `io::run` ends with a message instead.
///
/// # Complexity
/// O(bytes written), in under 4 MiB.
///
/// ```
/// let mut written = Vec::new();
/// contest_kit::permutations::write_all(&mut written, [10, 9, 9], ", ", |item| item.to_string());
/// assert_eq!(written, b"9, 9, 10\n9, 10, 9\n10, 9, 9\n");
/// ```
pub fn write_all<T: Ord>(
    mut output: &mut (impl Write + ?Sized),
    items: impl IntoIterator<Item = T>,
    separator: &str,
    text: impl Fn(&T) -> String,
) {
    let items = sorted(items);
    assert!(items.len() <= 64, "more than 64 items to permute");
    let mut symbols =
        Symbols { texts: Vec::new(), copies: Vec::new(), separator_length: separator.len() };
    for item in &items {
        let equal = (0..items.len()).filter(|&other| items[other] == *item);
        symbols.copies.push(equal.fold(0, |set, other| set | 1 << other));
        symbols.texts.push((text(item) + separator).into_bytes());
    }
    symbols.write(&mut output);
}

/// The sorted items. A set of them is a mask of their positions.
struct Symbols {
    /// Each item's text, with the separator after it.
    texts: Vec<Vec<u8>>,
    /// The set of the items equal to each item.
    copies: Vec<u64>,
    separator_length: usize,
}

impl Symbols {
    /// Writes every permutation, with endings as wide as five items are likely to need.
    fn write(&self, output: &mut dyn Write) {
        let all = self.copies.iter().fold(0, |all, set| all | set);
        let line = self.texts.iter().map(Vec::len).sum::<usize>() + 1;
        let line = line - if all == 0 { 0 } else { self.separator_length };
        if line <= 3 * self.texts.len() {
            Writer::<16>::write(self, line, all, output);
        } else {
            Writer::<32>::write(self, line, all, output);
        }
    }

    /// Whether the items of `set` have at most `MOST_ENDINGS` arrangements.
    fn has_few_endings(&self, mut set: u64) -> bool {
        let (mut taken, mut length, mut arrangements) = (0u64, 0, 1);
        while set != 0 && arrangements <= MOST_ENDINGS {
            let item = set.trailing_zeros() as usize;
            (set, taken, length) = (set ^ 1 << item, taken | 1 << item, length + 1);
            arrangements = arrangements * length / (taken & self.copies[item]).count_ones();
        }
        arrangements <= MOST_ENDINGS
    }

    /// Calls `choose` with each distinct item of `set`, in order.
    fn each_distinct(&self, mut set: u64, mut choose: impl FnMut(usize)) {
        while set != 0 {
            let item = set.trailing_zeros() as usize;
            set &= !self.copies[item];
            choose(item);
        }
    }
}

/// The state of the search, with its cache of endings. Each ending is kept in `WIDTH` bytes.
struct Writer<'a, const WIDTH: usize> {
    symbols: &'a Symbols,
    /// Every line has this length.
    length: usize,
    /// The line being built, and room to copy past its end.
    line: Vec<u8>,
    endings: Vec<[u8; WIDTH]>,
    /// The cache: each slot holds a set of items, and where its endings start and end in `endings`.
    slots: Vec<(u64, usize, usize)>,
    /// The lines that wait to be written are the first `filled` bytes of `block`.
    block: Vec<u8>,
    filled: usize,
    output: &'a mut dyn Write,
}

impl<'a, const WIDTH: usize> Writer<'a, WIDTH> {
    /// Writes the permutations of `all`, in lines of `length` bytes.
    fn write(symbols: &'a Symbols, length: usize, all: u64, output: &'a mut dyn Write) {
        let line = vec![0; length + symbols.separator_length + 64];
        let slots = vec![(0, 0, 0); SLOTS.min(1 << symbols.texts.len().min(16)) as usize];
        let (endings, block) = (Vec::new(), Vec::new());
        let mut writer = Self { symbols, length, line, endings, slots, block, filled: 0, output };
        writer.backtrack(all, 0);
        writer.send(writer.filled);
    }

    /// Writes the first `size` bytes of `block`, and moves the rest to its start.
    fn send(&mut self, size: usize) {
        self.output.write_all(&self.block[..size]).expect("cannot write output");
        self.block.copy_within(size..self.filled, 0);
        self.filled -= size;
    }

    /// Writes the lines that go on from `line[..head]` with the items in `left`.
    fn backtrack(&mut self, left: u64, head: usize) {
        if left == 0 || (self.length - head <= WIDTH && self.has_few_endings(left)) {
            return self.write_lines(left, head.min(self.length - 1));
        }
        let symbols = self.symbols;
        symbols.each_distinct(left, |item| {
            let head = self.place(item, head);
            self.backtrack(left ^ 1 << item, head);
        });
    }

    fn has_few_endings(&self, set: u64) -> bool {
        // A set in the cache is known to have few endings, which saves counting them again.
        self.slots[(set % SLOTS) as usize].0 == set || self.symbols.has_few_endings(set)
    }

    /// Puts an item's text into `line` at `at`, and returns where the text ends.
    fn place(&mut self, item: usize, at: usize) -> usize {
        let text = &self.symbols.texts[item];
        self.line[at..at + text.len()].copy_from_slice(text);
        at + text.len()
    }

    /// Appends the endings that start at `head`, with `line[..at]` filled and `left` to go.
    fn render(&mut self, left: u64, head: usize, at: usize) {
        if left == 0 {
            let mut ending = [0; WIDTH];
            ending.copy_from_slice(&self.line[head..head + WIDTH]);
            ending[self.length - 1 - head] = b'\n';
            self.endings.push(ending);
        }
        let symbols = self.symbols;
        symbols.each_distinct(left, |item| {
            let at = self.place(item, at);
            self.render(left ^ 1 << item, head, at);
        });
    }

    /// Writes `line[..head]` before each ending of the items in `left`.
    fn write_lines(&mut self, left: u64, head: usize) {
        let slot = (left % SLOTS) as usize;
        if self.slots[slot].0 != left || self.slots[slot].2 == 0 {
            if self.endings.len() * WIDTH > CACHE_BYTES {
                self.endings.clear();
                self.slots.fill((0, 0, 0));
            }
            let start = self.endings.len();
            self.render(left, head, head);
            self.slots[slot] = (left, start, self.endings.len());
        }
        let endings = &self.endings[self.slots[slot].1..self.slots[slot].2];
        let end = self.filled + endings.len() * self.length;
        if self.block.len() < end + 64 {
            self.block.resize(end + 64, 0);
        }
        let room = &mut self.block[self.filled..];
        match head {
            0..=16 => copy_lines(room, &prefix::<16>(&self.line), head, endings, self.length),
            17..=32 => copy_lines(room, &prefix::<32>(&self.line), head, endings, self.length),
            33..=64 => copy_lines(room, &prefix::<64>(&self.line), head, endings, self.length),
            _ => copy_lines(room, &self.line[..head], head, endings, self.length),
        }
        self.filled = end;
        if end >= BLOCK {
            self.send(end / BLOCK * BLOCK);
        }
    }
}

/// The start of `bytes` as an array, which the compiler can keep in registers.
fn prefix<const SIZE: usize>(bytes: &[u8]) -> [u8; SIZE] {
    let mut copy = [0; SIZE];
    copy.copy_from_slice(&bytes[..SIZE]);
    copy
}

/// Fills `room` with a line of `length` bytes for each of `endings`. A copy may run past its
/// place, because the next copy writes over the excess.
#[inline(always)]
fn copy_lines<const WIDTH: usize>(
    mut room: &mut [u8],
    padded_head: &[u8],
    head: usize,
    endings: &[[u8; WIDTH]],
    length: usize,
) {
    let reach = padded_head.len().max(head + WIDTH).max(length);
    for ending in endings {
        assert!(reach <= room.len());
        room[..padded_head.len()].copy_from_slice(padded_head);
        room[head..head + WIDTH].copy_from_slice(ending);
        room = &mut room[length..];
    }
}
