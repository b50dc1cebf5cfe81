//! Stepping through permutations in lexicographic order, and counting them.

/// Steps to the next permutation. After the last it returns false, and `items` is sorted again.
///
/// # Complexity
/// O(n), and O(1) on average over a whole cycle of distinct items.
///
/// ```
/// let mut items = [1, 3, 2];
/// assert!(contest_kit::permutations::next_permutation(&mut items));
/// assert_eq!(items, [2, 1, 3]);
/// ```
pub fn next_permutation<T: Ord>(items: &mut [T]) -> bool {
    // The longest suffix that never rises is already in its last order.
    let mut suffix = items.len().saturating_sub(1);
    while suffix > 0 && items[suffix - 1] >= items[suffix] {
        suffix -= 1;
    }
    if suffix > 0 {
        let mut successor = items.len() - 1;
        while items[successor] <= items[suffix - 1] {
            successor -= 1;
        }
        items.swap(suffix - 1, successor);
    }
    items[suffix..].reverse();
    suffix > 0
}

/// Visits every permutation in order, whatever order `items` comes in.
///
/// # Complexity
/// One [`next_permutation`] for each visit.
///
/// ```
/// let mut words = Vec::new();
/// contest_kit::permutations::for_each("aba".chars(), |word| words.push(String::from_iter(word)));
/// assert_eq!(words, ["aab", "aba", "baa"]);
/// ```
pub fn for_each<T: Ord>(items: impl IntoIterator<Item = T>, mut visit: impl FnMut(&[T])) {
    let mut items = sorted(items);
    visit(&items);
    while next_permutation(&mut items) {
        visit(&items);
    }
}

/// The number of permutations.
///
/// # Constraints
/// The result fits in a `u64`, as it does for any 20 items.
///
/// # Complexity
/// O(n log n).
///
/// ```
/// assert_eq!(contest_kit::permutations::count("mississippi".chars()), 34650);
/// ```
pub fn count<T: Ord>(items: impl IntoIterator<Item = T>) -> u64 {
    let items = sorted(items);
    let (mut total, mut copies) = (1u128, 0);
    for index in 0..items.len() {
        copies = if index > 0 && items[index - 1] == items[index] { copies + 1 } else { 1 };
        total = total * (index as u128 + 1) / copies;
        assert!(total <= u64::MAX as u128, "the number of permutations does not fit in a u64");
    }
    total as u64
}

pub(super) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items
}
