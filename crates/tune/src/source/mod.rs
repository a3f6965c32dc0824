//! The weights as they stand in an author's own files. Only the numbers are ever rewritten, so the
//! language, the macros and the layout are the author's.

mod file;
mod find;
mod literal;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::HashMap;
use std::path::PathBuf;

use plylab_store::{Run, write_file};

use crate::Error;
use crate::evaluation::Term;
use file::SourceFile;
use find::Wanted;
use literal::Literal;
use tokens::Kind;

const PATCH: &str = "weights.patch";
const COPIES: &str = "source";

/// The terms named when many are not found.
const NAMED_MISSING: usize = 8;

/// A file's number, and a token's in it.
type Place = (usize, usize);

/// The numbers of one term, or of one phase of it.
struct Site {
    place: Place,
    term: usize,
    /// Each with its feature and its phase.
    numbers: Vec<(Literal, usize, usize)>,
}

pub(crate) struct Source {
    files: Vec<SourceFile>,
    terms: Vec<Term>,
    is_tapered: bool,
    sites: Vec<Site>,
}

impl Source {
    pub(crate) fn open(paths: &[PathBuf], terms: &[Term], is_tapered: bool) -> Result<Self, Error> {
        let mut files = Vec::<SourceFile>::new();
        for path in paths {
            let file = SourceFile::read(path)?;
            match files.iter().find(|known| known.name == file.name) {
                Some(known) if known.text == file.text => {}
                Some(known) => {
                    let (first, second) = (known.path.display(), path.display());
                    return Err(Error::Source(format!(
                        "{first} and {second} would have one name in a patch"
                    )));
                }
                None => files.push(file),
            }
        }
        Self::search(files, terms, is_tapered).map_err(Error::Source)
    }

    fn search(files: Vec<SourceFile>, terms: &[Term], is_tapered: bool) -> Result<Self, String> {
        let mut source = Self { files, terms: terms.to_vec(), is_tapered, sites: Vec::new() };
        let (mut marked, mut words) = (Vec::new(), HashMap::<_, Vec<Place>>::new());
        for (number, file) in source.files.iter().enumerate() {
            for (at, token) in file.tokens.iter().enumerate() {
                match &token.kind {
                    Kind::Marker(marker) => marked.extend(source.marked((number, at), marker)?),
                    Kind::Word => {
                        words
                            .entry(&file.text[token.bytes.clone()])
                            .or_default()
                            .push((number, at));
                    }
                    _ => {}
                }
            }
        }
        let (mut named, mut missing) = (Vec::new(), Vec::new());
        for (number, term) in terms.iter().enumerate() {
            if marked.iter().any(|site: &Site| site.term == number) {
                continue;
            }
            let spelt = |name: String| {
                source.defined(number, words.get(name.as_bytes()).map_or(&[], Vec::as_slice))
            };
            match spelt(term.identifier()).or_else(|| spelt(term.in_capitals())) {
                Some(site) => named.push(site?),
                None => missing.push(term.name.as_str()),
            }
        }
        if let Some(first) = missing.first() {
            let more = missing.len().saturating_sub(NAMED_MISSING);
            return Err(format!(
                "--source has no definition of `{}`{}. Name the file that has it, or put a comment \
                 such as `// plylab: {first}` before its numbers",
                missing[..missing.len() - more].join("`, `"),
                if more > 0 { format!(" and {more} more") } else { String::new() }
            ));
        }
        source.sites = marked.into_iter().chain(named).collect();
        source.check_each_is_once()?;
        Ok(source)
    }

    fn at(&self, (file, token): Place) -> String {
        format!("{}:{}", self.files[file].path.display(), self.files[file].tokens[token].line)
    }

