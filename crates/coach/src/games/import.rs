//! Takes the learner's games out of a PGN file, or a download from chess.com or Lichess.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read};
use std::ops::ControlFlow::{Break, Continue};

use percent_encoding::percent_decode_str;
use plylab_pgn::{Date, Game, GameResult, Problem, Reader, Text, name_key};
use plylab_rules::{Color, Move, Position, Variant};
use serde::Serialize;

use super::{Games, Imported, Origin, Saved, Side};
use crate::Coach;
use crate::error::{Answer, Refusal};
use crate::view::{Note, count, uci};

/// Each takes seconds to review, so a file gives only its newest that are not here yet.
const MOST_AT_ONCE: usize = 100;
const MOST_IN_A_FILE: u64 = 50_000;
/// What a packed file may unpack to.
const MOST_TEXT_BYTES: u64 = 256 << 20;
const MOST_PLIES: usize = 1000;
const MOST_NAME_CHARS: usize = 60;
/// The names to choose from, and the games left out that are named one by one.
const MOST_LISTED: usize = 8;
/// What messages call the upload.
const FILE: &str = "the file";
const UNNAMED: &str = "?";

/// What the page needs of a game in the file.
struct Found {
    line: u64,
    number: u64,
    names: [String; 2],
    when: (Option<Date>, Option<String>),
    result: GameResult,
    variant: Variant,
    start: Position,
    moves: Vec<Move>,
}

impl Found {
    fn new(game: &Game) -> Self {
        let Game { line, number, result, variant, start, .. } = *game;
        let names =
            Color::ALL.map(|color| game.player(color).chars().take(MOST_NAME_CHARS).collect());
        Self {
            line,
            number,
            names,
            when: game.when(),
            result,
            variant,
            start,
            moves: game.moves.clone(),
        }
    }

    /// The game as the learner's, or why it cannot be.
    fn saved(&self, learner: &Learner) -> Result<Saved, String> {
        let color = match learner {
            Learner::Side(color) => *color,
            Learner::Named(name) => {
                let is_theirs =
                    |color: &Color| name_key(&self.names[color.index()]) == name_key(name);
                Color::ALL
                    .into_iter()
                    .find(is_theirs)
                    .ok_or(format!("{name} does not play in it"))?
            }
        };
        match self.moves.len() {
            _ if self.variant != Variant::Standard => return Err("it is Chess960".into()),
            0 => return Err("it has no moves".into()),
            1..=MOST_PLIES => {}
            _ => return Err(format!("it has more than {} moves", MOST_PLIES / 2)),
        }
        let [learner, opponent] = [color, !color].map(|color| self.names[color.index()].clone());
        let fen = (self.start != Position::default()).then(|| self.start.to_string());
        let origin = Origin::File(Imported { learner, opponent, result: self.result, fen });
        let date = self.when.0.map_or("????.??.??".into(), |date| date.to_string());
        let saved = Saved::new(color.pick(Side::White, Side::Black), origin, date);
        Ok(Saved { moves: self.moves.iter().copied().map(uci).collect(), ..saved })
    }
}

/// Who the learner is in the file's games.
enum Learner {
    Named(String),
    Side(Color),
}

impl Learner {
    /// From `player=NAME` or `side=white`.
    fn asked(query: &str) -> Answer<Self> {
        match query.split_once('=') {
            Some(("player", name)) => Ok(Self::Named(
                percent_decode_str(&name.replace('+', " ")).decode_utf8_lossy().into(),
            )),
            Some(("side", "white")) => Ok(Self::Side(Color::White)),
            Some(("side", "black")) => Ok(Self::Side(Color::Black)),
            _ => Err(Refusal::not_allowed("Give player=NAME, side=white or side=black.")),
        }
    }

