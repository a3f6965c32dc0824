//! Lines that hold a position and the result of its game.
//!
//! ```text
//! FEN c9 "1-0"; ce 35; game 12;     EPD: `ce` is the mover's score, and `game` groups lines
//! FEN [0.5] 35                      the score is optional, and White's
//! FEN | 35 | 1.0                    the score is optional, and White's
//! FEN; 35; 1-0                      the same with semicolons, commas, tabs or spaces
//! ```

use std::io::BufRead;

use plylab_pgn::{ScoreSide, SideEvidence, Text};
use plylab_rules::{Fen, FenError, Position, Variant};

/// How much of a bad field an error shows.
const EXCERPT_CHARS: usize = 40;

/// Lines looked at to tell labelled positions from PGN.
const SNIFFED_LINES: usize = 20;

/// Why a line cannot be read.
#[derive(Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum LineError {
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(
        "no result follows the position; expected `c9 \"1-0\";`, `[1.0]` or `| score | result`"
    )]
    NoResult,
    #[error("{0:?} is not a result: expected 1-0, 1/2-1/2, 0-1 or a number from 0 to 1")]
    Result(String),
    #[error("the result is {0}, but results must be White's points: 1, 0.5 or 0")]
    OtherScale(String),
    #[error("{0:?} is not a score in centipawns")]
    Score(String),
    #[error("`{0}` is never closed")]
    Unclosed(char),
}

/// What a line says of its position, from White's side.
#[derive(Debug, Default, PartialEq)]
pub struct Label<'a> {
    /// Points, from 0 to 1.
    pub result: f32,
    /// Centipawns.
    pub score: Option<f32>,
    /// What the lines of one game have in common.
    pub game: Option<&'a str>,
    /// Whether the score is an EPD's `ce`, which was turned round from the mover's side.
    pub is_ce: bool,
}

impl Label<'_> {
    /// Turns the score round if the user says that it is written from the other side than its form
    /// has it from. If they say nothing, returns what the result shows of that.
    pub fn settle_side(&mut self, position: &Position, side: Option<ScoreSide>) -> SideEvidence {
        let usual = if self.is_ce { ScoreSide::Mover } else { ScoreSide::White };
        match (&mut self.score, side) {
            (Some(score), None) => {
                return SideEvidence::of_position(usual, position.turn(), *score, self.result);
            }
            (Some(score), Some(side)) if side != usual => *score *= position.turn().pick(1.0, -1.0),
            _ => {}
        }
        SideEvidence::default()
    }
}

/// Whether a line near the top starts with a board, before any that starts as PGN does.
pub fn holds_lines(text: &mut Text) -> Result<bool, crate::Error> {
    let file = text.name().to_owned();
    let top = String::from_utf8_lossy(
        text.fill_buf().map_err(|cause| crate::Error::Read { file, cause })?,
    );
    let lines =
        top.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut before_pgn = lines
        .take(SNIFFED_LINES)
        .take_while(|line| !line.starts_with(['[', '{']) && !line.starts_with("1."));
    Ok(before_pgn.any(starts_with_board))
}

/// Whether a line starts with something like a FEN's board.
fn starts_with_board(line: &str) -> bool {
    let board = split_field(line.trim_start_matches('"')).0;
    board.split('/').count() == 8
        && board.bytes().all(|byte| byte == b'/' || byte.is_ascii_alphanumeric())
}

/// Reads a line.
#[inline]
pub fn parse(line: &str) -> Result<(Position, Label<'_>), LineError> {
    let quoted = line.strip_prefix('"').and_then(|line| line.split_once('"'));
    let (fen, rest) = quoted.unwrap_or_else(|| split_fen(line));
    let position = fen.parse::<Fen>()?.to_position(Variant::Chess960).map_err(FenError::from)?;
    let rest = rest.trim_ascii();
    // Some sets have a dash in place of the move counters.
    let rest = rest.strip_prefix("- ").unwrap_or(rest);
    let (separator, rest) = match rest.as_bytes().first() {
        Some(&byte @ (b'|' | b';' | b',')) => (char::from(byte), rest[1..].trim_ascii_start()),
        _ => (if rest.contains('\t') { '\t' } else { ' ' }, rest),
    };
    let label = if let Some(bracketed) = rest.strip_prefix('[') {
        let (result, score) = bracketed.split_once(']').ok_or(LineError::Unclosed('['))?;
        plain_label(result, score)?
    } else if separator != '|' && rest.starts_with(|first: char| first.is_ascii_alphabetic()) {
        operations(rest, position.turn().pick(1.0, -1.0))?
    } else {
        let columns = rest.trim_end_matches(separator);
        let (score, result) = columns.split_once(separator).unwrap_or(("", columns));
        plain_label(result, score)?
    };
    Ok((position, label))
}

