//! All that decides a step's results, and how two such keys differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Enough of a hash to tell apart the earlier results of one stage.
const DIGEST_DIGITS: usize = 12;

/// A step's settings, its inputs' contents and its engines' builds, by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Key {
    facts: BTreeMap<String, Vec<Fact>>,
    /// An input whose contents cannot be known beforehand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unknowable: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fact {
    /// What the user wrote.
    shown: String,
    /// What it stands for, if that is more than its text. This alone is compared, so files may move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hash: Option<String>,
}

impl Fact {
    fn identity(&self) -> &str {
        self.hash.as_deref().unwrap_or(&self.shown)
    }
}

/// One name in which two keys differ.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// The name of the setting.
    pub name: &'a str,
    old: &'a [Fact],
    new: &'a [Fact],
}

impl Key {
    /// Adds one value of a setting.
    pub fn add(&mut self, name: &str, value: &str) {
        self.facts.entry(name.into()).or_default().push(Fact { shown: value.into(), hash: None });
    }

    /// Adds one value of a setting that names a file or a program, with the hash of its contents.
    pub fn add_hashed(&mut self, name: &str, value: &str, hash: String) {
        let fact = Fact { shown: value.into(), hash: Some(hash) };
        self.facts.entry(name.into()).or_default().push(fact);
    }

    /// Notes an input that cannot be hashed, such as a pipe. The step is then never current.
    pub fn add_unknowable(&mut self, input: &str) {
        self.unknowable = Some(input.into());
    }

    fn facts(&self, name: &str) -> &[Fact] {
        self.facts.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn changes_since<'a>(&'a self, old: &'a Self) -> Vec<Change<'a>> {
        let names: BTreeSet<&String> = old.facts.keys().chain(self.facts.keys()).collect();
        let changes = names.into_iter().map(|name| Change {
            name,
            old: old.facts(name),
            new: self.facts(name),
        });
        let identities = |facts: &'a [Fact]| facts.iter().map(Fact::identity);
        changes.filter(|change| identities(change.old).ne(identities(change.new))).collect()
    }

    pub(crate) fn digest(&self) -> String {
        let facts = self.facts.iter().flat_map(|(name, facts)| {
            facts.iter().map(move |fact| [name.as_str(), fact.identity()])
        });
        let text = serde_json::Value::from_iter(facts).to_string();
        plylab_store::hash_bytes(text.as_bytes())[..DIGEST_DIGITS].to_owned()
    }
}

impl Change<'_> {
    /// Whether a number has risen or is no longer set, or a list has more items at its end.
    pub fn is_growth(&self) -> bool {
        let number = |fact: &Fact| fact.shown.parse::<u64>().ok();
        match (self.old, self.new) {
            ([old], [new]) => number(old).is_some() && number(new) >= number(old),
            (old @ [_, ..], new) if old.len() < new.len() => {
                old.iter().zip(new).all(|(old, new)| old.identity() == new.identity())
            }
            (_, new) => new.is_empty(),
        }
    }

    pub(crate) fn describe(&self) -> String {
        let Self { name, old, new } = *self;
        let shown = |facts: &[Fact]| match facts {
            [] => "not set".to_owned(),
            _ => facts.iter().map(|fact| fact.shown.as_str()).collect::<Vec<_>>().join(" and "),
        };
        if shown(old) != shown(new) {
            return format!("{name} was {}, now {}", shown(old), shown(new));
        }
        let changed = old.iter().zip(new).filter(|(old, new)| old.hash != new.hash);
        changed.map(|(_, new)| format!("{} has changed", new.shown)).collect::<Vec<_>>().join("; ")
    }
}
