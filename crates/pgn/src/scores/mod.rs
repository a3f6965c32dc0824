//! The scores in a game's comments, all read in one unit and from White's side.

mod audit;
mod sides;
mod written;

use plylab_rules::{Color, Eval};
use serde::{Deserialize, Serialize};

pub use self::audit::{ScoreAudit, ScoreReading};
pub use self::sides::{ScoreCheck, SideEvidence};
pub(crate) use self::written::Written;
use self::written::{Form, Value};
use crate::Game;

/// It takes this many comments that could be prose, or this many whole numbers, to show a habit.
const HABIT: usize = 4;

/// Whose view a score gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's documentation would lengthen the flag's help")]
pub enum ScoreSide {
    White,
    Mover,
}

impl ScoreSide {
    pub(crate) fn for_white(self, eval: Eval, mover: Color) -> Eval {
        if self == Self::Mover { eval.relative(mover) } else { eval }
    }
}

/// What a score of 1 means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's documentation would lengthen the flag's help")]
pub enum ScoreUnit {
    Pawns,
    Centipawns,
}

/// What the user says of the scores in some files. The default takes them as their form has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[non_exhaustive]
pub struct ScoreRules {
    /// Whose view the files' scores give [default: as the program that wrote them has it].
    #[arg(long = "score-side", id = "score_side", value_name = "SIDE")]
    pub side: Option<ScoreSide>,
    /// The unit of the scores in PGN comments [default: as their form shows].
    #[arg(long = "score-unit", id = "score_unit", value_name = "UNIT")]
    pub unit: Option<ScoreUnit>,
}

impl ScoreRules {
    /// Whether the user has said nothing.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// The scores of one game.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// White's view of the score in the comments after each half-move, from half-move 0 on. It is
    /// empty if the game has none.
    pub evals: Vec<Option<Eval>>,
    /// Whether each is the mover's own, from the search that chose the move. Two engines' scores
    /// are on two scales. If not, one judge gave them all, each for the position after its move.
    pub are_own: bool,
    /// The unit that they were taken to be in, if that is a guess.
    pub guessed_unit: Option<ScoreUnit>,
    /// What they say of the side that they were read from. It is empty if the user named the side.
    #[doc(hidden)]
    pub evidence: SideEvidence,
}

impl Scores {
    /// Tells the user of a guess at the unit.
    #[doc(hidden)]
    pub fn doubt(&self, game: &Game) -> Option<String> {
        let unit = if self.guessed_unit? == ScoreUnit::Pawns { "pawns" } else { "centipawns" };
        Some(format!(
            "{}:{}: game {}: its scores have no decimal point, and are taken as {unit}; --score-unit says which they are",
            game.file, game.line, game.number
        ))
    }
}

impl Game {
    /// The scores in its comments. If it has `[%eval]`s, other scores are passed over.
    ///
    /// ```
    /// use plylab_pgn::{Reader, ScoreRules, Text, comment::Eval::Centipawns};
    ///
    /// let pgn = "1. e4 {30/10 90ms} e5 {-35/11 91ms} *";
    /// let (games, _) = Reader::from_text(Text::new("match.pgn", pgn.as_bytes())?).collect()?;
    /// let scores = games[0].scores(ScoreRules::default());
    /// assert_eq!(scores.evals, [None, Some(Centipawns(30)), Some(Centipawns(35))]);
    /// assert!(scores.are_own);
    /// # Ok::<(), plylab_pgn::Error>(())
    /// ```
    pub fn scores(&self, rules: ScoreRules) -> Scores {
        let written = self.written_scores();
        let Some(form) = written.iter().flatten().next().map(|first| first.form) else {
            return Scores::default();
        };
        let (unit, has_decimal_commas, is_guess) = match form.is_command() {
            true => unit_of_commands(&written),
            false => (ScoreUnit::Pawns, false, false),
        };
        let side = rules.side.unwrap_or(form.side());
        let movers = [!self.start.turn(), self.start.turn()].into_iter().cycle();
        let evals = written.iter().zip(movers).map(|(&written, mover)| {
            let written = written?;
            let own = if written.form == Form::CChessCli { ScoreUnit::Centipawns } else { unit };
            let eval = written.in_unit(rules.unit.unwrap_or(own), has_decimal_commas);
            Some(side.for_white(eval, mover))
        });
        let evals: Vec<_> = evals.collect();
        Scores {
            evidence: match rules.side {
                Some(_) => SideEvidence::default(),
                None => SideEvidence::of_game(&evals, side, form.is_command()),
            },
            evals,
            are_own: !form.is_command() || side == ScoreSide::Mover,
            guessed_unit: (is_guess && rules.unit.is_none()).then_some(unit),
        }
    }

