//! The lists of parameters that OpenBench and fishtest take.
//!
//! ```text
//! NAME, int|float, START, MIN, MAX, C_END, R_END
//! NAME,START,MIN,MAX,C_END,R_END
//! ```

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use plylab_pgn::Text;

use super::{Axis, MAX_PARAMETERS, Parameter, parameter::number};
use crate::{Error, Tuned};

/// The `R_end` that most lists give.
pub(super) const USUAL_RATE: f64 = 0.002;
const MAX_BYTES: u64 = 1 << 20;
const FORMS: &str = "a line is `NAME, int, START, MIN, MAX, C_END, R_END` as on OpenBench, or the \
                     same without its type as on fishtest";

/// Where a parameter is listed, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub(super) path: PathBuf,
    pub(super) line: u64,
    /// The line, before and after the start value.
    around: [String; 2],
    /// Whether the start is written with a point.
    has_point: bool,
}

impl Parameter {
    /// Reads a list in OpenBench's or fishtest's form.
    pub fn read_list(path: &Path) -> Result<Vec<Self>, Error> {
        let refuse = |line, cause| Error::List { path: path.to_owned(), line, cause };
        let mut text = String::new();
        (Text::open(path)?.take(MAX_BYTES + 1).read_to_string(&mut text))
            .map_err(|cause| refuse(None, cause.to_string()))?;
        if text.len() as u64 > MAX_BYTES {
            return Err(refuse(None, "a list of parameters has at most 1 MiB".into()));
        }
        let mut parameters = Vec::new();
        for (line, text) in (1..).zip(text.lines().map(str::trim)) {
            if !(text.is_empty() || text.starts_with('#')) {
                parameters.push(parse(text, path, line).map_err(|it| refuse(Some(line), it))?);
            }
        }
        match parameters.len() {
            1..=MAX_PARAMETERS => Ok(parameters),
            0 => Err(refuse(None, format!("it lists no parameter; {FORMS}"))),
            _ => Err(refuse(None, format!("it lists more than {MAX_PARAMETERS} parameters"))),
        }
    }
}

fn parse(text: &str, path: &Path, line: u64) -> Result<Parameter, String> {
    let fields: Vec<&str> = text.split(',').collect();
    let is_float = match fields.get(1).map(|kind| kind.trim().to_lowercase()).as_deref() {
        Some("int") => Some(false),
        Some("float") => Some(true),
        _ => None,
    };
    let (head, numbers) = fields.split_at(1 + usize::from(is_float.is_some()));
    let &[start, min, max, step, rate] = numbers else {
        let count = fields.len();
        if count == 7 && is_float.is_none() {
            return Err(format!("the type is {:?}, and not int or float", fields[1].trim()));
        }
        return Err(format!("{count} field{}, but {FORMS}", if count == 1 { "" } else { "s" }));
    };
    let read =
        |column: &str, text: &str| number(text).map_err(|cause| format!("{column}: {cause}"));
    let (value, range) = (read("START", start)?, [read("MIN", min)?, read("MAX", max)?]);
    let (step, rate) = (read("C_END", step)?, read("R_END", rate)?);
    // OpenBench lets a whole number have no step, and then moves it by the least that it can.
    if rate <= 0.0 || step < 0.0 || (step == 0.0 && is_float != Some(false)) {
        return Err("C_END and R_END must be above 0".into());
    }
    let indent = &start[..start.len() - start.trim_start().len()];
    let around = [format!("{},{indent}", head.join(",")), format!(",{}", numbers[1..].join(","))];
    let listing = Listing { path: path.to_owned(), line, around, has_point: start.contains('.') };
    Ok(Parameter {
        name: head[0].trim().into(),
        start: Some(value),
        range: Some(range),
        step: Some(step),
        is_float,
        rate: Some(rate),
        listing: Some(listing),
    })
}

/// The list with the tuned values as its starts. What came from no list is in OpenBench's form.
pub(super) fn text(axes: &[Axis], results: &[Tuned]) -> String {
    let line = |(axis, tuned): (&Axis, &Tuned)| {
        let (value, Axis { name, min, max, step, .. }) = (tuned.result(), axis);
        if let Some(Listing { around: [before, after], has_point, .. }) = &axis.listing {
            let point = if *has_point && value.fract() == 0.0 { ".0" } else { "" };
            return format!("{before}{value}{point}{after}\n");
        }
        let kind = if axis.is_float { "float" } else { "int" };
        format!("{name}, {kind}, {value}, {min}, {max}, {step}, {USUAL_RATE}\n")
    };
    axes.iter().zip(results).map(line).collect()
}
