//! Which crate a problem from the extension belongs to, and what a new one is called.

use super::Task;
use crate::case_store::numbered;
use crate::scaffold;
use anyhow::{Context, Result};
use judge_tests::{Problem, Sites, Workspace};

/// The most bytes in a name that is made here. A crate may have 64, which leaves room for
/// `problem-` before the name and a number after it.
const LONGEST: usize = 52;
/// The most bytes that the contest takes of a name.
const LONGEST_CONTEST: usize = 22;

/// The name of the crate that the problem already has, if it has been sent before.
pub fn existing(workspace: &Workspace, task: &Task) -> Result<Option<String>> {
    let (sites, wanted) = (&workspace.sites, wanted(&workspace.sites, task));
    let id = sites.identify(&task.url, &task.title());
    let is_same = |name: &String| match workspace.problem(name) {
        Ok(problem) => is_same(sites, task, id.as_deref(), &problem),
        // This crate's manifest is broken for now, so its name is all that there is to go by.
        Err(_) => id.is_some() && *name == wanted && workspace.is_problem(name),
    };
    Ok(workspace.problem_names()?.into_iter().find(is_same))
}

fn is_same(sites: &Sites, task: &Task, id: Option<&str>, problem: &Problem) -> bool {
    let Some(link) = &problem.settings.link else { return false };
    // A crate of the first release has no `title` key, but is named after its title.
    let title = problem.settings.title.as_ref();
    if id.is_some() {
        return sites.identify(link, title.unwrap_or(&problem.name)).as_deref() == id;
    }
    page(link) == page(&task.url)
        && title
            .map_or_else(|| is_named_after(&problem.name, &task.title()), |x| *x == task.title())
}

/// Whether a name is a title's first 40 letters, perhaps with a number.
fn is_named_after(name: &str, title: &str) -> bool {
    let slug = with_initial(words(title).join("-"));
    numbered(slug[..slug.len().min(40)].trim_end_matches('-')).take(100).any(|x| x == name)
}

/// A link's host and parts, without those that only choose a language.
fn page(link: &str) -> (String, Vec<&str>) {
    let (host, rest) = Sites::split(link);
    let is_language = |part: &str| ["locale=", "lang="].iter().any(|key| part.starts_with(key));
    (host, rest.split(['/', '?', '&']).filter(|x| !x.is_empty() && !is_language(x)).collect())
}

/// A name for the problem that no crate or case folder has yet.
pub fn unused(workspace: &Workspace, task: &Task) -> Result<String> {
    let mut names = numbered(&wanted(&workspace.sites, task)).take(1000);
    let name = names.find(|name| scaffold::check_name(workspace, name).is_ok());
    name.with_context(|| format!("found no free name for {}", task.title()))
}

/// The name that a problem gets if it is free: `codeforces-2001-a` or, for a link with no id,
/// `usaco-2018-us-open-1-out-of-sorts`.
fn wanted(sites: &Sites, task: &Task) -> String {
    if let Some(id) = sites.identify(&task.url, &task.title()) {
        return with_initial(cut(words(&id), LONGEST));
    }
    let host = Sites::split(&task.url).0;
    let is_generic = |x: &&str| ["ac", "co", "com", "edu", "github", "net", "org"].contains(x);
    let label = host.rsplit('.').skip(1).find(|label| !is_generic(label));
    let site = words(sites.of_link(&task.url).or(label).unwrap_or(&host));
    let mut contest = words(task.group.split_once(" - ").map_or("", |(_, contest)| contest));
    contest.retain(|word| !site.contains(word) && word != "contest");
    let contest = words(&cut(contest, LONGEST_CONTEST));
    let mut title = words(&task.title());
    // "Problem A" says no more than "A".
    if matches!(&title[..], [first, label, ..] if first == "problem" && label.len() <= 2) {
        title.remove(0);
    }
    with_initial(cut([site.clone(), contest, title].concat(), LONGEST))
}

/// The words of a text in lower-case ASCII: "A. Два числа" gives a, dva and chisla.
fn words(text: &str) -> Vec<String> {
    let ascii = deunicode::deunicode(text).to_ascii_lowercase().replace('\'', "");
    let words = ascii.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Joins as many whole words as fit in `room` bytes, or cuts the first if it does not fit.
fn cut(words: Vec<String>, room: usize) -> String {
    let mut name = words.join("-");
    if name.len() > room {
        name.truncate(name[..=room].rfind('-').unwrap_or(room));
    }
    name
}

/// Puts `problem-` before a name that does not start with a letter, as a crate's must.
fn with_initial(name: String) -> String {
    match name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        true => name,
        false => format!("problem-{name}").trim_end_matches('-').into(),
    }
}
