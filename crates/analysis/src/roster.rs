//! Who an analysis is about: one person under one name or several, or the members of a club.

use std::{collections::HashMap, io::BufRead, path::Path};

use plylab_formats::reading::excerpt;
use plylab_pgn::{Text, name_key};

use crate::error::{Error, Result};

const MAX_MEMBERS: usize = 1000;
/// What may stand between the names of one member. A comma may be a part of a name.
const SEPARATORS: [char; 3] = ['=', ';', '\t'];

/// The names of each member in a file that has a line for each. The first is what they are called.
pub fn read_roster(path: &Path) -> Result<Vec<Vec<String>>> {
    let text = Text::open(path)?;
    let file = text.name().to_owned();
    let (mut members, mut lines_of_names) = (Vec::new(), HashMap::new());
    for (number, line) in (1..).zip(text.lines()) {
        let refuse = |cause: String| Error::Roster(format!("{file}:{number}: {cause}"));
        let line = line.map_err(|cause| refuse(cause.to_string()))?;
        let line = line.split(" #").next().unwrap_or_default();
        // A spreadsheet puts quotes around a name with a comma.
        let names = line.split(SEPARATORS).map(|name| name.trim().trim_matches('"').trim());
        let names: Vec<String> = names.filter(|name| !name.is_empty()).map(String::from).collect();
        if names.first().is_none_or(|name| name.starts_with('#')) {
            continue;
        }
        for name in &names {
            let first = *lines_of_names.entry(name_key(name)).or_insert(number);
            if first != number {
                return Err(refuse(format!("`{}` is on line {first} too", excerpt(name))));
            }
        }
        if members.len() == MAX_MEMBERS {
            return Err(refuse(format!("a roster has at most {MAX_MEMBERS} members")));
        }
        members.push(names);
    }
    if members.is_empty() {
        return Err(Error::Roster(format!(
            "{file}: it names nobody; write one member on each line"
        )));
    }
    Ok(members)
}

/// The people of an analysis, each known by a number. With no names there are none.
#[derive(Default)]
pub(crate) struct People {
    pub(crate) names: Vec<String>,
    by_name: HashMap<String, usize>,
}

impl People {
    /// From the names of each.
    pub(crate) fn new<'a>(members: impl IntoIterator<Item = &'a Vec<String>>) -> Self {
        let mut people = Self::default();
        for names in members.into_iter().filter(|names| !names.is_empty()) {
            people.by_name.extend(names.iter().map(|name| (name_key(name), people.names.len())));
            people.names.push(names[0].clone());
        }
        people
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(&name_key(name)).copied()
    }
}
