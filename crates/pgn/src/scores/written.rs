//! The score in one comment, in each program's form.

use plylab_rules::Eval;

use super::{ScoreSide, ScoreUnit};
use crate::{comment::find_command, words::is_space};

/// Beyond the scores that engines give to tablebase wins.
const MAX_PAWNS: f64 = 10_000.0;
/// ChessBase writes a mate as this many centipawns, less the half-moves to it.
const CHESSBASE_MATE: f64 = 32_767.0;
const MAX_MATE_PLIES: f64 = 767.0;

/// Whose way of writing a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `[%eval 0.30]`, `[%eval 0.30,18]` or `[%eval #-3]`.
    Lichess,
    /// `[%eval 30,17]`: centipawns and depth.
    ChessBase,
    /// `[%eval 0.30/12]`.
    PyChess,
    /// `+0.92/22 5.7s` or `-M8/30 0.1s`, as fastchess writes it too.
    Cutechess,
    /// `(e5 Nf3) -0.35/10 2`.
    Arena,
    /// `+0.30 14/25 120 300000`, or the score alone.
    OpenBench,
    /// `30/10 90ms`, in centipawns, or without the time.
    CChessCli,
    /// `d=20, wv=0.30,` or `wv=#1`.
    Tcec,
}

impl Form {
    /// Whether it is an `[%eval]`: one judge's opinion of the position after the move. The others
    /// are the mover's own, from the search that chose the move.
    pub(crate) fn is_command(self) -> bool {
        matches!(self, Self::Lichess | Self::ChessBase | Self::PyChess)
    }

    /// The side that the program gives its scores from.
    pub(crate) fn side(self) -> ScoreSide {
        if self.is_command() || self == Self::Tcec { ScoreSide::White } else { ScoreSide::Mover }
    }
}

/// A score, before its unit and its side are settled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Written {
    pub(crate) form: Form,
    pub(crate) value: Value,
    /// One such comment proves nothing: `30/10` may be a date.
    pub(crate) could_be_prose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    /// In moves.
    Mate(i32),
    /// It has a decimal point.
    Decimal(f64),
    Whole(f64),
    /// `30,17`: a whole number and a depth, unless the comma is a decimal one.
    WithComma {
        whole: f64,
        as_decimal: f64,
        cannot_be_depth: bool,
    },
}

impl Written {
    pub(crate) fn find(comment: &str) -> Option<Self> {
        Self::in_command(comment)
            .or_else(|| Self::of_runner(comment))
            .or_else(|| Self::of_tcec(comment))
    }

    fn new(form: Form, value: Value) -> Self {
        Self { form, value, could_be_prose: false }
    }

    pub(crate) fn in_command(comment: &str) -> Option<Self> {
        let operands = find_command(comment, "eval")?.1;
        let (score, rest) =
            operands.split_at(operands.find([',', '/', ' ', '\n']).unwrap_or(operands.len()));
        let value = value(score, 1)?;
        Some(match (value, rest.strip_prefix(',').map(str::trim)) {
            (Value::Whole(whole), Some(depth)) => {
                let as_decimal = format!("{score}.{depth}").parse().unwrap_or(whole);
                let cannot_be_depth = score == "-0" || (depth.len() == 2 && depth.starts_with('0'));
                Self::new(Form::ChessBase, Value::WithComma { whole, as_decimal, cannot_be_depth })
            }
            _ if rest.starts_with('/') => Self::new(Form::PyChess, value),
            _ => Self::new(Form::Lichess, value),
        })
    }

    fn of_runner(comment: &str) -> Option<Self> {
        let after_line = comment.strip_prefix('(').and_then(|rest| Some(rest.split_once(')')?.1));
        let mut words = after_line.unwrap_or(comment).split(is_space).filter(|w| !w.is_empty());
        let (first, second) = (words.next()?, words.next());
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let Some((score, _)) = first.split_once('/').filter(|(_, depth)| is_number(depth)) else {
            let depths = |word: &str| {
                word.split_once('/').is_some_and(|(a, b)| is_number(a) && is_number(b))
            };
            let is_score = first.starts_with(['+', '-']) || first == "0.00";
            let value = value(first, 2).filter(|value| !matches!(value, Value::Whole(_)))?;
            let written = Self { form: Form::OpenBench, value, could_be_prose: second.is_none() };
            return second.map_or(is_score, depths).then_some(written);
        };
        let has_milliseconds =
            second.and_then(|word| word.strip_suffix("ms")).is_some_and(is_number);
        let value = value(score, if has_milliseconds { 1 } else { 2 })?;
        match value {
            Value::Whole(_) if !has_milliseconds => second.is_none().then_some(Self {
                form: Form::CChessCli,
                value,
                could_be_prose: true,
            }),
            Value::Whole(_) | Value::Mate(_) if has_milliseconds => {
                Some(Self::new(Form::CChessCli, value))
            }
            _ if after_line.is_some() => Some(Self::new(Form::Arena, value)),
            _ => Some(Self::new(Form::Cutechess, value)),
        }
    }

