//! The `[network]` table.

use std::{collections::BTreeMap, fmt::Write as _, ops::Range};

use toml::Spanned;

use super::{Flaw, VERSION, require};
use crate::levels::{
    Network,
    inputs::{FIRST_ROWS, INPUTS, Input},
    network::{COLUMNS, NARROW, OUTPUT, RATING, SECOND, WIDE},
};

/// Weights are stored as whole numbers of this unit.
const UNIT: f32 = 1.0 / 256.0;
/// The widths of the two layers in version 1, which has no gates.
const FIRST_VERSION: [usize; 2] = [48, 16];

/// A table of a file: its name, and the weights that each of its rows holds.
type Table = (&'static str, Vec<Range<usize>>);

/// The tables of a version. What version 1 lacks stays zero, and so changes no logit.
fn tables(version: u32) -> impl Iterator<Item = Table> {
    let ([wide, narrow], columns) =
        if version == 1 { (FIRST_VERSION, FIRST_VERSION[0]) } else { ([WIDE, NARROW], COLUMNS) };
    let rows =
        |rows: Range<usize>, width| rows.map(|it| it * COLUMNS..it * COLUMNS + width).collect();
    let inputs =
        (0..INPUTS.len()).filter(move |&input| version > 1 || Input::is_of_first_version(input));
    let inputs =
        inputs.map(move |it| (INPUTS[it].0, rows(FIRST_ROWS[it]..FIRST_ROWS[it + 1], columns)));
    let output = (0..3).map(|run| OUTPUT * COLUMNS + run * NARROW).map(|at| at..at + narrow);
    inputs.chain([
        ("rating", rows(RATING..SECOND, columns)),
        ("second", rows(SECOND..SECOND + narrow, wide)),
        ("output", output.collect()),
    ])
}

fn units(weight: f32) -> i16 {
    (weight / UNIT).round() as i16
}

impl Network {
    /// Rounds each weight to what a file can hold.
    pub fn round(&mut self) {
        self.weights_mut().iter_mut().for_each(|weight| *weight = f32::from(units(*weight)) * UNIT);
    }
}

pub(super) fn write(network: &Network, text: &mut String) {
    for (name, rows) in tables(VERSION) {
        _ = writeln!(text, "{name} = '''");
        for row in rows {
            for &weight in &network.weights()[row] {
                _ = write!(text, "{} ", units(weight));
            }
            text.pop();
            text.push('\n');
        }
        *text += "'''\n";
    }
}

pub(super) fn read(
    mut given: BTreeMap<String, Spanned<String>>,
    version: u32,
) -> Result<Network, Flaw> {
    let mut network = Network::zero();
    for (name, rows) in tables(version) {
        let table =
            given.remove(name).ok_or_else(|| (None, format!("network.{name} is missing")))?;
        let numbers = table.get_ref().split_ascii_whitespace().map(|word| {
            let cause = || format!("network.{name} holds {word:.20}, which is no 16-bit number");
            word.parse::<i16>().map_err(|_| (Some(table.span().start), cause()))
        });
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        let (found, height, width) = (numbers.len(), rows.len(), rows[0].len());
        let cause = format!("network.{name} has {found} numbers, not {height} rows of {width}");
        require(found == height * width, &table, cause)?;
        for (place, number) in rows.into_iter().flatten().zip(numbers) {
            network.weights_mut()[place] = f32::from(number) * UNIT;
        }
    }
    if let Some((name, table)) = given.first_key_value() {
        require(false, table, format!("the network has no table {name:?}"))?;
    }
    Ok(network)
}
