//! The CSV format of Lichess's puzzle database, also as a spreadsheet saves it again.

use std::io::{BufRead, Read as _};
use std::path::Path;

use plylab_analysis::PUZZLE_HEADER as HEADER;
use plylab_pgn::Text;
use plylab_rules::{Move, Position, UciMove, Variant};
use serde::{Deserialize, Serialize};

use crate::Error;

const ID: usize = 0;
const FEN: usize = 1;
const MOVES: usize = 2;
const RATING: usize = 3;
const DEVIATION: usize = 4;
const THEMES: usize = 7;

/// What Lichess and `plylab analyse` give a puzzle that nobody has tried.
const UNRATED: (u32, u32) = (1500, 500);
const MAX_PLIES: usize = 64;
const MAX_LINE_BYTES: u64 = 4096;
/// A file is given up if this many rows are bad before one is good.
const MAX_BAD_ROWS_AT_START: usize = 100;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// A position, the opponent's move in it, and the solution.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Its name.
    pub id: String,
    /// The position before the opponent's move.
    pub position: Position,
    /// The opponent's move and then the solution: two legal moves or more.
    pub moves: Vec<Move>,
    /// How hard it is.
    pub rating: u32,
    /// How uncertain the rating is.
    pub deviation: u32,
    /// Lichess's names, with spaces between.
    pub themes: String,
}

/// A puzzle before it is checked against the rules. Journals hold these.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(crate) id: String,
    pub(crate) fen: String,
    pub(crate) moves: String,
    pub(crate) themes: String,
}

impl Row {
    pub(crate) fn puzzle(&self) -> Result<Puzzle, String> {
        let position: Position = self.fen.parse().map_err(|cause| format!("{cause}"))?;
        let (mut reached, mut moves) = (position, Vec::new());
        for text in self.moves.split_whitespace().take(MAX_PLIES + 1) {
            let mv = text.parse::<UciMove>().and_then(|mv| mv.to_move(&reached));
            moves.push(mv.inspect(|&mv| reached.play(mv)).map_err(|cause| cause.to_string())?);
        }
        if self.id.is_empty() {
            return Err("it has no PuzzleId".into());
        }
        if !(2..=MAX_PLIES).contains(&moves.len()) {
            return Err(format!("it needs from 2 to {MAX_PLIES} moves, the opponent's first"));
        }
        let (id, themes, (rating, deviation)) = (self.id.clone(), self.themes.clone(), UNRATED);
        Ok(Puzzle { id, position, moves, rating, deviation, themes })
    }
}

impl Puzzle {
    /// The position that the solver sees.
    pub fn start(&self) -> Position {
        self.position.after(self.moves[0])
    }

    /// The solver's moves, with the replies between them.
    pub fn solution(&self) -> &[Move] {
        &self.moves[1..]
    }

    /// Whether it has the theme of this name.
    pub fn has_theme(&self, tag: &str) -> bool {
        self.themes.split_whitespace().any(|theme| theme == tag)
    }

    /// Whether its rating is a mere placeholder.
    pub fn is_unrated(&self) -> bool {
        (self.rating, self.deviation) == UNRATED
    }
}

pub(crate) fn uci_line(moves: &[Move]) -> String {
    moves.iter().map(|mv| mv.to_uci(Variant::Standard).to_string()).collect::<Vec<_>>().join(" ")
}

/// What a file held.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Read {
    /// The puzzles, in the file's order.
    pub puzzles: Vec<Puzzle>,
    /// The rows that were left out, each with its file, line and cause.
    pub skipped: Vec<String>,
    /// Whether reading ended at the limit, with rows left.
    pub is_cut_short: bool,
}

/// [`read`], of a plain or packed file.
pub fn read_file(path: &Path, most: usize) -> Result<Read, Error> {
    read(Text::open(path)?, most)
}

