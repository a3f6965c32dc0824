//! A finished game as PGN, and its last position as EPD.

use plylab_pgn::{GameResult, Writer};
use plylab_players::Limit;
use plylab_rules::{Fen, Game, Position};

use crate::{Conditions, Contest, End, Error, GameRecord};

/// How the games of one run are written.
#[doc(hidden)]
pub struct Scoresheet {
    event: String,
    site: String,
    /// By player.
    limits: Vec<Option<Limit>>,
    is_paired: bool,
    /// Only the moves and the tags that PGN requires.
    pub is_minimal: bool,
    /// With fastchess's words in `Termination`, and its `GameEndTime`.
    pub has_fastchess_tags: bool,
}

impl Scoresheet {
    pub(crate) fn new(
        conditions: &Conditions,
        limits: Vec<Option<Limit>>,
        is_paired: bool,
    ) -> Self {
        Self {
            event: conditions.event.as_deref().unwrap_or("plylab").to_owned(),
            site: conditions.site.as_deref().unwrap_or("?").to_owned(),
            limits,
            is_paired,
            is_minimal: false,
            has_fastchess_tags: false,
        }
    }

    /// As the contest's own `games.pgn` is written.
    pub fn of(contest: &Contest) -> Self {
        let limits = contest.players.iter().map(|spec| spec.limit().or(contest.conditions.limit));
        Self::new(&contest.conditions, limits.collect(), !contest.no_pairs)
    }

    /// The game between White and Black of these names, with the blank line after it.
    pub fn pgn(&self, record: &GameRecord, names: [&str; 2]) -> Result<String, Error> {
        Ok(self.write(record, &record.game()?, names))
    }

    /// The last position of a game, as a line.
    pub fn epd(record: &GameRecord) -> Result<String, Error> {
        Ok(epd_line(record.game()?.position()))
    }

    pub(crate) fn pair(&self, record: &GameRecord) -> Option<u64> {
        self.is_paired.then(|| record.number.div_ceil(2))
    }

    /// `game` is the record's, replayed.
    pub(crate) fn write(&self, record: &GameRecord, game: &Game, names: [&str; 2]) -> String {
        let book_plies = game.moves().len().saturating_sub(record.thoughts.len());
        let mut pgn = String::with_capacity(32 * game.moves().len() + 512);
        let (tags, result) = (
            self.tags(record, names, game.moves().len()),
            GameResult::from_winner(record.winner()),
        );
        let mut writer = Writer::new(&mut pgn, &tags, *game.start(), game.variant(), result);
        for (ply, &mv) in game.moves().iter().enumerate() {
            writer.play(mv);
            match ply.checked_sub(book_plies) {
                _ if self.is_minimal => {}
                Some(ply) => writer.comment(format_args!(
                    "{}{}",
                    record.thoughts[ply],
                    record.details.at(ply)
                )),
                None => writer.comment("book"),
            }
        }
        writer.finish();
        pgn
    }

    fn tags(
        &self,
        record: &GameRecord,
        [white, black]: [&str; 2],
        plies: usize,
    ) -> Vec<(&'static str, String)> {
        let round = match self.pair(record) {
            Some(pair) => format!("{pair}.{}", 2 - record.number % 2),
            None => record.number.to_string(),
        };
        let ended = i64::try_from(record.ended_at)
            .ok()
            .and_then(|seconds| chrono::DateTime::from_timestamp(seconds, 0));
        let date = ended.map(|time| time.date_naive().to_string().replace('-', "."));
        let mut tags = vec![
            ("Event", self.event.clone()),
            ("Site", self.site.clone()),
            ("Date", date.unwrap_or_else(|| "????.??.??".into())),
            ("Round", round),
            ("White", white.to_owned()),
            ("Black", black.to_owned()),
        ];
        if self.is_minimal {
            return tags;
        }
        if let Some(time) = ended.filter(|_| self.has_fastchess_tags) {
            tags.push(("GameEndTime", format!("{}T{} +0000", time.date_naive(), time.time())));
        }
        tags.extend([
            ("PlyCount", plies.to_string()),
            ("Termination", self.termination(record.end).to_owned()),
            ("TerminationDetails", record.reason.clone()),
        ]);
        let control = |player: usize| match self.limits.get(player).copied().flatten() {
            Some(Limit::Clock(control)) => control.to_string(),
            Some(Limit::MoveTime(time)) => format!("{}/move", time.as_secs_f64()),
            _ => "-".to_owned(),
        };
        match record.players.map(control) {
            [white, black] if white == black => tags.push(("TimeControl", white)),
            [white, black] => {
                tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)])
            }
        }
        tags
    }

    fn termination(&self, end: End) -> &'static str {
        match end {
            End::IllegalMove if self.has_fastchess_tags => "illegal move",
            End::NoAnswer if self.has_fastchess_tags => "abandoned",
            _ => end.termination(),
        }
    }
}

pub(crate) fn epd_line(position: &Position) -> String {
    let (clock, number) = (position.halfmove_clock(), position.fullmove_number());
    format!("{:#} hmvc {clock}; fmvn {number};\n", Fen::new(position))
}