fn split_field(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    let is_end = |byte: u8| matches!(byte, b' ' | b'\t' | b';' | b',' | b'[' | b'|');
    text.split_at(text.bytes().position(is_end).unwrap_or(text.len()))
}

/// Cuts after the four fields of the position, and after the move counters if it has them.
fn split_fen(line: &str) -> (&str, &str) {
    let after_number = |text| {
        let (word, rest) = split_field(text);
        (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())).then_some(rest)
    };
    let board_end = memchr::memchr2(b' ', b'\t', line.as_bytes()).unwrap_or(line.len());
    let rest = (0..3).fold(&line[board_end..], |rest, _| split_field(rest).1);
    // One number with nothing after it is the result, and no counter.
    let rest = after_number(rest)
        .filter(|after| !bare(after).is_empty())
        .map_or(rest, |after| after_number(after).unwrap_or(after));
    line.split_at(line.len() - rest.len())
}

fn bare(field: &str) -> &str {
    field.trim_matches([' ', '\t', '"', ';', ',', '[', ']'])
}

fn plain_label(result: &str, score: &str) -> Result<Label<'static>, LineError> {
    let score = (!bare(score).is_empty()).then(|| parse_score(score)).transpose()?;
    Ok(Label { result: parse_result(result)?, score, ..Label::default() })
}

fn operations(mut rest: &str, mover_sign: f32) -> Result<Label<'_>, LineError> {
    let (mut label, mut result, mut in_comment) = (Label::default(), None, None);
    while !rest.is_empty() {
        let mut is_quoted = false;
        let end = rest.bytes().position(|byte| {
            is_quoted ^= byte == b'"';
            byte == b';' && !is_quoted
        });
        if is_quoted {
            return Err(LineError::Unclosed('"'));
        }
        let (opcode, operand) = split_field(&rest[..end.unwrap_or(rest.len())]);
        match opcode {
            "c9" => result = Some(parse_result(operand)?),
            "ce" => (label.score, label.is_ce) = (Some(mover_sign * parse_score(operand)?), true),
            "game" => label.game = Some(bare(operand)),
            // Other sets have it in one of these, which may also hold a score or a count.
            "c1" | "c2" if is_spelt_as_result(opcode, bare(operand)) => {
                in_comment = parse_result(operand).ok().or(in_comment);
            }
            _ => {}
        }
        rest = end.map_or("", |end| &rest[end + 1..]);
    }
    Ok(Label { result: result.or(in_comment).ok_or(LineError::NoResult)?, ..label })
}

fn is_spelt_as_result(opcode: &str, operand: &str) -> bool {
    matches!(operand, "1-0" | "0-1" | "1/2-1/2")
        || (opcode == "c2"
            && matches!(operand, "1.000" | "0.500" | "0.000" | "1.0" | "0.5" | "0.0"))
}

fn parse_result(field: &str) -> Result<f32, LineError> {
    match bare(field) {
        "" => Err(LineError::NoResult),
        "1-0" => Ok(1.0),
        "0-1" => Ok(0.0),
        "1/2-1/2" | "1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" | "½" => Ok(0.5),
        text @ ("-1" | "-1.0" | "-1,0" | "2" | "2.0" | "2,0") => {
            Err(LineError::OtherScale(text.into()))
        }
        text => {
            let number = number(text).filter(|number| (0.0..=1.0).contains(number));
            number.ok_or_else(|| LineError::Result(excerpt(text)))
        }
    }
}

/// Where a comma is the decimal sign, spreadsheets split their fields by `;` or by tabs.
fn number(text: &str) -> Option<f32> {
    text.parse().ok().or_else(|| {
        // Three digits after it could be thousands.
        let (whole, decimals) = text
            .split_once(',')
            .filter(|(whole, decimals)| decimals.len() != 3 || *whole == "0")?;
        format!("{whole}.{decimals}").parse().ok()
    })
}

fn parse_score(field: &str) -> Result<f32, LineError> {
    let score = number(bare(field)).filter(|score| score.is_finite());
    score.ok_or_else(|| LineError::Score(excerpt(bare(field))))
}

/// The start of a text, for an error to show.
pub fn excerpt(text: &str) -> String {
    text.chars().take(EXCERPT_CHARS).collect()
}

