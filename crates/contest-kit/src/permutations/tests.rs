//! Every permutation function against a naive oracle.

use crate::{io, permutations};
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

    let line = |list: &Vec<u8>| list.iter().map(&text).collect::<Vec<_>>().join(separator) + "\n";
    let mut written = Vec::new();
    io::run_on(&b""[..], &mut written, |_, output| {
        permutations::write_all(output, items.to_vec(), separator, &text);
    })
    .unwrap();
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
#[should_panic(expected = "does not fit in a u64")]
fn a_count_never_wraps() {
    assert_eq!(permutations::count(0..20), 2_432_902_008_176_640_000);
    permutations::count(0..21);
}
