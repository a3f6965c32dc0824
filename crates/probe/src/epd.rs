//! Reading a file of positions.

use std::io::{BufRead, Read};

use plylab_pgn::Text;
use plylab_rules::{Epd, Game, Variant};

use crate::Error;

const MAX_POSITIONS: usize = 100_000;
const MAX_LINE_BYTES: u64 = 1 << 16;

/// What `take` makes of each position, with its operations and its line's number.
///
/// A file with any bad line is refused, since a result on part of it would pass for the whole.
pub(crate) fn read<T>(
    mut text: Text,
    take: impl Fn(Game, &Epd, u64) -> Result<T, String>,
) -> Result<Vec<T>, Error> {
    let file = text.name().to_owned();
    let refuse = |line, cause| Error::Epd { file: file.clone(), line, cause };
    let (mut taken, mut line) = (Vec::new(), String::new());
    for number in 1.. {
        let refuse = |cause| refuse(Some(number), cause);
        line.clear();
        let length = (&mut text).take(MAX_LINE_BYTES).read_line(&mut line);
        match length.map_err(|cause| refuse(cause.to_string()))? as u64 {
            0 => break,
            MAX_LINE_BYTES => return Err(refuse("the line is over 64 KB long".into())),
            _ if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
            _ if taken.len() == MAX_POSITIONS => {
                return Err(refuse(format!("a file has at most {MAX_POSITIONS} positions")));
            }
            _ => {
                let (game, epd) = parse(&line).map_err(refuse)?;
                taken.push(take(game, &epd, number).map_err(refuse)?);
            }
        }
    }
    if taken.is_empty() { Err(refuse(None, "it has no positions".into())) } else { Ok(taken) }
}

fn parse(line: &str) -> Result<(Game, Epd), String> {
    let epd = line.parse::<Epd>().map_err(|cause| cause.to_string())?;
    let position = epd.fen().to_position(Variant::Chess960).map_err(|cause| cause.to_string())?;
    if position.legal_moves().is_empty() {
        return Err("the position has no legal move".into());
    }
    Ok((Game::new(position, Variant::Standard), epd))
}
