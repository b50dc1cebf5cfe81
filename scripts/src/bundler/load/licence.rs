//! The notice that goes with a crate which is not the user's own.

use anyhow::Result;
use cargo_metadata::Package;
use judge_tests::text;

/// The licences that do not ask to be copied along with the code.
const WITHOUT_NOTICE: [&str; 4] = ["CC0-1.0", "Unlicense", "MIT-0", "0BSD"];

/// In the Apache licence's file, what follows this line is only advice for authors.
const END_OF_APACHE: &str = "END OF TERMS AND CONDITIONS";

/// A line that names the crate and its authors, and then the licence's text if the licence asks to
/// be copied. Of a choice of licences, the shortest is taken.
pub fn notice(package: &Package) -> Result<String> {
    let terms = package.license.as_deref().unwrap_or("no stated licence");
    let mut notice = format!("{} {}, {terms}", package.name, package.version);
    if !package.authors.is_empty() {
        let names: Vec<_> = package.authors.iter().filter_map(|x| x.split(" <").next()).collect();
        notice += &format!(", by {}", names.join(", "));
    }
    let is_choice = !terms.contains(" AND ");
    if is_choice && terms.split([' ', '/', '(', ')']).any(|name| WITHOUT_NOTICE.contains(&name)) {
        return Ok(notice);
    }
    let (mut licences, mut others) = (Vec::new(), Vec::new());
    for entry in package.manifest_path.with_file_name("").read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && (name.starts_with("LICEN") || name.starts_with("COPYING")) {
            let content = text::read(&path)?;
            // A file with no word on warranty only points to the others: "See LICENSE-MIT".
            let has_terms = content.to_lowercase().contains("warrant");
            if has_terms { &mut licences } else { &mut others }.push(content);
        }
    }
    let mut texts = if licences.is_empty() { others } else { licences };
    texts.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    texts.truncate(if is_choice { 1 } else { usize::MAX });
    let lines = texts
        .iter()
        .flat_map(|text| text.lines().map(str::trim).take_while(|&line| line != END_OF_APACHE));
    Ok(lines.filter(|line| !line.is_empty()).fold(notice, |notice, line| notice + "\n" + line))
}
