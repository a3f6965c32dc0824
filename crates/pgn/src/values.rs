//! The values of well-known tags: results, dates and time controls.

use std::fmt;
use std::str::FromStr;

use plylab_rules::Color;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::words;

/// Text that is not a value of the kind asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{text}` is not {expected}")]
pub struct ValueError {
    text: String,
    expected: &'static str,
}

impl ValueError {
    fn new(text: &str, expected: &'static str) -> Self {
        Self { text: text.to_owned(), expected }
    }
}

/// How a game ended, as PGN records it.
///
/// ```
/// use plylab_pgn::GameResult;
/// use plylab_rules::Color;
///
/// assert_eq!("1/2-1/2".parse::<GameResult>()?.points(Color::White), Some(0.5));
/// assert_eq!(GameResult::from_winner(Some(Color::Black)).to_string(), "0-1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GameResult {
    /// `1-0`
    #[serde(rename = "1-0")]
    WhiteWins,
    /// `0-1`
    #[serde(rename = "0-1")]
    BlackWins,
    /// `1/2-1/2`
    #[serde(rename = "1/2-1/2")]
    Draw,
    /// `*`: unfinished, or not known.
    #[default]
    #[serde(rename = "*")]
    Unknown,
}

impl GameResult {
    /// The result of a finished game: a win for `winner`, or a draw if there is none.
    pub fn from_winner(winner: Option<Color>) -> Self {
        match winner {
            Some(Color::White) => Self::WhiteWins,
            Some(Color::Black) => Self::BlackWins,
            None => Self::Draw,
        }
    }

    /// The points that `color` got: 1, ½ or 0.
    pub fn points(self, color: Color) -> Option<f64> {
        match self {
            Self::Unknown => None,
            Self::Draw => Some(0.5),
            won => Some(f64::from(won == Self::from_winner(Some(color)))),
        }
    }

    /// The standard spelling.
    #[inline]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for GameResult {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let standard = [Self::WhiteWins, Self::BlackWins, Self::Draw];
        if let Some(result) = standard.into_iter().find(|result| result.as_str() == text) {
            return Ok(result);
        }
        match words::split_result(text.trim()) {
            Some((result, "")) => Ok(result),
            _ if text.trim().eq_ignore_ascii_case("draw") => Ok(Self::Draw),
            _ => Err(ValueError::new(text, "a result: 1-0, 0-1, 1/2-1/2 or *")),
        }
    }
}

/// A date of which the day, or the day and the month, may be unknown.
///
/// ```
/// use plylab_pgn::Date;
///
/// assert_eq!("2024-3-7".parse::<Date>()?.to_string(), "2024.03.07");
/// assert_eq!("25/12/2024".parse::<Date>()?.to_string(), "2024.12.25");
/// // The first of February, or the second of January: only the year is certain.
/// assert_eq!("01/02/2024".parse::<Date>()?.to_string(), "2024.??.??");
/// # Ok::<(), plylab_pgn::ValueError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    /// All four digits.
    pub year: u16,
    /// From 1.
    pub month: Option<u8>,
    /// From 1.
    pub day: Option<u8>,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

impl Date {
    /// The first day that this date could mean, in a form that sorts.
    pub(crate) fn earliest(self) -> (u16, u8, u8) {
        (self.year, self.month.unwrap_or(1), self.day.unwrap_or(1))
    }

    /// The last day that this date could mean.
    pub(crate) fn latest(self) -> (u16, u8, u8) {
        let month = self.month.unwrap_or(12);
        (self.year, month, self.day.unwrap_or(days_in_month(self.year, month)))
    }

    /// The date, and whether its day and month were left out because they could be either way round.
    pub(crate) fn read(text: &str) -> Option<(Self, bool)> {
        // Nearly every date is in the standard's form.
        if let [
            b'1' | b'2',
            _,
            _,
            _,
            b'.',
            b'0' | b'1',
            b'0'..=b'9',
            b'.',
            b'0'..=b'3',
            b'0'..=b'9',
        ] = text.as_bytes()
        {
            return Some((Self::new(&text[..4], &text[5..7], &text[8..])?, false));
        }
        let parts: Vec<&str> = text
            .split(['.', '-', '–', '/', ' ', ',', 'T'])
            .filter(|part| !part.is_empty())
            .take(3)
            .collect();
        let is_year =
            |part: &str| part.len() == 4 && part.parse::<u16>().is_ok_and(|year| year > 0);
        let (year, month, day) = match parts[..] {
            [digits, ..] if digits.len() == 8 && digits.is_ascii() => {
                (&digits[..4], &digits[4..6], &digits[6..])
            }
            [year] => (year, "?", "?"),
            [year, month] | [month, year] if is_year(year) => (year, month, "?"),
            [year, month, day] if is_year(year) => (year, month, day),
            [first, second, year] if is_year(year) => {
                // Dots are the European way, which has the day first.
                let day_first = Self::new(year, second, first);
                let month_first = Self::new(year, first, second)
                    .filter(|_| !text.contains('.') || day_first.is_none());
                return match (day_first, month_first) {
                    (Some(one), Some(other)) if one != other => {
                        Some((Self::new(year, "?", "?")?, true))
                    }
                    _ => Some((day_first.or(month_first)?, false)),
                };
            }
            _ => return None,
        };
        Some((Self::new(year, month, day).filter(|_| is_year(year))?, false))
    }

