//! The ways in which judges name their test files.

use judge_tests::cases::Role;

/// The case that a file belongs to, as a path with `/`, and whether it is its input or its answer.
/// `tests/in/1.txt` is the input of the case `tests/1`.
pub fn role_of(path: &str) -> (String, Role) {
    let mut folders: Vec<&str> = path.split(['/', '\\']).collect();
    let file = folders.pop().unwrap_or_default();
    // AtCoder, Library Checker and HackerRank keep a folder for each role.
    let role_folder = folders.iter().rposition(|folder| role_named(folder).is_some());
    let folder_role = role_folder.and_then(|at| role_named(folders.remove(at)));
    let (name, role) = match Role::of(file) {
        (_, Role::Unknown) => by_name(file, folder_role).unwrap_or((file.into(), Role::Unknown)),
        known => known,
    };
    folders.push(&name);
    (folders.join("/"), role)
}

/// Whether a file is below a folder for inputs or for answers, such as `in` or `output`.
pub fn is_in_role_folder(path: &str) -> bool {
    folder_of(path).split(['/', '\\']).any(|folder| role_named(folder).is_some())
}

pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).unwrap_or(0)]
}

fn role_named(word: &str) -> Option<Role> {
    match &*word.to_ascii_lowercase() {
        "in" | "input" | "inputs" => Some(Role::Input),
        "out" | "output" | "outputs" => Some(Role::Output),
        _ => None,
    }
}

/// The case and the role of a file whose extension does not tell them.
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
