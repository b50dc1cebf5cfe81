//! The ways in which judges name their test files.

use judge_tests::cases::Role;

/// A file's case, as a path with `/`, and its role.
pub fn role_of(path: &str) -> (String, Role) {
    let mut folders: Vec<&str> = path.split(['/', '\\']).collect();
    let file = folders.pop().unwrap_or_default();
    // AtCoder, Library Checker and HackerRank keep a folder for each role.
    let side = folders.iter().rposition(|folder| role_named(folder).is_some());
    let folder_role = side.and_then(|at| role_named(folders.remove(at)));
    let (name, role) = match Role::of(file) {
        (_, Role::Unknown) => by_name(file, folder_role).unwrap_or((file.into(), Role::Unknown)),
        known => known,
    };
    folders.push(&name);
    (folders.join("/"), role)
}

fn role_named(word: &str) -> Option<Role> {
    match &*word.to_ascii_lowercase() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" => Some(Role::Output),
        _ => None,
    }
}

fn by_name(file: &str, folder_role: Option<Role>) -> Option<(String, Role)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|x| x.is_ascii_digit());
    let stem = file.strip_suffix(".txt").unwrap_or(file);
    // HackerRank: input00.txt.
    let (word, number) = stem.split_at(stem.trim_end_matches(|x: char| x.is_ascii_digit()).len());
    if let Some(role) = role_named(word).filter(|_| is_number(number)) {
        return Some((number.into(), role));
    }
    if let Some(role) = folder_role {
        return Some((stem.into(), role));
    }
    match file.split('.').collect::<Vec<_>>()[..] {
        // Polygon.
        [number] if is_number(number) => Some((number.into(), Role::Input)),
        [number, "a"] if is_number(number) => Some((number.into(), Role::Output)),
        // USACO.
        ["I", number] if is_number(number) => Some((number.into(), Role::Input)),
        ["O", number] if is_number(number) => Some((number.into(), Role::Output)),
        // COCI: name.in.1, name.in.1a and name.dummy.in.1.
        [ref name @ .., word, number] if number.starts_with(|x: char| x.is_ascii_digit()) => {
            Some(([name, &[number]].concat().join("-"), role_named(word)?))
        }
        _ => None,
    }
}
