//! A value with references in it: `builtin,weights={fit}/weights.toml`.

use crate::{error::Mistake, fields::Field};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Text(String),
    /// What stood between braces.
    Reference(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) offset: usize,
    pub(crate) parts: Vec<Part>,
}

impl Template {
    pub(crate) fn of(field: Field<'_>) -> Result<Self, Mistake> {
        let parts = parse(&field.text()?).ok_or_else(|| {
            field.mistake("a brace has no partner; write {{ or }} for the character itself")
        })?;
        Ok(Self { offset: field.offset, parts })
    }

    pub(crate) fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.offset, message)
    }
}

fn parse(mut rest: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut text = String::new();
    while let Some(at) = rest.find(['{', '}']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let (name, after) = rest.strip_prefix('{')?.split_once('}')?;
        if !text.is_empty() {
            parts.push(Part::Text(std::mem::take(&mut text)));
        }
        parts.push(Part::Reference(name.trim().to_owned()));
        rest = after;
    }
    text.push_str(rest);
    if !text.is_empty() {
        parts.push(Part::Text(text));
    }
    Some(parts)
}
