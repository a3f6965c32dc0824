//! What the references in a value stand for, at one point of a run.

use std::collections::BTreeMap;

use crate::{
    error::{Mistake, unknown},
    template::{Part, Template},
};

/// The number of the round, from 1, in a repeated stage.
pub(crate) const GENERATION: &str = "generation";

/// The folder of the pipeline's file.
pub(crate) const HERE: &str = "here";

/// After a stage's name, it stands for the folders of all its generations so far, and not the last alone.
const ALL: &str = ".all";

#[derive(Clone, Debug)]
pub(crate) enum Binding {
    /// One value, a list, or none for a variable that is not set.
    Values(Vec<String>),
    /// A stage that has run: its folder in each generation so far, and the files that its command writes.
    Folders { paths: Vec<String>, files: Vec<String> },
    /// A stage that has not run yet.
    Later,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scope(BTreeMap<String, Binding>);

impl Scope {
    pub(crate) fn bind(&mut self, name: &str, binding: Binding) {
        self.0.insert(name.to_owned(), binding);
    }

    /// Binds a stage to the folder of its latest run.
    pub(crate) fn add_folder(&mut self, stage: &str, path: String, files: Vec<String>) {
        let mut paths = match self.0.remove(stage) {
            Some(Binding::Folders { paths, .. }) => paths,
            _ => Vec::new(),
        };
        paths.push(path);
        self.bind(stage, Binding::Folders { paths, files });
    }

    pub(crate) fn unbind(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// The values that a template gives: one for each item if it refers to a list, and so none
    /// if it refers to a variable that is not set.
    pub(crate) fn expand(&self, template: &Template) -> Result<Vec<String>, Mistake> {
        self.join(&template.parts, str::to_owned).map_err(|message| template.mistake(message))
    }

    /// The same for an engine's spec, whose settings are parted by commas.
    ///
    /// What a reference puts into a setting has its commas doubled, so it stays in that setting;
    /// if it is not set, the setting is left out. A variable at the start is a spec itself.
    pub(crate) fn expand_spec(&self, template: &Template) -> Result<Vec<String>, Mistake> {
        let mistake = |message| template.mistake(message);
        let mut specs = Vec::new();
        for (index, setting) in split_at_commas(&template.parts).iter().enumerate() {
            let is_spec = index == 0 && matches!(setting[..], [Part::Reference(_)]);
            let escape = if is_spec { str::to_owned } else { |text: &str| text.replace(',', ",,") };
            let values = self.join(setting, escape).map_err(mistake)?;
            if index == 0 {
                specs = values;
            } else if !values.is_empty() {
                specs = product(&specs, &values, ",");
            }
        }
        Ok(specs)
    }

    fn join(&self, parts: &[Part], escape: fn(&str) -> String) -> Result<Vec<String>, String> {
        let mut joined = vec![String::new()];
        for (index, part) in parts.iter().enumerate() {
            let values = match part {
                Part::Text(text) => vec![text.clone()],
                Part::Reference(name) => {
                    self.resolve(name, &parts[index + 1..])?.iter().map(|v| escape(v)).collect()
                }
            };
            joined = product(&joined, &values, "");
        }
        Ok(joined)
    }

    fn resolve(&self, name: &str, following: &[Part]) -> Result<Vec<String>, String> {
        if name.contains(['+', '*']) {
            return Ok(vec![self.sum(name)?.to_string()]);
        }
        let (name, wants_all) = name.strip_suffix(ALL).map_or((name, false), |stage| (stage, true));
        match self.binding(name)? {
            Binding::Values(_) if wants_all => {
                Err(format!("`{name}` is no stage, so it has no `{ALL}`"))
            }
            Binding::Values(values) => Ok(values.clone()),
            Binding::Later => Err(format!("stage `{name}` has not run yet at this point")),
            Binding::Folders { paths, files } => {
                if let [Part::Text(text)] = following
                    && let Some(file) = text.strip_prefix('/')
                    && !files.iter().any(|known| known == file)
                {
                    let message = unknown("file", file, files.iter().map(String::as_str));
                    return Err(format!("in the folder of `{name}`: {message}"));
                }
                Ok(paths[if wants_all { 0 } else { paths.len() - 1 }..].to_vec())
            }
        }
    }

    fn binding(&self, name: &str) -> Result<&Binding, String> {
        self.0.get(name).ok_or_else(|| match name {
            GENERATION => "only a stage in [repeat] has a {generation}".to_owned(),
            _ => unknown("variable or stage", name, self.0.keys().map(String::as_str)),
        })
    }

    /// A sum of products of whole numbers, such as `seed * 100 + generation`. It wraps around,
    /// so that any seed can be used.
    fn sum(&self, expression: &str) -> Result<u64, String> {
        let mut sum = 0u64;
        for term in expression.split('+') {
            let mut product = 1u64;
            for factor in term.split('*') {
                product = product.wrapping_mul(self.number(factor.trim())?);
            }
            sum = sum.wrapping_add(product);
        }
        Ok(sum)
    }

    fn number(&self, word: &str) -> Result<u64, String> {
        word.parse().or_else(|_| match self.binding(word)? {
            Binding::Values(values) => {
                let text = values.join(", ");
                text.parse().map_err(|_| format!("`{word}` is `{text}`, not a whole number"))
            }
            _ => Err(format!("`{word}` is a stage, not a number")),
        })
    }
}

fn product(starts: &[String], ends: &[String], glue: &str) -> Vec<String> {
    let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
    pairs.map(|(start, end)| format!("{start}{glue}{end}")).collect()
}

/// Splits at each comma of the template's own text that is not doubled.
fn split_at_commas(parts: &[Part]) -> Vec<Vec<Part>> {
    let (mut settings, mut setting) = (Vec::new(), Vec::new());
    for part in parts {
        let Part::Text(text) = part else {
            setting.push(part.clone());
            continue;
        };
        let mut piece = String::new();
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            if character != ',' {
                piece.push(character);
            } else if characters.next_if_eq(&',').is_some() {
                piece.push_str(",,");
            } else {
                setting.extend((!piece.is_empty()).then(|| Part::Text(piece.split_off(0))));
                settings.push(setting.split_off(0));
            }
        }
        setting.extend((!piece.is_empty()).then_some(Part::Text(piece)));
    }
    settings.push(setting);
    settings
}
