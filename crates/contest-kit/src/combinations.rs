//! Choices of r items out of n, in lexicographic order of their positions.

/// Steps rising `indices` below `n` to the next choice. After the last choice it returns false,
/// and `indices` is the first choice again.
///
/// # Constraints
/// `indices` rises strictly, and stays below `n`.
///
/// # Complexity
/// O(r).
///
/// ```
/// let mut indices = [0, 3];
/// assert!(contest_kit::combinations::next_combination(&mut indices, 4));
/// assert_eq!(indices, [1, 2]);
/// ```
#[inline]
pub fn next_combination(indices: &mut [usize], n: usize) -> bool {
    assert!(indices.last().map_or(true, |&last| last < n), "an index is not below n");
    advance(indices, n).is_some()
}

/// Steps `indices` to the next choice, and returns the first place that changed. After the last
/// choice it returns `None`.
#[inline]
fn advance(indices: &mut [usize], n: usize) -> Option<usize> {
    let spare = n - indices.len();
    let place = (0..indices.len()).rfind(|&place| indices[place] < spare + place);
    let (start, first) = place.map_or((0, 0), |place| (place, indices[place] + 1));
    for (index, value) in indices[start..].iter_mut().zip(first..) {
        *index = value;
    }
    place
}

/// Visits every choice of `r` items, each in the order that `items` comes in. Equal items are told
/// apart. With fewer than `r` items there is no choice, and with `r` = 0 there is one.
///
/// # Complexity
/// O(r) for each visit, with no allocation but what cloning an item takes.
///
/// ```
/// let mut words = Vec::new();
/// contest_kit::combinations::for_each("abc".chars(), 2, |x| words.push(String::from_iter(x)));
/// assert_eq!(words, ["ab", "ac", "bc"]);
/// ```
pub fn for_each<T: Clone>(
    items: impl IntoIterator<Item = T>,
    r: usize,
    mut visit: impl FnMut(&[T]),
) {
    let items: Vec<T> = items.into_iter().collect();
    if r > items.len() {
        return;
    }
    let (mut indices, mut chosen): (Vec<usize>, _) = ((0..r).collect(), items[..r].to_vec());
    visit(&chosen);
    while let Some(changed) = advance(&mut indices, items.len()) {
        for (item, &index) in chosen[changed..].iter_mut().zip(&indices[changed..]) {
            item.clone_from(&items[index]);
        }
        visit(&chosen);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_choice_matches_the_subsets_of_its_size() {
        for (n, r) in (0..10usize).flat_map(|n| (0..n + 2).map(move |r| (n, r))) {
            let members = |set: u32| (0..n).filter(|at| set >> at & 1 == 1).collect::<Vec<_>>();
            let mut expected: Vec<_> = (0..1 << n).map(members).filter(|x| x.len() == r).collect();
            expected.sort();

            let mut visited = Vec::new();
            super::for_each(0..n, r, |chosen| visited.push(chosen.to_vec()));
            assert_eq!(visited, expected);

            for (at, choice) in expected.iter().enumerate() {
                let mut indices = choice.clone();
                assert_eq!(super::next_combination(&mut indices, n), at + 1 < expected.len());
                assert_eq!(indices, expected[(at + 1) % expected.len()]);
            }
        }
    }
}