/// The EPD line that [`parse`] reads back as this position and label.
pub fn write(out: &mut String, position: &Position, label: &Label) {
    use std::fmt::Write;
    // Writing to a string cannot fail.
    let _ = write!(out, "{:#} c9 ", Fen::new(position));
    let _ = match label.result {
        1.0 => write!(out, "\"1-0\";"),
        0.5 => write!(out, "\"1/2-1/2\";"),
        0.0 => write!(out, "\"0-1\";"),
        share => write!(out, "\"{share}\";"),
    };
    if let Some(score) = label.score {
        let _ = write!(out, " ce {};", (score * position.turn().pick(1.0, -1.0)).round() as i32);
    }
    let _ = match label.game {
        Some(game) => writeln!(out, " game {game};"),
        None => writeln!(out),
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLACK_TO_MOVE: &str = "4k3/8/8/8/8/8/4P3/4K3 b - -";

    fn label(rest: &str) -> Result<(f32, Option<f32>), LineError> {
        parse(&format!("{BLACK_TO_MOVE}{rest}")).map(|(_, label)| (label.result, label.score))
    }

    #[test]
    fn every_usual_form_gives_whites_result_and_score() {
        for (rest, result, score) in [
            (r#" c9 "1-0";"#, 1.0, None),
            (r#" 0 1 c9 "1/2-1/2"; ce 35;"#, 0.5, Some(-35.0)),
            (" 10 1 [0.0]", 0.0, None),
            (" [0.5] -12", 0.5, Some(-12.0)),
            (" 0 1 [1-0]", 1.0, None),
            (" 1 1 | -120 | 0.5", 0.5, Some(-120.0)),
            (" 0 1|7|1", 1.0, Some(7.0)),
            (" 0 1; 0.25", 0.25, None),
            (" 0 1,0-1", 0.0, None),
            (" 0 1 1-0", 1.0, None),
            (" 1", 1.0, None),
            (" 3 [0]", 0.0, None),
            (" 0 1 | 35 | [1.0] |", 1.0, Some(35.0)),
            (" 0 1;35;0.5;", 0.5, Some(35.0)),
            (" 0 1;35;0,5", 0.5, Some(35.0)),
            (" 0 1;0,5", 0.5, None),
            (" 0 1\t-12,5\t1,0", 1.0, Some(-12.5)),
            (" 0 1,-35,0", 0.0, Some(-35.0)),
            (" 0 1\t35\t1-0", 1.0, Some(35.0)),
            (" 0 1 35 1.0", 1.0, Some(35.0)),
            (r#" - c9 "0-1";"#, 0.0, None),
            (" c0 Ash-Beech; c1 1/2-1/2;", 0.5, None),
            (r#" c1 "0.25"; c2 "1.000";"#, 1.0, None),
        ] {
            assert_eq!(label(rest), Ok((result, score)), "{rest}");
        }
    }

    #[test]
    fn text_that_looks_like_a_result_is_not_taken_for_one() {
        assert_eq!(label(r#" id "x 1-0; c9 1.0"; c0 "[1.0]"; c9 "0-1";"#), Ok((0.0, None)));
        assert_eq!(label(" 0 1 | 1.0 | 0.0"), Ok((0.0, Some(1.0))));
        assert_eq!(label(r#" id "1-0";"#), Err(LineError::NoResult));
        assert_eq!(label(" 0 1"), Err(LineError::NoResult));
        assert_eq!(label(" [11.0]"), Err(LineError::Result("11.0".into())));
        assert_eq!(label(r#" c1 "0.25"; c2 1;"#), Err(LineError::NoResult));
        assert_eq!(label(" [nan]"), Err(LineError::Result("nan".into())));
        assert_eq!(label(" | x | 1.0"), Err(LineError::Score("x".into())));
        assert_eq!(label(r#" c9 "1-0"#), Err(LineError::Unclosed('"')));
    }

    #[test]
    fn a_spreadsheets_quotes_are_no_part_of_the_fields() {
        let line = format!(r#""{BLACK_TO_MOVE} 0 1","35","0.5""#);
        assert!(starts_with_board(&line));
        assert_eq!(
            parse(&line).unwrap().1,
            Label { result: 0.5, score: Some(35.0), ..Label::default() }
        );
    }

    #[test]
    fn a_written_line_reads_back() {
        let position: Position = BLACK_TO_MOVE.parse().unwrap();
        let label = Label { result: 0.75, score: Some(40.0), game: Some("12"), is_ce: true };
        let mut line = String::new();
        write(&mut line, &position, &label);
        assert_eq!(parse(line.trim_end()), Ok((position, label)));
    }
}