    fn new(year: &str, month: &str, day: &str) -> Option<Self> {
        let is_unknown = |part: &str| part.bytes().all(|byte| byte == b'?' || byte == b'0');
        let year = year.parse().ok()?;
        if is_unknown(month) {
            return Some(Self { year, month: None, day: None });
        }
        let named = || {
            let name = month.to_ascii_lowercase();
            (1..).zip(MONTHS).find(|(_, full)| name.len() >= 3 && full.starts_with(&name))
        };
        let month = month.parse().ok().or_else(|| Some(named()?.0)).filter(|month| *month <= 12)?;
        let day = if is_unknown(day) {
            None
        } else {
            Some(day.parse().ok().filter(|day| *day <= days_in_month(year, month))?)
        };
        Some(Self { year, month: Some(month), day })
    }
}

fn days_in_month(year: u16, month: u8) -> u8 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u8::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl FromStr for Date {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let date = Self::read(text).map(|(date, _)| date);
        date.ok_or_else(|| ValueError::new(text, "a date such as 2024, 2024-03 or 2024-03-07"))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        [self.month, self.day].into_iter().try_for_each(|part| match part {
            Some(number) => write!(f, ".{number:02}"),
            None => f.write_str(".??"),
        })
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// The first period of a `TimeControl` tag, such as `600+5` or `40/7200:3600`.
///
/// ```
/// use plylab_pgn::{Reader, Text, TimeClass};
///
/// let pgn = "[TimeControl \"600+5\"]\n\n1. e4 *";
/// let (games, _) = Reader::from_text(Text::new("club.pgn", pgn.as_bytes())?).collect()?;
/// let control = games[0].time_control().unwrap();
/// assert_eq!((control.base, control.increment, control.class()), (600.0, 5.0, TimeClass::Rapid));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TimeControl {
    /// Seconds on the clock at the start.
    pub base: f64,
    /// Seconds added after each move.
    pub increment: f64,
}

impl TimeControl {
    pub(crate) fn read(text: &str) -> Option<Self> {
        let period = text.split(':').next()?.rsplit('/').next()?;
        let (base, increment) = period.split_once('+').unwrap_or((period, "0"));
        let seconds =
            |text: &str| text.trim().parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0);
        Some(Self { base: seconds(base)?, increment: seconds(increment)? })
    }

    /// The class by Lichess's limits, which go by the time for forty moves.
    pub fn class(self) -> TimeClass {
        match self.base + 40.0 * self.increment {
            ..180.0 => TimeClass::Bullet,
            ..480.0 => TimeClass::Blitz,
            ..1500.0 => TimeClass::Rapid,
            ..86_400.0 => TimeClass::Classical,
            _ => TimeClass::Daily,
        }
    }

    /// chess.com has blitz up to ten minutes, and nothing between rapid and daily.
    pub(crate) fn chess_com_class(self) -> TimeClass {
        match self.class() {
            TimeClass::Rapid if self.base + 40.0 * self.increment < 600.0 => TimeClass::Blitz,
            TimeClass::Classical => TimeClass::Rapid,
            class => class,
        }
    }
}

/// How fast a game was played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeClass {
    /// Under 3 minutes for forty moves.
    Bullet,
    /// Under 8 minutes.
    Blitz,
    /// Under 25 minutes.
    Rapid,
    /// Longer, at one sitting.
    Classical,
    /// Correspondence.
    Daily,
}

impl TimeClass {
    /// The name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Bullet => "bullet",
            Self::Blitz => "blitz",
            Self::Rapid => "rapid",
            Self::Classical => "classical",
            Self::Daily => "daily",
        }
    }
}

impl FromStr for TimeClass {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "bullet" | "ultrabullet" => Ok(Self::Bullet),
            "blitz" => Ok(Self::Blitz),
            "rapid" => Ok(Self::Rapid),
            "classical" => Ok(Self::Classical),
            "daily" | "correspondence" => Ok(Self::Daily),
            _ => {
                Err(ValueError::new(text, "a time class: bullet, blitz, rapid, classical or daily"))
            }
        }
    }
}