/// Reads until it has `most` puzzles or as many bad rows. A header may put the columns in any
/// order, or leave out all but the first three. A file with rows but no puzzle is an error.
pub fn read(mut text: Text, most: usize) -> Result<Read, Error> {
    let (name, mut read, mut line) = (text.name().to_owned(), Read::default(), String::new());
    let mut columns: [Option<usize>; HEADER.len()] = std::array::from_fn(Some);
    for number in 1.. {
        line.clear();
        let fault = |cause: &dyn std::fmt::Display| format!("{name}:{number}: {cause}");
        match (&mut text).take(MAX_LINE_BYTES).read_line(&mut line) {
            Ok(0) => break,
            Ok(bytes) if bytes as u64 == MAX_LINE_BYTES => {
                return Err(Error::NoPuzzles(fault(&format!(
                    "the line is over {MAX_LINE_BYTES} bytes long"
                ))));
            }
            Ok(_) => {}
            Err(cause) => return Err(Error::NoPuzzles(fault(&cause))),
        }
        let fields = split(&line);
        let place = |title: &str| {
            fields
                .iter()
                .position(|field| field.replace([' ', '_'], "").eq_ignore_ascii_case(title))
        };
        if fields.iter().all(String::is_empty) {
            continue;
        } else if fields.iter().any(|field| field.eq_ignore_ascii_case(HEADER[FEN])) {
            columns = HEADER.map(place);
        } else if read.puzzles.len() == most || read.skipped.len() == most {
            read.is_cut_short = true;
            break;
        } else {
            match parse(
                columns
                    .map(|column| column.and_then(|it| fields.get(it)).map_or("", String::as_str)),
            ) {
                Ok(puzzle) => read.puzzles.push(puzzle),
                Err(cause) => read.skipped.push(fault(&cause)),
            }
        }
        if read.puzzles.is_empty() && read.skipped.len() == MAX_BAD_ROWS_AT_START {
            break;
        }
    }
    match read.skipped.first() {
        Some(first) if read.puzzles.is_empty() => {
            Err(Error::NoPuzzles(format!("{first}; no row is a puzzle in Lichess's CSV format")))
        }
        _ => Ok(read),
    }
}

/// The fields of one line. No field of a puzzle spans two.
fn split(line: &str) -> Vec<String> {
    let is_commonest = |&delimiter: &char| line.matches(delimiter).count();
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(is_commonest).unwrap_or(',');
    if !line.contains('"') {
        return line.split(delimiter).map(|field| field.trim().to_owned()).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter as u8)
        .from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|field| field.trim().to_owned()).collect()
}

fn parse(fields: [&str; HEADER.len()]) -> Result<Puzzle, String> {
    let [id, fen, moves, themes] = [ID, FEN, MOVES, THEMES].map(|column| fields[column].to_owned());
    let mut puzzle = Row { id, fen, moves, themes }.puzzle()?;
    let number = |column: usize| {
        let text = fields[column];
        let whole = text.parse::<f64>().ok().filter(|&it| f64::from(it as u32) == it);
        let fault = || format!("{} `{text}` is not a whole number", HEADER[column]);
        let number = whole.map(|it| it as u32).ok_or_else(fault);
        (!text.is_empty()).then_some(number).transpose()
    };
    if let Some(rating) = number(RATING)? {
        (puzzle.rating, puzzle.deviation) = (rating, number(DEVIATION)?.unwrap_or(0));
    }
    Ok(puzzle)
}

/// The text of a file of these puzzles, with its header.
pub fn write<'a>(puzzles: impl IntoIterator<Item = &'a Puzzle>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = puzzles.into_iter().map(|puzzle| {
        let [fen, moves] = [puzzle.position.to_string(), uci_line(&puzzle.moves)];
        let [rating, deviation] =
            [puzzle.rating, puzzle.deviation].map(|number| number.to_string());
        [&*puzzle.id, &fen, &moves, &rating, &deviation, "0", "0", &puzzle.themes, "", ""]
            .map(String::from)
    });
    for row in [HEADER.map(String::from)].into_iter().chain(rows) {
        writer.write_record(row).expect("memory can be written");
    }
    writer.into_inner().expect("memory can be written")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEN: &str = "7k/5ppp/8/8/8/8/8/R5K1 b - - 0 1";

    fn read_text(text: impl Into<Vec<u8>>) -> Result<Read, Error> {
        read(Text::new("mine.csv", std::io::Cursor::new(text.into())).unwrap(), 2)
    }

    #[test]
    fn a_file_reads_the_same_after_a_spreadsheet_or_this_crate_has_saved_it() {
        let plain =
            read_text(format!("a,{FEN},h8g8 a1a8,600,80,90,100,mate short,,")).unwrap().puzzles;
        assert_eq!((plain[0].rating, plain[0].solution().len()), (600, 1));
        let saved = format!(
            "\u{feff}Rating;Puzzle Id;fen;Moves;Themes;RatingDeviation\r\n;;;\r\n600.0;\"a\";{FEN};h8g8 a1a8;mate short;8.0E+01\r\n"
        );
        assert_eq!(read_text(saved).unwrap().puzzles, plain);
        assert_eq!(read_text(write(&plain)).unwrap().puzzles, plain);
    }

    #[test]
    fn bad_rows_are_named_and_the_limit_is_reported() {
        let good = format!("a,{FEN},h8g8 a1a8\n");
        let read = read_text(format!("{good}b,{FEN},h8g8 a1b8\n{good}{good}")).unwrap();
        assert!(read.puzzles[0].is_unrated() && read.is_cut_short);
        assert!(read.skipped[0].starts_with("mine.csv:2: ") && read.skipped[0].contains("a1b8"));
        assert!(read_text("1. e4 e5").unwrap_err().to_string().starts_with("mine.csv:1: "));
    }
}
