//! The options that an engine declares, and whether a value suits one.

use std::ops::RangeInclusive;

/// One `option name … type …` line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declared {
    name: String,
    kind: Kind,
    default: String,
    /// A spin that is declared with fractions, as engines do for tuning, takes them too.
    takes_fractions: bool,
    /// Its `min` and `max`, if both are numbers.
    bounds: Option<[f64; 2]>,
}

/// An option that may be given a number.
#[derive(Clone, Debug)]
pub struct Numeric {
    /// In the engine's spelling.
    pub name: String,
    /// The value that it has, if that is a number.
    pub value: Option<f64>,
    /// The least and the greatest value, if the engine declares them.
    pub bounds: Option<[f64; 2]>,
    /// Whether a fraction would be refused.
    pub is_whole: bool,
    /// Whether it is declared with a fraction.
    pub is_fractional: bool,
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Check,
    Spin {
        min: i64,
        max: i64,
    },
    Combo(Vec<String>),
    Button,
    /// A string, or a type that UCI does not know.
    Text,
}

impl Declared {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ["option", "name", rest @ ..] = &words[..] else { return None };
        // A name may hold the word "type" too, so the one before a known type is preferred.
        let types = ["check", "spin", "combo", "button", "string"];
        let at = rest.windows(2).position(|pair| pair[0] == "type" && types.contains(&pair[1]));
        let at = at.or_else(|| rest.iter().position(|word| *word == "type"))?;
        let (name, rest) = rest.split_at(at);

        let is_keyword = |word: &&str| ["default", "min", "max", "var"].contains(word);
        let fields: Vec<&[&str]> = rest.chunk_by(|_, next| !is_keyword(next)).collect();
        let values = |key: &'static str| {
            fields.iter().filter(move |field| field[0] == key).map(|field| field[1..].join(" "))
        };
        let bound = |key, widest| values(key).find_map(|text| text.parse().ok()).unwrap_or(widest);
        let kind = match *rest.get(1)? {
            "check" => Kind::Check,
            "spin" => Kind::Spin { min: bound("min", i64::MIN), max: bound("max", i64::MAX) },
            "combo" => Kind::Combo(values("var").collect()),
            "button" => Kind::Button,
            _ => Kind::Text,
        };
        let mut numbers = ["default", "min", "max"].into_iter().flat_map(values);
        let [min, max] = ["min", "max"].map(|key| values(key).find_map(|text| number(&text)));
        Some(Self {
            bounds: min.zip(max).map(Into::into),
            takes_fractions: numbers.any(|text| text.contains('.')),
            name: name.join(" "),
            kind,
            default: values("default").next().unwrap_or_default(),
        })
    }

    pub(super) fn find<'a>(all: &'a [Self], name: &str) -> Option<&'a Self> {
        all.iter().find(|option| option.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The name of the switch by which an engine takes `go nodes` for a soft limit, if it has one.
    pub(super) fn soft_nodes_switch(all: &[Self]) -> Option<&str> {
        let is_it = |option: &&Self| {
            let name = option.name.to_ascii_lowercase().replace([' ', '_'], "");
            option.kind == Kind::Check && matches!(&*name, "softnodes" | "usesoftnodes")
        };
        all.iter().find(is_it).map(|option| option.name.as_str())
    }

    /// Its name, and its default unless that may depend on the machine.
    pub(super) fn identity(&self) -> (&str, Option<&str>) {
        let is_the_machines = self.kind == Kind::Text && self.default.contains(['/', '\\'])
            || ["Threads", "Hash"].iter().any(|name| name.eq_ignore_ascii_case(&self.name));
        (&self.name, (!is_the_machines).then_some(&self.default))
    }

    pub(super) fn default(&self) -> &str {
        &self.default
    }

    /// A whole-number option's value, which is its default unless one is `given`, and its range.
    pub(crate) fn spin(
        all: &[Self],
        name: &str,
        given: Option<&str>,
    ) -> Result<(i64, RangeInclusive<i64>), OptionError> {
        let option = Self::find(all, name).ok_or_else(|| unknown(all, name))?;
        match (&option.kind, given.unwrap_or(&option.default).trim().parse()) {
            (&Kind::Spin { min, max }, Ok(value)) => Ok((value, min..=max)),
            _ => Err(OptionError::NotSpin(option.name.clone())),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The same for an option that takes any number, which engines declare as a string too.
    pub(crate) fn numeric(
        all: &[Self],
        name: &str,
        given: Option<&str>,
    ) -> Result<Numeric, OptionError> {
        let option = Self::find(all, name).ok_or_else(|| unknown(all, name))?;
        let is_whole = match option.kind {
            Kind::Spin { .. } => !option.takes_fractions,
            Kind::Text => false,
            _ => return Err(OptionError::NotNumeric(option.name.clone())),
        };
        Ok(Numeric {
            name: option.name.clone(),
            value: number(given.unwrap_or(&option.default)),
            bounds: option.bounds,
            is_whole,
            is_fractional: option.takes_fractions,
        })
    }

    /// The line that sets an option, in the engine's own spelling, or why it would not take it.
    pub(super) fn command(all: &[Self], name: &str, value: &str) -> Result<String, OptionError> {
        let option = Self::find(all, name).ok_or_else(|| unknown(all, name))?;
        let name = &option.name;
        let refuse = |expected: &str| OptionError::Value {
            name: name.clone(),
            value: value.into(),
            expected: expected.into(),
        };
        let among = |choices: &[&str]| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value.trim()));
            choice.map(|&choice| choice.to_owned()).ok_or_else(|| refuse(&choices.join(" or ")))
        };
        let value = match &option.kind {
            Kind::Button => return Ok(format!("setoption name {name}\n")),
            Kind::Check => among(&["true", "false"])?,
            Kind::Combo(choices) => among(&choices.iter().map(String::as_str).collect::<Vec<_>>())?,
            Kind::Spin { .. }
                if option.takes_fractions && value.parse().is_ok_and(f64::is_finite) =>
            {
                value.to_owned()
            }
            Kind::Spin { min, max } => {
                let number = value.trim().parse::<i64>().ok().filter(|n| (min..=max).contains(&n));
                number
                    .ok_or_else(|| refuse(&format!("a whole number from {min} to {max}")))?
                    .to_string()
            }
            Kind::Text if value.contains(['\n', '\r']) => return Err(refuse("one line of text")),
            Kind::Text => value.to_owned(),
        };
        Ok(format!("setoption name {name} value {value}\n"))
    }
}