    fn of_tcec(comment: &str) -> Option<Self> {
        let score = comment.split(',').find_map(|field| field.trim().strip_prefix("wv="))?;
        Some(Self::new(Form::Tcec, value(score, 2)?))
    }

    /// In the unit of its form, and from the side that it is written from.
    pub(crate) fn eval(self) -> Eval {
        let has_centipawns = match self.value {
            Value::WithComma { cannot_be_depth, .. } => !cannot_be_depth,
            _ => self.form == Form::CChessCli,
        };
        self.in_unit(if has_centipawns { ScoreUnit::Centipawns } else { ScoreUnit::Pawns }, true)
    }

    /// The same in this unit. In pawns, a comma is a decimal one if `has_decimal_commas`.
    pub(crate) fn in_unit(self, unit: ScoreUnit, has_decimal_commas: bool) -> Eval {
        let pawns = |pawns: f64| 100.0 * pawns.clamp(-MAX_PAWNS, MAX_PAWNS);
        let centipawns = match (self.value, unit) {
            (Value::Mate(moves), _) => return Eval::Mate(moves),
            (Value::WithComma { whole, .. }, ScoreUnit::Centipawns)
                if (0.0..=MAX_MATE_PLIES).contains(&(CHESSBASE_MATE - whole.abs())) =>
            {
                let moves = ((CHESSBASE_MATE - whole.abs()) / 2.0).ceil().max(1.0);
                return Eval::Mate(moves.copysign(whole) as i32);
            }
            (Value::WithComma { as_decimal, .. }, ScoreUnit::Pawns) if has_decimal_commas => {
                pawns(as_decimal)
            }
            (
                Value::Decimal(number)
                | Value::Whole(number)
                | Value::WithComma { whole: number, .. },
                _,
            ) => {
                if unit == ScoreUnit::Pawns {
                    pawns(number)
                } else {
                    number
                }
            }
        };
        Eval::Centipawns(centipawns.round() as i32)
    }
}

/// A number, `#` and the moves to mate, or `M` and the distance in `units_per_move`. A distance of 0
/// does not say who is mated.
fn value(text: &str, units_per_move: u16) -> Option<Value> {
    let Some((sign, distance)) = text.split_once(['#', 'M']) else {
        let is_decimal = text.contains('.');
        let most = if is_decimal { MAX_PAWNS } else { 100.0 * MAX_PAWNS };
        let number = text.parse().ok().filter(|number: &f64| number.abs() <= most)?;
        return Some(if is_decimal { Value::Decimal(number) } else { Value::Whole(number) });
    };
    let sign = match sign {
        "" | "+" => 1,
        "-" => -1,
        _ => return None,
    };
    let distance: i16 = distance.parse().ok().filter(|&distance| distance != 0)?;
    let moves =
        distance.unsigned_abs().div_ceil(if text.contains('#') { 1 } else { units_per_move });
    Some(Value::Mate(sign * i32::from(distance.signum()) * i32::from(moves)))
}

#[cfg(test)]
mod tests {
    use plylab_rules::Eval::{Centipawns, Mate};

    use super::*;

    #[test]
    fn each_programs_form_is_known_by_name() {
        for (comment, form, eval) in [
            ("[%eval 0.30]", Form::Lichess, Centipawns(30)),
            ("[%eval 0.30,18]", Form::Lichess, Centipawns(30)),
            ("[%eval #-3]", Form::Lichess, Mate(-3)),
            ("(e4) [%eval -30,17] [%emt 0:00:10]", Form::ChessBase, Centipawns(-30)),
            ("[%eval -32762,9]", Form::ChessBase, Mate(-3)),
            ("[%eval 0.30/12]", Form::PyChess, Centipawns(30)),
            ("+0.92/22 5.7s", Form::Cutechess, Centipawns(92)),
            ("-M8/30 0.1s, adjudication", Form::Cutechess, Mate(-4)),
            ("(e5 Nf3) -0.35/10 2", Form::Arena, Centipawns(-35)),
            ("+0.30 14/25 120 300000", Form::OpenBench, Centipawns(30)),
            ("+M5 14/25 120 300000", Form::OpenBench, Mate(3)),
            ("-1.25", Form::OpenBench, Centipawns(-125)),
            ("-35/11 91ms", Form::CChessCli, Centipawns(-35)),
            ("M3/11 91ms", Form::CChessCli, Mate(3)),
            ("d=20, n=5000, wv=#1,", Form::Tcec, Mate(1)),
            ("d=20, wv=-M8, tl=9", Form::Tcec, Mate(-4)),
        ] {
            let written = Written::find(comment).unwrap_or_else(|| panic!("{comment}"));
            assert_eq!((written.form, written.eval()), (form, eval), "{comment}");
        }
        for prose in
            ["1/2 was fair", "+1.5 says the engine", "1.5", "-", "(see above)", "M", "[%eval nan]"]
        {
            assert_eq!(Written::find(prose), None, "{prose}");
        }
    }
}
