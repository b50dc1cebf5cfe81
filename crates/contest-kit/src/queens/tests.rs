//! Both paths of the search against a naive oracle. Without AVX2, both runs take the portable one.

use super::Board;

fn naive(allowed: &[Vec<bool>], placed: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let row = placed.len();
    if row == allowed.len() {
        return found.push(placed.clone());
    }
    for column in (0..allowed.len()).filter(|&column| allowed[row][column]) {
        if placed.iter().enumerate().all(|(r, &c)| c != column && c.abs_diff(column) != row - r) {
            placed.push(column);
            naive(allowed, placed, found);
            placed.pop();
        }
    }
}

/// Returns the number of solutions.
fn check(allowed: &[Vec<bool>]) -> usize {
    let mut expected = Vec::new();
    naive(allowed, &mut Vec::new(), &mut expected);
    for vectorize in [false, true] {
        let board = Board::from_fn(allowed.len(), |row, column| allowed[row][column]);
        let board = Board { vectorize, ..board };
        let listed: Vec<Vec<usize>> = board.solutions().map(|x| x.columns().collect()).collect();
        assert!(listed == expected, "listing {board:?}");
        assert_eq!(board.count_solutions(), expected.len() as u64, "{board:?}");
    }
    expected.len()
}

#[test]
fn open_boards_match_the_oracle() {
    for size in 0..=11 {
        check(&vec![vec![true; size]; size]);
    }
}

#[test]
fn random_boards_match_the_oracle() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in 1..=16 {
        let mut solutions = 0;
        for _ in 0..12 {
            // Larger boards get fewer squares, to keep the oracle quick.
            let squares = if size < 9 { random.usize(size / 2..=size) } else { 6 };
            let mut row = |_| (0..size).map(|_| random.usize(..size) < squares).collect();
            solutions += check(&(0..size).map(&mut row).collect::<Vec<_>>());
        }
        assert!(solutions > 0 || size == 2 || size == 3, "no board of size {size} had a solution");
    }
}

#[test]
fn larger_counts_match_oeis_a000170() {
    for (size, count) in [(12, 14_200), (13, 73_712)] {
        for vectorize in [false, true] {
            assert_eq!(Board { vectorize, ..Board::new(size) }.count_solutions(), count);
        }
    }
}

#[test]
fn boards_of_every_size_are_drawn() {
    for size in 0..=16 {
        for solution in Board::new(size).solutions().take(3) {
            let row = |column| format!("{:.<size$}\n", ".".repeat(column) + "Q");
            let mut drawn = Vec::new();
            solution.draw(&mut drawn);
            assert_eq!(drawn, solution.columns().map(row).collect::<String>().as_bytes());
        }
    }
}

#[test]
fn all_boards_are_drawn_as_each_is() {
    for size in 0..=11 {
        let (mut all, mut each) = (Vec::new(), Vec::new());
        Board::new(size).draw_all(&mut all);
        for solution in Board::new(size).solutions() {
            solution.draw(&mut each);
            each.push(b'\n');
        }
        assert!(all == each, "size {size}");
    }
}

#[test]
#[should_panic(expected = "at most 16 rows")]
fn a_larger_board_is_refused() {
    Board::new(17);
}
