//! Weights as TOML, JSON, Rust and C, all in whole centipawns.

use std::path::Path;

use serde_json::{Map, json};
use toml::Value;

use super::{Evaluation, Term, builtin};
use crate::Error;

const FORMAT: i64 = 1;
const PER_LINE: usize = 8;
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_WEIGHT: f64 = 1e6;

impl Evaluation {
    /// The name and the text of each file that the weights are exported as.
    pub(crate) fn exports(&self, weights: &[[f64; 2]]) -> [(&'static str, String); 4] {
        [
            ("weights.toml", self.to_toml(weights)),
            ("weights.json", self.to_json(weights)),
            ("weights.rs", self.to_rust(weights)),
            ("weights.h", self.to_c(weights)),
        ]
    }

    pub(crate) fn to_toml(&self, weights: &[[f64; 2]]) -> String {
        if self.is_builtin() {
            return builtin::to_toml(weights);
        }
        let line =
            |term: &Term| format!("{} = {}\n", term.name, self.literal(term, weights, ['[', ']']));
        format!(
            "# {}\nformat = {FORMAT}\n\n{}",
            self.legend(),
            self.terms.iter().map(line).collect::<String>()
        )
    }

    fn to_json(&self, weights: &[[f64; 2]]) -> String {
        let weight = |pair: &[f64; 2]| {
            if self.is_tapered { json!(pair.map(whole)) } else { json!(whole(pair[0])) }
        };
        let terms = self.terms.iter().map(|term| match &weights[term.features.clone()] {
            [one] => (term.name.clone(), weight(one)),
            many => (term.name.clone(), many.iter().map(weight).collect()),
        });
        format!("{}\n", json!({ "format": FORMAT, "weights": terms.collect::<Map<_, _>>() }))
    }

    fn to_rust(&self, weights: &[[f64; 2]]) -> String {
        let item = |term: &Term| {
            let kind = self
                .dimensions(term)
                .rev()
                .fold("i32".to_owned(), |inner, size| format!("[{inner}; {size}]"));
            let value = self.literal(term, weights, ['[', ']']);
            let (name, capitals) = (term.constant(), term.in_capitals());
            if name == capitals {
                return format!("\n#[rustfmt::skip]\npub const {name}: {kind} = {value};\n");
            }
            format!(
                "\n#[rustfmt::skip]\n#[allow(non_upper_case_globals)]\npub const {name}: {kind} = \
                 {value};\n#[allow(unused_imports)]\npub use self::{name} as {capitals};\n"
            )
        };
        format!("// {}\n{}", self.legend(), self.terms.iter().map(item).collect::<String>())
    }

    fn to_c(&self, weights: &[[f64; 2]]) -> String {
        let item = |term: &Term| {
            let sizes: String = self.dimensions(term).map(|size| format!("[{size}]")).collect();
            let (name, capitals) = (term.constant(), term.in_capitals());
            let alias = (name != capitals).then(|| format!("#define {capitals} {name}\n"));
            let value = self.literal(term, weights, ['{', '}']);
            format!("\nstatic const int {name}{sizes} = {value};\n{}", alias.unwrap_or_default())
        };
        format!(
            "/* {} */\n#pragma once\n{}",
            self.legend(),
            self.terms.iter().map(item).collect::<String>()
        )
    }

    fn legend(&self) -> &'static str {
        if self.is_tapered {
            "Fitted by plylab tune. Each weight is a middlegame and an endgame value."
        } else {
            "Fitted by plylab tune."
        }
    }

    fn dimensions(&self, term: &Term) -> impl DoubleEndedIterator<Item = usize> {
        [term.features.len(), 1 + usize::from(self.is_tapered)].into_iter().filter(|&size| size > 1)
    }

    fn literal(&self, term: &Term, weights: &[[f64; 2]], [open, close]: [char; 2]) -> String {
        let text = |pair: &[f64; 2], width: usize| match pair.map(whole) {
            [middlegame, endgame] if self.is_tapered => {
                format!("{open}{middlegame:width$}, {endgame:width$}{close}")
            }
            [weight, _] => format!("{weight:width$}"),
        };
        let line = |pairs: &[[f64; 2]]| {
            format!(
                "   {}\n",
                pairs.iter().map(|pair| format!(" {},", text(pair, 4))).collect::<String>()
            )
        };
        match &weights[term.features.clone()] {
            [one] => text(one, 0),
            many => {
                format!("{open}\n{}{close}", many.chunks(PER_LINE).map(line).collect::<String>())
            }
        }
    }

    /// Reads a tracer's starting weights from a file like the one exported. A missing term is zero.
    pub(super) fn read_weights(&mut self, path: &Path) -> Result<(), Error> {
        let refuse = |cause: String| Error::Setting(format!("{}: {cause}", path.display()));
        let mut text = String::new();
        std::fs::File::open(path)
            .and_then(|file| {
                std::io::Read::read_to_string(
                    &mut std::io::Read::take(file, MAX_FILE_BYTES),
                    &mut text,
                )
            })
            .map_err(|cause| refuse(format!("cannot read the weights: {cause}")))?;
        let mut table: toml::Table =
            text.parse().map_err(|cause: toml::de::Error| refuse(cause.to_string()))?;
        if table.remove("format").is_some_and(|format| format != Value::Integer(FORMAT)) {
            return Err(refuse(format!("this plylab reads only weights of format {FORMAT}")));
        }
        let entries = table.into_iter().flat_map(|(key, value)| match value {
            Value::Table(group) => {
                group.into_iter().map(|(name, value)| (format!("{key}.{name}"), value)).collect()
            }
            value => vec![(key, value)],
        });
        for (name, value) in entries {
            let term = self.terms.iter().find(|term| term.name == name);
            let features = term
                .ok_or_else(|| refuse(format!("the tracer has no term `{name}`")))?
                .features
                .clone();
            let items = if features.len() == 1 {
                Some(std::slice::from_ref(&value))
            } else {
                value.as_array().map(Vec::as_slice)
            };
            let weights =
                items.and_then(|items| items.iter().map(weight).collect::<Option<Vec<_>>>());
            let weights =
                weights.filter(|weights| weights.len() == features.len()).ok_or_else(|| {
                    refuse(format!(
                        "`{name}` needs {} weights, each a number or [middlegame, endgame]",
                        features.len()
                    ))
                })?;
            self.start[features].copy_from_slice(&weights);
        }
        Ok(())
    }
}

fn whole(weight: f64) -> i32 {
    weight.round() as i32
}

fn weight(value: &Value) -> Option<[f64; 2]> {
    let number = |value: &Value| {
        value
            .as_float()
            .or(value.as_integer().map(|whole| whole as f64))
            .filter(|number| number.abs() <= MAX_WEIGHT)
    };
    match value.as_array().map(Vec::as_slice) {
        Some([middlegame, endgame]) => Some([number(middlegame)?, number(endgame)?]),
        Some(_) => None,
        None => number(value).map(|both| [both; 2]),
    }
}
