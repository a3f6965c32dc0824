//! A game of `lichess.org/api/games/user/NAME`, as NDJSON has it.

use std::fmt::Write;

use chrono::{DateTime, Datelike, Timelike};
use plylab_rules::{Color, Eval, Position};
use serde::Deserialize;

use crate::{GameResult, writer::write_tag};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Game {
    id: Option<String>,
    rated: Option<bool>,
    variant: Option<String>,
    speed: Option<String>,
    /// Milliseconds since 1970.
    created_at: Option<i64>,
    #[serde(default)]
    status: String,
    players: Players,
    winner: Option<String>,
    opening: Option<Opening>,
    initial_fen: Option<String>,
    clock: Option<Clock>,
    days_per_turn: Option<u32>,
    moves: Option<String>,
    /// Centiseconds left after each half-move.
    #[serde(default)]
    clocks: Vec<u64>,
    /// White's view after each half-move.
    #[serde(default)]
    analysis: Vec<Score>,
    /// It is there if the download asked for `pgnInJson`.
    pgn: Option<String>,
}

#[derive(Deserialize)]
struct Players {
    white: Player,
    black: Player,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Player {
    user: Option<User>,
    /// Of a game that was imported.
    name: Option<String>,
    ai_level: Option<u8>,
    rating: Option<u16>,
    rating_diff: Option<i16>,
}

#[derive(Deserialize)]
struct User {
    name: String,
    title: Option<String>,
}

#[derive(Deserialize)]
struct Opening {
    eco: String,
    name: String,
}

#[derive(Deserialize)]
struct Clock {
    initial: u32,
    increment: u32,
}

#[derive(Deserialize)]
struct Score {
    eval: Option<i32>,
    mate: Option<i32>,
}

impl Player {
    /// As Lichess's PGN has it, so that a game has one id in both forms.
    fn name(&self) -> String {
        let engine = self.ai_level.map(|level| format!("lichess AI level {level}"));
        let name = self.user.as_ref().map(|user| &user.name).or(self.name.as_ref());
        engine.or(name.cloned()).unwrap_or_else(|| "Anonymous".into())
    }
}

impl Game {
    pub(super) fn into_pgn(self) -> Result<String, String> {
        let rated = self.rated.map(|rated| rated.to_string());
        let more = [("TimeClass", self.speed.as_deref()), ("Rated", rated.as_deref())];
        if let Some(pgn) = &self.pgn {
            return Ok(super::with_tags(pgn, &more));
        }
        let moves = self.moves.as_ref().ok_or("its JSON has no `moves`; download it with them")?;
        let mut pgn = String::new();
        for (name, value) in self.tags() {
            value.into_iter().for_each(|value| write_tag(&mut pgn, name, &value));
        }
        pgn.push('\n');
        self.write_moves(moves, &mut pgn);
        Ok(super::with_tags(&(pgn + self.result().as_str()), &more))
    }

    fn result(&self) -> GameResult {
        match (self.winner.as_deref(), &*self.status) {
            (Some("white"), _) => GameResult::WhiteWins,
            (Some("black"), _) => GameResult::BlackWins,
            (_, "draw" | "stalemate" | "outoftime" | "timeout" | "insufficientMaterialClaim") => {
                GameResult::Draw
            }
            _ => GameResult::Unknown,
        }
    }

    fn tags(&self) -> Vec<(&'static str, Option<String>)> {
        let Players { white, black } = &self.players;
        let start = self.created_at.and_then(DateTime::from_timestamp_millis);
        let date = start.map(|it| format!("{:04}.{:02}.{:02}", it.year(), it.month(), it.day()));
        let time =
            start.map(|it| format!("{:02}:{:02}:{:02}", it.hour(), it.minute(), it.second()));
        let kind = if self.rated == Some(true) { "Rated" } else { "Casual" };
        let clock = self.clock.as_ref().map(|it| format!("{}+{}", it.initial, it.increment));
        let days = self.days_per_turn.map(|days| format!("1/{}", 86_400 * u64::from(days)));
        let termination = match &*self.status {
            "created" | "started" => "Unterminated",
            "aborted" | "noStart" | "timeout" => "Abandoned",
            "outoftime" => "Time forfeit",
            "cheat" => "Rules infraction",
            "unknownFinish" | "" => "Unknown",
            _ => "Normal",
        };
        let title = |player: &Player| player.user.as_ref()?.title.clone();
        let rating = |player: &Player| player.rating.map(|rating| rating.to_string());
        let change = |player: &Player| player.rating_diff.map(|change| format!("{change:+}"));
        let kind_of_player = |player: &Player| player.ai_level.map(|_| "program".into());
        vec![
            ("Event", self.speed.as_ref().map(|speed| format!("{kind} {speed} game"))),
            ("Site", self.id.as_ref().map(|id| format!("https://lichess.org/{id}"))),
            ("Date", date),
            ("White", Some(white.name())),
            ("Black", Some(black.name())),
            ("Result", Some(self.result().to_string())),
            ("UTCTime", time),
            ("WhiteElo", rating(white)),
            ("BlackElo", rating(black)),
            ("WhiteRatingDiff", change(white)),
            ("BlackRatingDiff", change(black)),
            ("WhiteTitle", title(white)),
            ("BlackTitle", title(black)),
            ("WhiteType", kind_of_player(white)),
            ("BlackType", kind_of_player(black)),
            ("Variant", self.variant.clone().filter(|variant| variant != "standard")),
            ("TimeControl", clock.or(days)),
            ("ECO", self.opening.as_ref().map(|opening| opening.eco.clone())),
            ("Opening", self.opening.as_ref().map(|opening| opening.name.clone())),
            ("Termination", Some(termination.into())),
            ("SetUp", self.initial_fen.as_ref().map(|_| "1".into())),
            ("FEN", self.initial_fen.clone()),
        ]
    }

    fn write_moves(&self, moves: &str, pgn: &mut String) {
        let start: Option<Position> = self.initial_fen.as_ref().and_then(|fen| fen.parse().ok());
        let start = start.unwrap_or_default();
        let first = 2 * usize::from(start.fullmove_number()) + start.turn().index();
        let mut needs_number = true;
        for (ply, san) in moves.split_whitespace().enumerate() {
            let (number, mover) = ((first + ply) / 2, Color::ALL[(first + ply) % 2]);
            if needs_number || mover == Color::White {
                _ = write!(pgn, "{number}{} ", mover.pick(".", "..."));
            }
            let eval = self
                .analysis
                .get(ply)
                .and_then(|score| score.eval.map(Eval::Centipawns).or(score.mate.map(Eval::Mate)));
            let clock = self.clocks.get(ply).map(|&left| {
                let (hours, minutes, rest) = (left / 360_000, left / 6000 % 60, left % 6000);
                format!("[%clk {hours}:{minutes:02}:{:02}.{:02}]", rest / 100, rest % 100)
            });
            let notes: Vec<_> =
                eval.map(|eval| format!("[%eval {eval}]")).into_iter().chain(clock).collect();
            needs_number = !notes.is_empty();
            pgn.extend([san, " "]);
            if needs_number {
                _ = write!(pgn, "{{{}}} ", notes.join(" "));
            }
        }
    }
}
