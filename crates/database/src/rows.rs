//! The columns of `games.parquet` that need no engine. `docs/database.md` describes each.

use plylab_pgn::{Game, Opening, TimeClass};
use plylab_rules::{Color, Eval, Position, Variant};
use plylab_store::row;

row! {
    /// The first columns.
    pub struct GameRow<'a> {
        game: i64,
        game_id: String,
        file: &'a str,
        line: i64,
        event: Option<&'a str>,
        site: Option<&'a str>,
        date: Option<String>,
        white: &'a str,
        black: &'a str,
        white_elo: Option<u16>,
        black_elo: Option<u16>,
        result: &'static str,
        termination: Option<&'a str>,
        time_control: Option<&'a str>,
        time_class: Option<&'static str>,
        eco: Option<&'a str>,
        opening: Option<&'a str>,
        start_fen: String,
        plies: i32,
    }
}

impl<'a> GameRow<'a> {
    /// Those of `game`, whose opening has been looked up.
    pub fn new(game: &'a Game, opening: Opening<'a>) -> Self {
        const START_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
        let tag = |name| game.tags.known(name);
        Self {
            game: game.place as i64,
            game_id: format!("{:016x}", game.id()),
            file: &game.file,
            line: game.line as i64,
            event: tag("Event"),
            site: tag("Site"),
            date: game.date().map(|date| date.to_string()),
            white: game.player(Color::White),
            black: game.player(Color::Black),
            white_elo: game.rating(Color::White),
            black_elo: game.rating(Color::Black),
            result: game.result.as_str(),
            termination: tag("Termination"),
            time_control: tag("TimeControl"),
            time_class: game.time_class().map(TimeClass::as_str),
            eco: opening.eco,
            opening: opening.name,
            start_fen: match game.start == Position::default() {
                true => START_FEN.into(),
                false => game.start.to_string(),
            },
            plies: game.moves.len() as i32,
        }
    }
}

row! {
    /// The last columns. In an analysis they follow the judge's.
    pub struct TagRow<'a> {
        round: Option<&'a str>,
        time_of_day: Option<&'a str>,
        link: Option<&'a str>,
        variant: &'static str,
        rated: Option<bool>,
        white_title: Option<&'a str>,
        black_title: Option<&'a str>,
        white_rating_diff: Option<i16>,
        black_rating_diff: Option<i16>,
    }
}

impl<'a> TagRow<'a> {
    /// Those of `game`.
    pub fn new(game: &'a Game) -> Self {
        let tag = |name| game.tags.known(name);
        // Lichess says it in the event: `Rated Blitz game`.
        let rated = tag("Rated").or_else(|| tag("Event")?.split(' ').next());
        let is_among = |words: [&str; 2]| {
            rated.is_some_and(|rated| words.iter().any(|word| word.eq_ignore_ascii_case(rated)))
        };
        let is_rated = is_among(["true", "rated"]);
        Self {
            round: tag("Round"),
            time_of_day: game.time_of_day(),
            link: game.link(),
            variant: if game.variant == Variant::Standard { "standard" } else { "chess960" },
            rated: (is_rated || is_among(["false", "casual"])).then_some(is_rated),
            white_title: tag("WhiteTitle"),
            black_title: tag("BlackTitle"),
            white_rating_diff: tag("WhiteRatingDiff").and_then(|text| text.parse().ok()),
            black_rating_diff: tag("BlackRatingDiff").and_then(|text| text.parse().ok()),
        }
    }
}

/// The values of `eval_cp` and `eval_mate`.
pub fn eval_columns(eval: Option<Eval>) -> (Option<i32>, Option<i32>) {
    match eval {
        Some(Eval::Centipawns(centipawns)) => (Some(centipawns), None),
        Some(Eval::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    }
}

/// The value of a `color` column.
pub fn color_name(color: Color) -> &'static str {
    color.pick("white", "black")
}
