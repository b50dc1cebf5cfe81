//! Every permutation function against a naive oracle.

use crate::permutations;
use std::collections::BTreeSet;

fn naive(items: &[u8]) -> BTreeSet<Vec<u8>> {
    items.iter().fold(BTreeSet::from([Vec::new()]), |shorter, &item| {
        let inserted = |list: &Vec<u8>, at| [&list[..at], &[item], &list[at..]].concat();
        shorter.iter().flat_map(|list| (0..=list.len()).map(|at| inserted(list, at))).collect()
    })
}

fn check(items: &[u8], separator: &str, text: impl Fn(&u8) -> String) {
    let expected = naive(items);
    assert_eq!(permutations::count(items), expected.len() as u64);

    let mut visited = Vec::new();
    permutations::for_each(items.to_vec(), |list| visited.push(list.to_vec()));
    assert!(visited.iter().eq(&expected), "visiting {items:?}");

    for (k, list) in (0..).zip(&expected).step_by(1 + expected.len() / 50) {
        assert_eq!(permutations::rank(list), k, "{list:?}");
        assert_eq!(permutations::nth(items.to_vec(), k).as_ref(), Some(list));
    }
    assert_eq!(permutations::nth(items, expected.len() as u64), None);

    let line = |list: &Vec<u8>| list.iter().map(&text).collect::<Vec<_>>().join(separator) + "\n";
    let mut written = Vec::new();
    permutations::write_all(&mut written, items.to_vec(), separator, &text);
    assert!(written == expected.iter().map(line).collect::<String>().as_bytes(), "{items:?}");
}

#[test]
fn random_items_and_formats_match_the_oracle() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let kinds = random.u8(1..8);
        let items: Vec<u8> = (0..random.usize(..8)).map(|_| random.u8(..kinds)).collect();
        let longest = random.choice([1, 3, 6, 40]).unwrap();
        let widths: Vec<usize> = (0..kinds).map(|_| random.usize(..=longest)).collect();
        let separator = random.choice(["", " ", ", ", "——————————————"]).unwrap();
        check(&items, separator, |&item| item.to_string().repeat(widths[item as usize]));
    }
}

#[test]
fn long_lists_with_repeats_match_the_oracle() {
    for (zeros, others) in [(62, &[1, 2][..]), (20, &[1, 1, 2]), (12, &[1, 2, 3, 4])] {
        check(&[&vec![0; zeros], others].concat(), " ", u8::to_string);
    }
}

#[test]
fn stepping_past_the_last_permutation_sorts_the_items() {
    let mut items = [3, 2, 2, 1];
    assert!(!permutations::next_permutation(&mut items));
    assert_eq!(items, [1, 2, 2, 3]);
}

#[test]
fn counts_and_ranks_reach_the_end_of_a_u64() {
    const FACTORIAL_20: u64 = 2_432_902_008_176_640_000;
    let falling: Vec<u8> = (0..20).rev().collect();
    assert_eq!(permutations::count(0..20), FACTORIAL_20);
    assert_eq!(permutations::rank(&falling), FACTORIAL_20 - 1);
    assert_eq!(permutations::nth(0..20, FACTORIAL_20 - 1), Some(falling));
    assert_eq!(permutations::nth(0..20, FACTORIAL_20), None);
    // 67 choose 33, the largest central binomial that fits.
    assert_eq!(permutations::count((0..67).map(|at| at < 33)), 14_226_520_737_620_288_370);
}

#[test]
fn long_lists_are_ranked_as_they_are_stepped_through() {
    let mut random = fastrand::Rng::with_seed(5);
    for kinds in [2, 3, 10, 1000] {
        for k in [0, 1, random.u64(..1 << 32), random.u64(..), u64::MAX - 1] {
            let items: Vec<u32> = (0..300).map(|_| random.u32(..kinds)).collect();
            let mut list = permutations::nth(items.clone(), k).unwrap();
            assert_eq!(permutations::rank(&list), k);
            assert!(permutations::next_permutation(&mut list));
            assert_eq!(permutations::nth(items, k + 1), Some(list));
        }
    }
}

#[test]
#[should_panic(expected = "does not fit in a u64")]
fn a_count_never_wraps() {
    permutations::count(0..21);
}

#[test]
#[should_panic(expected = "does not fit in a u64")]
fn a_rank_never_wraps() {
    permutations::rank(&[1, 0].into_iter().chain(2..200).collect::<Vec<u8>>());
}
