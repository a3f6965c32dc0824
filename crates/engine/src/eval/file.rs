//! Weights as a TOML file.

use std::{fs::File, io::Read, ops::Range, path::Path};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Shape, TERMS, Term, Weight, Weights};

const FORMAT_VERSION: i16 = 1;
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A weights file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
pub struct WeightsError {
    file: String,
    line: Option<usize>,
    cause: String,
}

/// The bytes at fault, and the cause.
type Fault = (Range<usize>, String);

impl Weights {
    /// Reads a weights file. The words `beginner` and `default` name the two built-in sets.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let path = path.as_ref();
        match path.to_str() {
            Some("beginner") => return Ok(Self::beginner()),
            Some("default") => return Ok(Self::default()),
            _ => {}
        }
        let file = path.display().to_string();
        let refuse = |cause: String| WeightsError { file: file.clone(), line: None, cause };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| refuse(format!("cannot read the weights: {error}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(refuse(format!("a weights file has at most {} MB", MAX_FILE_BYTES >> 20)));
        }
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
            return Err(refuse("the file is UTF-16; save it as UTF-8, as TOML requires".into()));
        }
        // Names and numbers are ASCII, so only a comment can be changed by this.
        Self::from_toml(&String::from_utf8_lossy(&bytes), &file)
    }

    /// Reads the text of a weights file, which errors call `file`. A missing term is zero.
    pub fn from_toml(text: &str, file: &str) -> Result<Self, WeightsError> {
        parse(text).map_err(|(span, cause)| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            WeightsError { file: file.to_owned(), line: Some(line), cause }
        })
    }

    /// The text of a weights file.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# plylab weights, each [middlegame, endgame] in centipawns. Squares run from a1 to h8.\n\
             format = {FORMAT_VERSION}\n"
        );
        for group in TERMS.chunk_by(|a, b| a.group == b.group) {
            text += &format!("\n[{}]\n", group[0].group);
            for term in group {
                text += &format!("{} = {}\n", term.name, self.term_text(term));
            }
        }
        text
    }

    fn term_text(&self, term: &Term) -> String {
        let weights: Vec<Weight> = term.indexes().map(|index| self.get(index)).collect();
        if term.shape == Shape::Single {
            return format!("[{}, {}]", weights[0].middlegame, weights[0].endgame);
        }
        let cell = |weight: &Weight| format!(" [{:4},{:4}],", weight.middlegame, weight.endgame);
        let row = |row: &[Weight]| format!(" {}\n", row.iter().map(cell).collect::<String>());
        format!("[\n{}]", weights.chunks(8).map(row).collect::<String>())
    }
}

fn parse(text: &str) -> Result<Weights, Fault> {
    let document = DeTable::parse(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?
        .into_inner();
    let no_format = || (0..0, format!("not a weights file: it has no `format = {FORMAT_VERSION}`"));
    let format = document.get("format").ok_or_else(no_format)?;
    if number(format)? != FORMAT_VERSION {
        return Err((
            format.span(),
            format!("this plylab reads only weights of format {FORMAT_VERSION}"),
        ));
    }
    let mut weights = Weights::zero();
    for (group, terms) in document.iter().filter(|(key, _)| key.get_ref() != "format") {
        let known = || TERMS.iter().filter(|term| term.group == group.get_ref());
        let Some(terms) = terms.get_ref().as_table().filter(|_| known().next().is_some()) else {
            return Err(unknown("table", group, TERMS.iter().map(|term| term.group)));
        };
        for (name, value) in terms {
            let term = Term::find(group.get_ref(), name.get_ref())
                .ok_or_else(|| unknown("term", name, known().map(|term| term.name)))?;
            for (index, pair) in term.indexes().zip(pairs(term, value)?) {
                weights.set(index, weight(pair)?);
            }
        }
    }
    Ok(weights)
}

fn unknown<'a>(
    what: &str,
    key: &Spanned<impl AsRef<str>>,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    let mut known: Vec<_> = known.collect();
    known.dedup();
    (
        key.span(),
        format!("unknown {what} {:?}; there are {}", key.get_ref().as_ref(), known.join(", ")),
    )
}

fn pairs<'a>(
    term: &Term,
    value: &'a Spanned<DeValue<'a>>,
) -> Result<&'a [Spanned<DeValue<'a>>], Fault> {
    let wanted = term.indexes().len();
    match value.get_ref().as_array() {
        _ if term.shape == Shape::Single => Ok(std::slice::from_ref(value)),
        Some(pairs) if pairs.len() == wanted => Ok(pairs),
        _ => Err((
            value.span(),
            format!("{}.{} needs a list of {wanted} weights", term.group, term.name),
        )),
    }
}

fn weight(pair: &Spanned<DeValue<'_>>) -> Result<Weight, Fault> {
    match pair.get_ref().as_array().map(|array| &array[..]) {
        Some([middlegame, endgame]) => {
            Ok(Weight { middlegame: number(middlegame)?, endgame: number(endgame)? })
        }
        _ => Err((pair.span(), "a weight is a pair, [middlegame, endgame]".into())),
    }
}

fn number(value: &Spanned<DeValue<'_>>) -> Result<i16, Fault> {
    let integer = value.get_ref().as_integer();
    integer
        .and_then(|integer| i16::from_str_radix(integer.as_str(), integer.radix()).ok())
        .ok_or_else(|| (value.span(), "expected a whole number from -32768 to 32767".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_survive_the_file_and_a_missing_term_is_zero() {
        let weights = Weights::default();
        assert_eq!(Weights::from_toml(&weights.to_toml(), "w.toml"), Ok(weights));

        let mut expected = Weights::zero();
        expected.set(
            Term::find("material", "rook").unwrap().offset,
            Weight { middlegame: -5, endgame: 7 },
        );
        assert_eq!(
            Weights::from_toml("format = 1\nmaterial.rook = [-5, 7]", "w.toml"),
            Ok(expected)
        );
    }

    #[test]
    fn a_bad_file_gets_its_line_and_cause() {
        for (text, message) in [
            ("", "w.toml:1: not a weights file"),
            ("\nformat = 2", "w.toml:2: this plylab reads only weights of format 1"),
            (
                "format = 1\n[materiel]",
                "w.toml:2: unknown table \"materiel\"; there are material, pst,",
            ),
            (
                "format = 1\n[material]\nknigt = [1, 1]",
                "w.toml:3: unknown term \"knigt\"; there are pawn,",
            ),
            ("format = 1\n[material]\npawn = 100", "w.toml:3: a weight is a pair"),
            ("format = 1\n[material]\npawn = [1,\n1.5]", "w.toml:4: expected a whole number"),
            ("format = 1\n[material]\npawn = [1, 99999]", "w.toml:3: expected a whole number"),
            ("format = 1\n[pst]\npawn = [[1, 1]]", "w.toml:3: pst.pawn needs a list of 64"),
            ("format = 1\n\n[pst", "w.toml:3: "),
        ] {
            let error = Weights::from_toml(text, "w.toml").unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
