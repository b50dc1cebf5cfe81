//! Converting between a permutation and its place in the lexicographic order.

use super::order::sorted;

/// How many permutations come before this one.
///
/// # Constraints
/// The result fits in a `u64`, as it does for any 20 items.
///
/// # Complexity
/// O(n · d), for d distinct items.
///
/// ```
/// assert_eq!(contest_kit::permutations::rank(b"baa"), 2);
/// ```
pub fn rank<T: Ord>(items: &[T]) -> u64 {
    // The distinct items of the suffix seen so far, in order, with their numbers of copies.
    let mut kinds: Vec<(&T, u128)> = Vec::new();
    let (mut rank, mut arrangements) = (0, 1);
    for (shorter, item) in (0..).zip(items.iter().rev()) {
        let kind = kinds.binary_search_by_key(&item, |kind| kind.0).unwrap_or_else(|kind| {
            kinds.insert(kind, (item, 0));
            kind
        });
        kinds[kind].1 += 1;
        let (smaller, copies) = (kinds[..kind].iter().map(|x| x.1).sum::<u128>(), kinds[kind].1);
        rank += arrangements * smaller / copies;
        assert!(rank <= u64::MAX as u128, "the rank does not fit in a u64");
        arrangements = MOST_ARRANGEMENTS.min(arrangements * (shorter + 1) / copies);
    }
    rank as u64
}

/// `rank` counts arrangements only up to this number, so that its products fit in a `u128`. Any
/// item's share of so many is already more than a `u64` holds.
const MOST_ARRANGEMENTS: u128 = 1 << 96;

/// The permutation that has `k` others before it, whatever order `items` comes in. It is `None` if
/// there are not that many.
///
/// # Complexity
/// O(n log n), and O(n) more for each item that moves.
///
/// ```
/// use contest_kit::permutations::nth;
/// assert_eq!(nth(1..=3, 3), Some(vec![2, 3, 1]));
/// assert_eq!(nth([1, 1, 2], 3), None);
/// ```
pub fn nth<T: Ord>(items: impl IntoIterator<Item = T>, k: u64) -> Option<Vec<T>> {
    let (mut items, mut k) = (sorted(items), k as u128);
    let copies = |sorted: &[T], at| sorted[at..].partition_point(|x| *x == sorted[at]) as u128;
    // Only the shortest suffix with more than `k` arrangements moves.
    let (mut start, mut arrangements) = (items.len(), 1);
    while arrangements <= k {
        start = start.checked_sub(1)?;
        arrangements = arrangements * (items.len() - start) as u128 / copies(&items, start);
    }
    for start in start..items.len() {
        let rest = &mut items[start..];
        // Each item leads an equal share of the arrangements, and equal items pool theirs.
        let length = rest.len() as u128;
        let leader = &rest[(k * length / arrangements) as usize];
        let smaller = rest.partition_point(|item| item < leader);
        k -= arrangements * smaller as u128 / length;
        arrangements = arrangements * copies(rest, smaller) / length;
        rest[..=smaller].rotate_right(1);
    }
    Some(items)
}