/// An option that an engine would not take.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OptionError {
    #[error("has no option {0:?}; it declares none")]
    NoneDeclared(String),
    #[error("has no option {name:?}; did you mean {nearest:?}?")]
    Misspelt { name: String, nearest: String },
    #[error("has no option {name:?}; it has {}", declared.join(", "))]
    Unknown { name: String, declared: Vec<String> },
    #[error("option {0} is not a whole number")]
    NotSpin(String),
    #[error("option {0} is not a whole number or a fraction")]
    NotNumeric(String),
    #[error("takes {expected} for option {name}, not {value:?}")]
    Value { name: String, value: String, expected: String },
}

fn unknown(all: &[Declared], name: &str) -> OptionError {
    let distance = |option: &&Declared| {
        strsim::damerau_levenshtein(&option.name.to_lowercase(), &name.to_lowercase())
    };
    match all.iter().min_by_key(distance) {
        None => OptionError::NoneDeclared(name.into()),
        Some(near) if 2 * distance(&near) <= name.len() => {
            OptionError::Misspelt { name: name.into(), nearest: near.name.clone() }
        }
        Some(_) => OptionError::Unknown {
            name: name.into(),
            declared: all.iter().map(|option| option.name.clone()).collect(),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_checked_against_the_declaration_and_sent_in_its_spelling() {
        let all = [
            "option name Move Overhead type spin default 10 min 0 max 5000",
            "option  name Ponder\ttype check default false",
            "option name Book type type combo default Best line var Best line var Off",
            "option name Clear Hash type button",
            "option name File type string default",
            "option name Scale type spin default 0.75 min 0.5 max 1.5",
        ]
        .map(|line| Declared::parse(line).unwrap());
        for (name, value, expected) in [
            ("move overhead", "+5", Ok("setoption name Move Overhead value 5\n")),
            ("Ponder", "True", Ok("setoption name Ponder value true\n")),
            ("Book type", "best line", Ok("setoption name Book type value Best line\n")),
            ("Clear Hash", "", Ok("setoption name Clear Hash\n")),
            ("Move Overhead", "5001", Err("takes a whole number from 0 to 5000")),
            ("Move Overhead", "0.5", Err("takes a whole number")),
            ("Scale", "0.81", Ok("setoption name Scale value 0.81\n")),
            ("Book type", "On", Err("takes Best line or Off")),
            ("File", "a\nquit", Err("takes one line of text")),
            (
                "MoveOverhead",
                "5",
                Err("has no option \"MoveOverhead\"; did you mean \"Move Overhead\"?"),
            ),
        ] {
            match (Declared::command(&all, name, value), expected) {
                (Ok(command), Ok(expected)) => assert_eq!(command, expected),
                (Err(message), Err(expected)) => {
                    assert!(message.to_string().starts_with(expected), "{message}")
                }
                (found, _) => panic!("{name}={value}: {found:?}"),
            }
        }
    }
}