    /// The one player who is in every game, or else the one who is the learner in earlier games.
    /// If there is none, the names to choose from, the commonest first.
    fn evident(found: &[Found], earlier: &Games) -> Result<Self, Vec<String>> {
        let mut players = BTreeMap::<String, (usize, &str)>::new();
        for name in found.iter().flat_map(|game| &game.names).filter(|name| *name != UNNAMED) {
            players.entry(name_key(name)).or_insert((0, name)).0 += 1;
        }
        let known: HashSet<String> = (earlier.iter())
            .filter_map(|(_, saved)| match &saved.origin {
                Origin::File(imported) => Some(name_key(&imported.learner)),
                Origin::Level(_) => None,
            })
            .collect();
        let only = |is_it: &dyn Fn(&str, usize) -> bool| {
            let mut them = players.iter().filter(|(key, (games, _))| is_it(key, *games));
            them.next().filter(|_| them.next().is_none()).map(|(_, &(_, name))| name)
        };
        let in_every_game = || only(&|_, games| games == found.len() && games > 1);
        if let Some(name) = in_every_game().or_else(|| only(&|key, _| known.contains(key))) {
            return Ok(Self::Named(name.into()));
        }
        let mut players: Vec<_> = players.into_values().collect();
        players.sort_by_key(|&(games, _)| Reverse(games));
        Err(players.into_iter().take(MOST_LISTED).map(|(_, name)| name.into()).collect())
    }
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    note: Note,
    /// The ids of the new games.
    added: Vec<usize>,
    /// The first games that were left out, each with its line and cause.
    skipped: Vec<String>,
    /// There if the file does not show who the learner is. Nothing is added then.
    players: Option<Vec<String>>,
}

/// The games, and those that cannot be read.
fn read(bytes: Vec<u8>) -> Answer<(Vec<Found>, Vec<String>)> {
    let open = |bytes: Vec<u8>| Text::new(FILE, Cursor::new(bytes)).map_err(Refusal::not_allowed);
    let too_much = |what| {
        Refusal::not_allowed(format!("The file has more than {what}. Download fewer games."))
    };
    // A fault in the packing is for the reader to name.
    let size =
        std::io::copy(&mut open(bytes.clone())?.take(MOST_TEXT_BYTES + 1), &mut std::io::sink());
    if size.is_ok_and(|size| size > MOST_TEXT_BYTES) {
        return Err(too_much(format!("{} MiB of text", MOST_TEXT_BYTES >> 20)));
    }
    let (mut found, mut skipped) = (Vec::new(), Vec::new());
    let keep = |game: Found| {
        let flow = if game.number > MOST_IN_A_FILE { Break(()) } else { Continue(()) };
        found.push(game);
        flow
    };
    let note = |problem: Problem| skipped.extend(problem.skipped.then(|| problem.to_string()));
    Reader::from_text(open(bytes)?).read(Found::new, keep, note).map_err(Refusal::not_allowed)?;
    match (found.last(), skipped.first()) {
        (Some(last), _) if last.number > MOST_IN_A_FILE => {
            Err(too_much(format!("{MOST_IN_A_FILE} games")))
        }
        (Some(_), _) => Ok((found, skipped)),
        (None, Some(first)) => {
            Err(Refusal::not_allowed(format!("No game could be read: {first}.")))
        }
        (None, None) => Err(Refusal::not_allowed("The file has no games in it.")),
    }
}