    fn all_phases(&self) -> &'static [usize] {
        if self.is_tapered { &[0, 1] } else { &[0] }
    }

    fn wanted(&self, term: usize, phases: &[usize]) -> Wanted {
        Wanted { weights: self.terms[term].features.len(), are_pairs: phases.len() == 2 }
    }

    fn site(
        &self,
        place: Place,
        term: usize,
        phases: &[usize],
        found: find::Found,
    ) -> Result<Site, String> {
        let Term { name, features, .. } = &self.terms[term];
        let literals =
            found.map_err(|cause| format!("{}: this is not `{name}`: {cause}", self.at(place)))?;
        let weights =
            features.clone().flat_map(|feature| phases.iter().map(move |&phase| (feature, phase)));
        let numbers = literals.into_iter().zip(weights);
        let numbers =
            numbers.map(|(literal, (feature, phase))| (literal, feature, phase)).collect();
        Ok(Site { place, term, numbers })
    }

    /// What a marker stands before. `plylab: end` only ends the one before it.
    fn marked(&self, place: Place, marker: &[String]) -> Result<Option<Site>, String> {
        let refuse = |cause: &str| format!("{}: {cause}", self.at(place));
        let (name, phases) = match marker.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["end"] => return Ok(None),
            [name] => (name, self.all_phases()),
            [name, "mg"] if self.is_tapered => (name, &[0][..]),
            [name, "eg"] if self.is_tapered => (name, &[1][..]),
            _ => {
                return Err(refuse(
                    "a marker is `plylab: TERM`, with `mg` or `eg` after it for one phase of tapered weights",
                ));
            }
        };
        let term = self.terms.iter().position(|term| term.name == name);
        let term = term.ok_or_else(|| refuse(&format!("the tracer has no term `{name}`")))?;
        let found = self.files[place.0].code().marked_at(place.1, self.wanted(term, phases));
        self.site(place, term, phases, found).map(Some)
    }

    /// The one definition of a term among the places that have its name.
    fn defined(&self, term: usize, places: &[Place]) -> Option<Result<Site, String>> {
        let phases = self.all_phases();
        let mut definitions = places.iter().filter_map(|&place| {
            let code = self.files[place.0].code();
            Some((place, code.defined_at(place.1, self.wanted(term, phases))?))
        });
        let (place, found) = definitions.next()?;
        if let Some((other, _)) = definitions.next() {
            let (first, second, name) = (self.at(place), self.at(other), &self.terms[term].name);
            return Some(Err(format!(
                "{first} and {second} both set `{name}`; put `// plylab: {name}` before the right one"
            )));
        }
        Some(self.site(place, term, phases, found))
    }

    /// Each weight must have one number, and each number one weight.
    fn check_each_is_once(&self) -> Result<(), String> {
        let (mut weights, mut numbers) = (HashMap::new(), HashMap::new());
        for site in &self.sites {
            let name = &self.terms[site.term].name;
            let clash =
                |other: &Site| format!("{} and {}", self.at(other.place), self.at(site.place));
            for (literal, feature, phase) in &site.numbers {
                if let Some(other) = weights.insert((*feature, *phase), site) {
                    return Err(format!("{} both mark `{name}`", clash(other)));
                }
                if let Some(other) = numbers.insert((site.place.0, literal.bytes.start), site) {
                    let first = &self.terms[other.term].name;
                    return Err(format!(
                        "{}: `{first}` and `{name}` take the same numbers",
                        clash(other)
                    ));
                }
            }
        }
        for site in self.sites.iter().filter(|_| self.is_tapered) {
            let (_, feature, phase) = site.numbers[0];
            if !weights.contains_key(&(feature, 1 - phase)) {
                let (name, other) = (&self.terms[site.term].name, ["eg", "mg"][phase]);
                return Err(format!(
                    "{}: there is no `plylab: {name} {other}` to go with it",
                    self.at(site.place)
                ));
            }
        }
        Ok(())
    }

    /// Each feature's middlegame and endgame weight.
    pub(crate) fn weights(&self) -> Vec<[f64; 2]> {
        let mut weights = vec![[0.0; 2]; self.terms.last().map_or(0, |term| term.features.end)];
        for (literal, feature, phase) in self.sites.iter().flat_map(|site| &site.numbers) {
            weights[*feature][*phase] = literal.value;
            if !self.is_tapered {
                weights[*feature][1] = literal.value;
            }
        }
        weights
    }

    /// The files that hold weights, with their numbers.
    fn holders(&self) -> impl Iterator<Item = (usize, &SourceFile)> {
        let files = self.files.iter().enumerate();
        files.filter(|&(number, _)| self.sites.iter().any(|site| site.place.0 == number))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        self.holders().map(|(_, file)| file.name.clone())
    }

    /// One file's text, with these weights.
    fn rewrite(&self, file: usize, weights: &[[f64; 2]]) -> Vec<u8> {
        let old = &self.files[file].text;
        let mut edits = Vec::new();
        for site in self.sites.iter().filter(|site| site.place.0 == file) {
            let is_in_columns = site.numbers.iter().any(|(literal, ..)| literal.is_padded(old));
            edits.extend(site.numbers.iter().filter_map(|(literal, feature, phase)| {
                literal.edit(old, weights[*feature][*phase], is_in_columns)
            }));
        }
        edits.sort_by_key(|(bytes, _)| bytes.start);
        let (mut new, mut copied) = (Vec::new(), 0);
        for (bytes, text) in edits {
            new.extend([&old[copied..bytes.start], text.as_bytes()].concat());
            copied = bytes.end;
        }
        [&new, &old[copied..]].concat()
    }

    /// Writes a copy of each file with these weights, and the patch that turns the files into the copies.
    pub(crate) fn write(&self, weights: &[[f64; 2]], run: &Run) -> Result<(), Error> {
        let mut patch = Vec::new();
        for (number, file) in self.holders() {
            let (text, copy) = (self.rewrite(number, weights), run.path(COPIES).join(&file.name));
            patch.extend(file.diff(&text));
            std::fs::create_dir_all(copy.with_file_name("")).map_err(|cause| {
                Error::Source(format!("{}: cannot write: {cause}", copy.display()))
            })?;
            write_file(copy, text)?;
        }
        Ok(write_file(run.path(PATCH), patch)?)
    }
}