    fn written_scores(&self) -> Vec<Option<Written>> {
        let all = |find: fn(&str) -> Option<Written>| -> Vec<_> {
            (0..=self.moves.len()).map(|ply| self.comments(ply).find_map(find)).collect()
        };
        let commands = all(Written::in_command);
        if commands.iter().any(Option::is_some) {
            return commands;
        }
        let mut written = all(Written::find);
        let doubtful = written.iter().flatten().filter(|it| it.could_be_prose).count();
        if doubtful < HABIT {
            written.iter_mut().for_each(|it| *it = it.filter(|it| !it.could_be_prose));
        }
        written
    }
}

/// The unit of a game's `[%eval]`s, whether their commas are decimal ones, and whether that is a guess.
fn unit_of_commands(written: &[Option<Written>]) -> (ScoreUnit, bool, bool) {
    let values = || written.iter().flatten().map(|written| written.value);
    let whole =
        values().filter(|value| matches!(value, Value::Whole(number) if *number != 0.0)).count();
    if values().any(|value| matches!(value, Value::Decimal(_))) {
        (ScoreUnit::Pawns, false, false)
    } else if values().any(|value| matches!(value, Value::WithComma { cannot_be_depth: true, .. }))
    {
        (ScoreUnit::Pawns, true, false)
    } else if values().any(|value| matches!(value, Value::WithComma { .. })) {
        (ScoreUnit::Centipawns, true, false)
    } else {
        (if whole >= HABIT { ScoreUnit::Centipawns } else { ScoreUnit::Pawns }, false, whole > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Reader, Text};

    /// A game with these comments, and its scores in centipawns.
    fn read(comments: &[&str], rules: ScoreRules) -> (Vec<i32>, Scores) {
        let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle().zip(comments);
        let pgn: String = moves.map(|(mv, comment)| format!("{mv} {{{comment}}} ")).collect();
        let text = Text::new("test", std::io::Cursor::new(format!("1. {pgn}*"))).unwrap();
        let scores = Reader::from_text(text).collect().unwrap().0[0].scores(rules);
        let centipawns = |eval: &Eval| if let Eval::Centipawns(score) = *eval { score } else { 0 };
        (scores.evals.iter().flatten().map(centipawns).collect(), scores)
    }

    #[test]
    fn the_whole_game_settles_the_unit() {
        for (comments, centipawns, guess) in [
            (&["[%eval 3,18]", "[%eval 2.9,18]"][..], &[300, 290][..], None),
            (&["[%eval 3,18]", "[%eval 29,18]"], &[3, 29], None),
            (&["[%eval 1,18]", "[%eval -0,35]"], &[118, -35], None),
            (&["[%eval 3]", "[%eval 0]"], &[300, 0], Some(ScoreUnit::Pawns)),
            (&["[%eval 30]"; 4], &[30; 4], Some(ScoreUnit::Centipawns)),
            (&["+0.30", "book", "30/10"], &[], None),
            (&["+0.30", "-0.20", "0.00", "+0.10"], &[30, 20, 0, -10], None),
            (&["+9.00/9 1s", "[%eval 0.5] +9.00/9 1s"], &[50], None),
        ] {
            let (read, scores) = read(comments, ScoreRules::default());
            assert_eq!((&read[..], scores.guessed_unit), (centipawns, guess), "{comments:?}");
        }
        let rules = ScoreRules { unit: Some(ScoreUnit::Pawns), side: Some(ScoreSide::Mover) };
        let (read, scores) = read(&["[%eval 3]"; 4], rules);
        assert_eq!((read, scores.guessed_unit), (vec![300, -300, 300, -300], None));
    }

    #[test]
    fn scores_that_change_sides_with_every_move_are_doubted_and_level_ones_are_not() {
        let doubt =
            |comments: &[&str]| read(comments, ScoreRules::default()).1.evidence.doubt("a.pgn");
        assert!(doubt(&["+3.00/9 1s"; 6]).unwrap().contains("--score-side white if"));
        assert!(
            doubt(&["[%eval 0.3]", "[%eval -0.3]"].repeat(6))
                .unwrap()
                .contains("--score-side mover if")
        );
        // Each engine likes its own position a little, and two beginners both miss a capture.
        assert_eq!(doubt(&["+0.30/9 1s"; 40]), None);
        assert_eq!(doubt(&["[%eval 3.0]", "[%eval -3.0]"].repeat(3)), None);
        assert_eq!(doubt(&["+3.00/9 1s", "-3.00/9 1s"].repeat(9)), None);
    }
}
