//! The table of online judges, `judges.toml`, and what it says of a link.

use super::Settings;
use anyhow::{Context, Result};
use regex_lite::Regex;
use serde::de::{Deserialize, Deserializer, Error};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use toml_edit::de::from_str;

pub struct Sites(BTreeMap<String, Site>);

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Site {
    hosts: Vec<String>,
    links: Vec<Pattern>,
    shared_links: Vec<Pattern>,
    /// The keys as they are written, so that a problem's own can be laid over them.
    settings: Map<String, Value>,
}

struct Pattern(Regex);

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Pattern, D::Error> {
        Regex::new(&String::deserialize(from)?).map(Pattern).map_err(Error::custom)
    }
}

impl Sites {
    pub fn parse(table: &str) -> Result<Sites> {
        let sites: BTreeMap<String, Site> = from_str(table)?;
        for (name, site) in &sites {
            Settings::deserialize(&site.settings).with_context(|| format!("[{name}.settings]"))?;
        }
        Ok(Sites(sites))
    }

    pub(super) fn keys(&self, site: &str) -> Result<Map<String, Value>> {
        let found = self.0.get(site).with_context(|| {
            let names: Vec<&str> = self.0.keys().map(String::as_str).collect();
            format!("the `site` {site:?} is not in judges.toml, which has {}", names.join(", "))
        })?;
        Ok(found.settings.clone())
    }

    /// The cfgs that any judge sets.
    pub fn cfgs(&self) -> impl Iterator<Item = &str> {
        let lists = self.0.values().filter_map(|site| site.settings.get("cfgs")?.as_array());
        lists.flatten().filter_map(Value::as_str)
    }

    /// The judge that a link belongs to.
    pub fn of_link(&self, link: &str) -> Option<&str> {
        let host = format!(".{}", Sites::split(link).0);
        let is_on = |site: &Site| site.hosts.iter().any(|x| host.ends_with(&format!(".{x}")));
        self.0.iter().find(|(_, site)| is_on(site)).map(|(name, _)| name.as_str())
    }

    /// The judge's name and the problem's id there, in lower case, such as `codeforces 2001 a`.
    /// Every link to one problem gives the same.
    pub fn identify(&self, link: &str, title: &str) -> Option<String> {
        let (name, rest) = (self.of_link(link)?, Sites::split(link).1);
        let id = |patterns: &[Pattern]| {
            let groups = patterns.iter().find_map(|pattern| pattern.0.captures(rest))?;
            let parts = groups.iter().skip(1).flatten().map(|group| group.as_str());
            Some(parts.fold(name.to_string(), |id, part| format!("{id} {part}")))
        };
        let letter = || title.split(|x: char| !x.is_alphanumeric()).find(|x| !x.is_empty());
        let site = &self.0[name];
        let id = id(&site.links).or_else(|| Some(id(&site.shared_links)? + " " + letter()?))?;
        Some(id.to_lowercase())
    }

    /// A link's host, in lower case and without `www.` or a port, and all that follows it.
    pub fn split(link: &str) -> (String, &str) {
        let link = link.split_once("://").map_or(link, |(_, rest)| rest).trim();
        let (host, rest) = link.split_at(link.find(['/', '?', '#']).unwrap_or(link.len()));
        let host = host.split(':').next().unwrap_or(host).to_ascii_lowercase();
        (host.trim_start_matches("www.").into(), rest)
    }
}
