//! Games as the sites hand them out in JSON: chess.com's months, and Lichess's lines.
//!
//! Each game is written as PGN, and then read like any other.

mod chess_com;
mod lichess;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// The longest JSON value, such as one month of one player. A file may hold any number of them.
pub(crate) const MAX_BYTES: usize = 256 << 20;

/// How a month of chess.com starts.
const MONTH: &str = "{\"games\"";

/// One game, or why it cannot be read.
pub(crate) struct Item {
    /// Where it starts in the JSON.
    pub(crate) at: usize,
    pub(crate) pgn: Result<String, String>,
}

/// The keys that tell the kinds of object apart.
#[derive(Deserialize)]
struct Shape<'a> {
    #[serde(borrow)]
    games: Option<Vec<&'a RawValue>>,
    players: Option<IgnoredAny>,
    rules: Option<IgnoredAny>,
    pgn: Option<IgnoredAny>,
}

/// Whether `text` starts with a JSON object or a list of them. A comment of PGN has no key and colon.
pub(crate) fn starts(text: &str) -> bool {
    let text = text.trim_start();
    let object = text.strip_prefix('[').map_or(text, str::trim_start).strip_prefix('{');
    let key = object.and_then(|inside| inside.trim_start().strip_prefix('"')?.split_once('"'));
    key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// The games in the whole values that `json` starts with, and the bytes that those take.
pub(crate) fn split(json: &str, is_whole: bool) -> (Vec<Item>, usize) {
    let (mut items, mut used) = (Vec::new(), 0);
    loop {
        let rest = json[used..].trim_start();
        let at = json.len() - rest.len();
        match serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>().next() {
            None => return (items, json.len()),
            Some(Ok(value)) => {
                add_games(json, value, 0, &mut items);
                used = at + value.get().len();
            }
            Some(Err(error)) => {
                // A broken line of Lichess's costs only its own game, and a broken month only itself.
                let next = next_value(rest).map(|start| at + start);
                if !is_whole && (error.is_eof() || next.is_none()) {
                    return (items, at);
                }
                let cause = match error.is_eof() {
                    true => "its JSON is cut short".into(),
                    false => format!("its JSON is broken ({})", complaint(&error)),
                };
                used = next.unwrap_or(json.len());
                let lost = json[at..used].trim_end();
                let extent = match crate::frame::count_lines(lost) {
                    _ if lost.starts_with(MONTH) => ", and the whole month is lost".into(),
                    0 => String::new(),
                    more => format!(", and any games in these {} lines are lost", more + 1),
                };
                items.push(Item { at, pgn: Err(cause + &extent) });
            }
        }
    }
}

/// Where another value seems to start, after the one that `json` starts with.
fn next_value(json: &str) -> Option<usize> {
    let line = json.find("\n{").map(|end| end + 1);
    let months = json[..line.unwrap_or(json.len())].match_indices(MONTH);
    months.map(|(at, _)| at).find(|&at| at > 0).or(line)
}

/// Adds the games of `value`, which lies within `json`, `depth` lists deep.
fn add_games(json: &str, value: &RawValue, depth: usize, items: &mut Vec<Item>) {
    /// A list of months.
    const MAX_DEPTH: usize = 2;
    const NO_GAME: &str = "this JSON is not a game of chess.com or of Lichess";
    let text = value.get();
    let shape = serde_json::from_str::<Shape>(text).ok().filter(|_| text.starts_with('{'));
    let list = serde_json::from_str::<Vec<&RawValue>>(text).ok();
    let list = list.as_ref().or(shape.as_ref().and_then(|shape| shape.games.as_ref()));
    if let Some(values) = list.filter(|_| depth < MAX_DEPTH) {
        return values.iter().for_each(|value| add_games(json, value, depth + 1, items));
    }
    let wrong = |error| format!("its JSON is not as the site writes it ({})", complaint(&error));
    let pgn = match shape {
        Some(Shape { players: Some(_), .. }) => {
            serde_json::from_str(text).map_err(wrong).and_then(lichess::Game::into_pgn)
        }
        Some(shape) if shape.rules.is_some() || shape.pgn.is_some() => {
            serde_json::from_str(text).map_err(wrong).and_then(chess_com::Game::into_pgn)
        }
        _ => Err(format!("{NO_GAME}: `{}`", crate::problem::excerpt(text))),
    };
    items.push(Item { at: text.as_ptr().addr() - json.as_ptr().addr(), pgn });
}

/// The message without its line and column, which count from the value and not from the file.
fn complaint(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let words = message.rsplit_once(" at line ").map_or(&*message, |(words, _)| words);
    words.chars().filter(|c| !c.is_control()).take(100).collect()
}

/// `pgn` with each of `tags` that it lacks, after its own.
fn with_tags(pgn: &str, tags: &[(&str, Option<&str>)]) -> String {
    let pgn = pgn.trim().replace('\r', "");
    let end_of_tags = pgn.find("]\n\n").filter(|_| pgn.starts_with('[')).map_or(0, |end| end + 2);
    let (own, movetext) = pgn.split_at(end_of_tags);
    let mut out = own.to_owned();
    for &(name, value) in tags {
        if let Some(value) = value.filter(|_| !pgn.contains(&format!("[{name} \""))) {
            crate::writer::write_tag(&mut out, name, value);
        }
    }
    out + movetext + "\n"
}

#[cfg(test)]
mod tests;
