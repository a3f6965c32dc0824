//! A position of a suite, and what each move is worth in it.

use plylab_rules::{Epd, Game, Move, Position, San, UciMove};

use crate::error::printable;

pub(super) struct Problem {
    pub(super) id: String,
    /// Its id without the number at the end, if the id has both.
    pub(super) theme: Option<String>,
    pub(super) game: Game,
    pub(super) best: Vec<Move>,
    pub(super) avoid: Vec<Move>,
    points: Vec<(Move, u32)>,
}

impl Problem {
    pub(super) fn new(game: Game, epd: &Epd, line: u64) -> Result<Self, String> {
        let moves = |opcode| -> Result<Vec<_>, String> {
            words(epd, opcode).map(|word| read_move(opcode, word, game.position())).collect()
        };
        let (mut best, avoid, points) = (moves("bm")?, moves("am")?, points(epd, game.position())?);
        if best.is_empty() {
            let most = points.iter().map(|&(_, points)| points).max();
            best.extend(points.iter().filter(|it| Some(it.1) == most).map(|&(mv, _)| mv));
        }
        if best.is_empty() && avoid.is_empty() {
            return Err("the position has no `bm`, `am` or points to be judged by".into());
        }
        let id = epd.operands("id").map(|words| printable(&words.join(" ")));
        let theme = id.as_deref().and_then(theme);
        Ok(Self {
            id: id.unwrap_or_else(|| format!("line {line}")),
            theme,
            game,
            best,
            avoid,
            points,
        })
    }

    pub(super) fn is_solved_by(&self, mv: Move) -> bool {
        (self.best.is_empty() || self.best.contains(&mv)) && !self.avoid.contains(&mv)
    }

    /// The points of `mv` and of the best move, if the position gives any. A move that is listed
    /// twice, as one is in the Strategic Test Suite, gets the greater.
    pub(super) fn points_of(&self, mv: Move) -> Option<[u32; 2]> {
        let most = self.points.iter().map(|&(_, points)| points).max().filter(|&most| most > 0)?;
        let listed = self.points.iter().filter(|it| it.0 == mv).map(|it| it.1);
        Some([listed.max().unwrap_or(0), most])
    }

    pub(super) fn san(&self, mv: Move) -> String {
        San::with_suffix(self.game.position(), mv).to_string()
    }
}

/// An operation's operands, whether they are quoted together or have commas between them.
fn words<'a>(epd: &'a Epd, opcode: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let operands = epd.operands(opcode).unwrap_or_default().iter();
    let words = operands.flat_map(|text| text.split(|c: char| c == ',' || c.is_whitespace()));
    words.filter(|word| !word.is_empty())
}

/// A move in SAN or in UCI's notation, with or without marks such as `!`.
fn read_move(opcode: &str, word: &str, position: &Position) -> Result<Move, String> {
    let bare = word.trim_end_matches(['!', '?']).replace('0', "O");
    let mv = match bare.parse::<UciMove>() {
        Ok(uci) => uci.to_move(position).map_err(|cause| cause.to_string()),
        Err(_) => bare
            .parse()
            .and_then(|san: San| san.to_move(position))
            .map_err(|cause| cause.to_string()),
    };
    mv.map_err(|cause| format!("{opcode}: {cause}"))
}

/// The points in `c8` of the moves in `c9`, or else those of `c0 "f5=10, Be5+=2"`. These operations
/// are comments, so one of another form gives no points.
fn points(epd: &Epd, position: &Position) -> Result<Vec<(Move, u32)>, String> {
    let numbers: Option<Vec<u32>> = words(epd, "c8").map(|word| word.parse().ok()).collect();
    let (numbers, moves) = (numbers.unwrap_or_default(), words(epd, "c9").collect::<Vec<_>>());
    let (opcode, listed): (_, Vec<_>) = if numbers.is_empty() || moves.is_empty() {
        let listed = words(epd, "c0").map(|word| {
            let (mv, points) = word.rsplit_once('=')?;
            mv.contains(|c: char| c.is_ascii_digit() || c == '-')
                .then_some((mv, points.parse().ok()?))
        });
        ("c0", listed.collect::<Option<_>>().unwrap_or_default())
    } else if numbers.len() == moves.len() {
        ("c9", moves.into_iter().zip(numbers).collect())
    } else {
        return Err(format!(
            "c8 has {} numbers for the {} moves of c9",
            numbers.len(),
            moves.len()
        ));
    };
    listed
        .into_iter()
        .map(|(word, points)| Ok((read_move(opcode, word, position)?, points)))
        .collect()
}

fn theme(id: &str) -> Option<String> {
    let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
    let name = stem.trim_end_matches([' ', '.', '-', '_', '#']);
    (stem.len() < id.len() && !name.is_empty()).then(|| name.into())
}

#[cfg(test)]
mod tests {
    use plylab_rules::Variant;

    use super::*;

    const FEN: &str = "4k3/1P6/8/8/8/8/8/4K2R w K -";

    fn problem(operations: &str) -> Result<Problem, String> {
        let game = Game::new(format!("{FEN} 0 1").parse().unwrap(), Variant::Standard);
        Problem::new(game, &format!("{FEN} {operations}").parse().unwrap(), 7)
    }

    #[test]
    fn a_move_is_judged_alike_however_the_suite_writes_it() {
        for (operations, played, is_solved, points) in [
            ("bm O-O Rh8+;", "e1g1", true, None),
            ("bm 0-0!, h1h8;", "h1h8", true, None),
            ("bm b8=Q;", "b7b8r", false, None),
            ("am Rh8;", "h1h8", false, None),
            ("am Rh8;", "h1h7", true, None),
            ("am Rh8; bm Rh6;", "h1h7", false, None),
            (r#"bm Rh8; c0 "depth=12";"#, "h1h8", true, None),
            (r#"c0 "b8=Q+=10, O-O=3";"#, "b7b8q", true, Some([10, 10])),
            (r#"c0 "b8=Q+=10, O-O=3";"#, "e1g1", false, Some([3, 10])),
            (r#"c0 "Rh8=10, Rh7=3, Rh7=9";"#, "h1h7", false, Some([9, 10])),
            (r#"c0 "Rh8=10, Rh7=9, Rh7=3";"#, "h1h7", false, Some([9, 10])),
            (r#"bm Rh8; c8 "10 4"; c9 "h1h8 h1h7";"#, "h1h7", false, Some([4, 10])),
            (r#"bm Rh8; c8 "10 4"; c9 "h1h8 h1h7";"#, "h1h6", false, Some([0, 10])),
        ] {
            let problem = problem(operations).unwrap();
            let mv = played.parse::<UciMove>().unwrap().to_move(problem.game.position()).unwrap();
            let judged = (problem.is_solved_by(mv), problem.points_of(mv));
            assert_eq!(judged, (is_solved, points), "{operations} {played}");
        }
    }

    #[test]
    fn a_position_that_cannot_be_judged_is_refused() {
        for (operations, message) in [
            ("id \"a\";", "no `bm`, `am` or points"),
            ("bm Qh5;", "bm: "),
            (r#"c8 "10"; c9 "h1h8 h1h7";"#, "1 numbers for the 2 moves"),
        ] {
            let error = problem(operations).err().unwrap();
            assert!(error.contains(message), "{error}");
        }
    }
}