pub(crate) fn upload(coach: &Coach, query: Option<&str>, bytes: Vec<u8>) -> Answer<Outcome> {
    let (mut found, mut skipped) = read(bytes)?;
    let learner = match query {
        Some(query) => Ok(Learner::asked(query)?),
        None => coach.store.read(|progress| Learner::evident(&found, &progress.games)),
    };
    let learner = match learner {
        Ok(learner) => learner,
        Err(players) => {
            let note = Note::Plain("Which player are you?".into());
            return Ok(Outcome {
                note,
                added: Vec::new(),
                skipped: Vec::new(),
                players: Some(players),
            });
        }
    };
    found.sort_by(|one, other| one.when.cmp(&other.when));
    let left_out = |game: &Found, cause| {
        let (file, line, game) = (FILE.into(), game.line, Some(game.number));
        Problem { file, line, game, skipped: true, cause, _non_exhaustive: () }.to_string()
    };
    let mut games: Vec<Saved> = (found.iter())
        .filter_map(|game| {
            game.saved(&learner).map_err(|cause| skipped.push(left_out(game, cause))).ok()
        })
        .collect();
    let offered = games.len();
    let (added, waiting) = coach.store.update(|progress| {
        let key = |it: &Saved| (it.color(), it.opponent(), it.date.clone(), it.moves.concat());
        let mut here: HashSet<_> = progress.games.iter().map(|(_, saved)| key(saved)).collect();
        games.retain(|saved| here.insert(key(saved)));
        let waiting = games.len().saturating_sub(MOST_AT_ONCE);
        Ok((
            games.drain(waiting..).map(|saved| progress.games.add(saved)).collect::<Vec<_>>(),
            waiting,
        ))
    })?;

    let whose = match &learner {
        Learner::Named(name) => format!("of {name}"),
        Learner::Side(color) => format!("as {}", color.pick("White", "Black")),
    };
    let mut text = format!("{} {whose} added", count(added.len(), "game"));
    for (number, what) in
        [(offered - added.len() - waiting, "already here"), (skipped.len(), "skipped")]
    {
        text.extend((number > 0).then(|| format!(", {number} {what}")));
    }
    text.push('.');
    text.extend((waiting > 0).then(|| {
        format!(" These are the newest. Add the file again for more of the other {waiting}.")
    }));
    let note =
        if added.is_empty() || !skipped.is_empty() { Note::Plain(text) } else { Note::Good(text) };
    skipped.truncate(MOST_LISTED);
    Ok(Outcome { note, added, skipped, players: None })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::coach;

    fn game(white: &str, black: &str, date: &str, moves: &str) -> String {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Date \"{date}\"]\n\n{moves}\n\n")
    }

    #[test]
    fn the_learner_is_asked_for_only_if_the_file_does_not_show_them() {
        let (_folder, coach) = coach();
        let one = game("Zoë A", "Ben", "2026.01.02", "1. e4 e5 1-0");
        let asked = upload(&coach, None, one.clone().into()).unwrap();
        assert_eq!(
            (asked.players.unwrap(), asked.added),
            (vec!["Ben".into(), "Zoë A".into()], vec![])
        );
        assert_eq!(upload(&coach, Some("player=Zo%C3%AB+A"), one.into()).unwrap().added, [1]);

        let known = game("Cy", "zoë a", "2026.01.03", "1. d4 d5 0-1");
        assert_eq!(upload(&coach, None, known.into()).unwrap().added, [2]);
        let two =
            game("Di", "Ed", "2026.01.04", "1. c4 *") + &game("Flo", "Di", "2026.01.01", "1. f4 *");
        assert_eq!(
            upload(&coach, None, two.into()).unwrap().note,
            Note::Good("2 games of Di added.".into())
        );
        assert_eq!(upload(&coach, Some("side=black"), "1. g4 e5 *".into()).unwrap().added, [5]);

        let games = coach.store.read(|progress| progress.games.clone());
        let describe = |(_, it): (usize, &Saved)| {
            format!("{} v {}", it.standing(&it.game().unwrap()), it.opponent())
        };
        assert_eq!(
            games.newest_first().into_iter().map(describe).collect::<Vec<_>>(),
            [
                "No result v Ed",
                "You won v Cy",
                "You won v Ben",
                "No result v Flo",
                "No result v an unnamed player"
            ]
        );
    }

    #[test]
    fn a_large_file_gives_its_newest_games_first_and_accounts_for_all() {
        let (_folder, coach) = coach();
        let mut file: String = (1900..2005)
            .map(|year| game("Di", &format!("v{year}"), &format!("{year}.01.01"), "1. e4 1-0"))
            .collect();
        file += &(game("Di", "Ed", "?", "1. e5 1-0") + &game("Di", "Flo", "?", "1-0"));
        let first = upload(&coach, None, file.clone().into()).unwrap();
        let text = "100 games of Di added, 2 skipped. These are the newest. Add the file again for more of the other 5.";
        assert_eq!(first.note, Note::Plain(text.into()));
        assert_eq!(
            first.skipped,
            [
                "the file:635: game 106 skipped: 1.e5 is illegal",
                "the file:637: game 107 skipped: it has no moves"
            ]
        );
        assert_eq!(coach.game(1).unwrap().opponent(), "v1905");
        let again = upload(&coach, None, file.into()).unwrap().note;
        assert_eq!(again, Note::Plain("5 games of Di added, 100 already here, 2 skipped.".into()));
    }
}
