//! Games against the levels.

mod reason;
mod review;
mod scales;

use std::time::SystemTime;

use plylab_pgn::{GameResult, Writer};
use plylab_rules::{Color, Game, Position};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::scales::{SCALES, Scale};
pub(crate) use self::{
    reason::reason,
    review::{retry, review},
};
use crate::error::{Answer, Refusal, stale};
use crate::progress::Progress;
use crate::request::Nothing;
use crate::view::{self, Hint, Note, Scene, uci};
use crate::{Coach, entry, think::best_line};

/// From this level on there are no hints.
const NO_HINTS_FROM: u16 = 1000;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    White,
    Black,
}

/// A game, as `progress.json` keeps it. Its id is its place there, from 1.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved {
    side: Side,
    level: u16,
    /// The name of its [`Scale`], unless that is the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scale: Option<String>,
    seed: u64,
    /// As in PGN.
    date: String,
    moves: Vec<String>,
    resigned: bool,
}

impl Saved {
    fn color(&self) -> Color {
        if self.side == Side::White { Color::White } else { Color::Black }
    }

    /// `level 500`, or `Lichess level 1100`.
    fn opponent(&self) -> String {
        let scale = self.scale.as_deref().and_then(|name| Scale::named(Some(name)).ok());
        format!("{}level {}", scale.map_or(String::new(), |it| format!("{} ", it.site)), self.level)
    }

    fn game(&self) -> Answer<Game> {
        view::replay(Position::default(), &self.moves)
    }

    fn result(&self, game: &Game) -> GameResult {
        match game.outcome() {
            Some(outcome) => GameResult::from_winner(outcome.winner),
            None if self.resigned => GameResult::from_winner(Some(!self.color())),
            None => GameResult::Unknown,
        }
    }

    /// The game, if it goes on and `color` is to move.
    fn awaiting(&self, color: Color) -> Answer<Game> {
        let game = self.game()?;
        let is_awaited =
            self.result(&game) == GameResult::Unknown && game.position().turn() == color;
        if is_awaited { Ok(game) } else { Err(stale()) }
    }

    /// How the game stands for the learner, in a word or two.
    fn standing(&self, game: &Game) -> &'static str {
        match self.result(game).points(self.color()) {
            None => "Unfinished",
            Some(1.0) => "You won",
            Some(0.0) => "You lost",
            Some(_) => "A draw",
        }
    }

    fn view(&self, id: usize) -> Answer<GameView> {
        let (game, color) = (self.game()?, self.color());
        let points = self.result(&game).points(color);
        let how = game.outcome().map_or("You resigned.", |outcome| view::ending(outcome.ending));
        let verdict = format!("{}. {how}", self.standing(&game));
        let is_my_turn = game.position().turn() == color;
        let note = match points {
            Some(1.0) => Note::Good(verdict),
            Some(0.0) => Note::Bad(verdict),
            Some(_) => Note::Plain(verdict),
            None if !is_my_turn => Note::Plain("Your opponent is thinking…".into()),
            None if game.position().is_check() => Note::Plain("Check! Your move.".into()),
            None => Note::Plain("Your move.".into()),
        };
        Ok(GameView {
            id,
            level: self.level,
            opponent: self.opponent(),
            scene: Scene::new(&game, color, points.is_none(), Some(note)),
            over: points.is_some(),
            waiting: points.is_none() && !is_my_turn,
            hints: self.level < NO_HINTS_FROM,
            undoable: self.moves.len() > color.index() && !self.resigned,
        })
    }
}

#[derive(Serialize)]
pub(crate) struct GameView {
    id: usize,
    level: u16,
    opponent: String,
    scene: Scene,
    over: bool,
    /// Whether the page should ask for the level's move.
    waiting: bool,
    hints: bool,
    undoable: bool,
}

#[derive(Deserialize)]
pub(crate) struct Which {
    id: usize,
}

fn find(progress: &mut Progress, id: usize) -> Answer<&mut Saved> {
    progress.games.get_mut(id.wrapping_sub(1)).ok_or_else(|| Refusal::unknown("such game"))
}

fn load(coach: &Coach, id: usize) -> Answer<Saved> {
    let saved = coach.store.read(|progress| progress.games.get(id.wrapping_sub(1)).cloned());
    saved.ok_or_else(|| Refusal::unknown("such game"))
}

fn change(
    coach: &Coach,
    id: usize,
    edit: impl FnOnce(&mut Saved) -> Answer<()>,
) -> Answer<GameView> {
    coach.store.update(|progress| {
        let saved = find(progress, id)?;
        edit(saved)?;
        saved.view(id)
    })
}

pub(crate) fn list(coach: &Coach, _: Nothing) -> Answer<Value> {
    let games = coach.store.read(|progress| progress.games.clone());
    let describe = |(saved, id): (&Saved, usize)| {
        // A damaged game cannot go on either.
        let is_over = saved.game().map_or(true, |game| saved.result(&game) != GameResult::Unknown);
        let standing = saved.game().map_or("Damaged", |game| saved.standing(&game));
        json!({ "id": id, "level": saved.level, "opponent": saved.opponent(), "side": saved.side, "date": saved.date, "standing": standing, "over": is_over })
    };
    let games: Vec<Value> = games.iter().zip(1..).map(describe).collect();
    let Scale { levels, level, .. } = SCALES[0];
    Ok(
        json!({ "levels": levels, "level": level, "scales": SCALES, "noHintsFrom": NO_HINTS_FROM, "games": games }),
    )
}

#[derive(Deserialize)]
pub(crate) struct New {
    /// By lot, if there is none.
    side: Option<Side>,
    level: Option<u16>,
    scale: Option<String>,
}

pub(crate) fn start(coach: &Coach, New { side, level, scale }: New) -> Answer<GameView> {
    let Scale { name, levels, level: usual, .. } = *Scale::named(scale.as_deref())?;
    let (level, scale) = (level.unwrap_or(usual), (name != SCALES[0].name).then(|| name.into()));
    if !levels.contains(&level) {
        return Err(Refusal::not_allowed(format!("The levels are {levels:?}.")));
    }
    let mut rng = coach.rng();
    let side = side.unwrap_or(if rng.chance(0.5) { Side::White } else { Side::Black });
    let date = chrono::DateTime::<chrono::Utc>::from(SystemTime::now()).date_naive();
    let date = date.to_string().replace('-', ".");
    let saved = Saved {
        side,
        level,
        scale,
        seed: rng.next_u64(),
        date,
        moves: Vec::new(),
        resigned: false,
    };
    coach.store.update(|progress| {
        progress.games.push(saved.clone());
        saved.view(progress.games.len())
    })
}

pub(crate) fn show(coach: &Coach, Which { id }: Which) -> Answer<GameView> {
    load(coach, id)?.view(id)
}

#[derive(Deserialize)]
pub(crate) struct Played {
    id: usize,
    /// How many half-moves came before it.
    ply: usize,
    #[serde(rename = "move")]
    text: String,
}

pub(crate) fn make_move(coach: &Coach, Played { id, ply, text }: Played) -> Answer<GameView> {
    change(coach, id, |saved| {
        if saved.moves.len() != ply {
            return Err(stale());
        }
        let mv = entry::read(saved.awaiting(saved.color())?.position(), &text)?;
        saved.moves.push(uci(mv));
        Ok(())
    })
}

/// Has the level move. It thinks with no lock held, so the game may have gone elsewhere by then.
pub(crate) fn reply(coach: &Coach, Which { id }: Which) -> Answer<GameView> {
    let before = load(coach, id)?;
    let game = before.awaiting(!before.color())?;
    let mv =
        Scale::named(before.scale.as_deref())?.set().pick(&game, before.level.into(), before.seed);
    let mv = mv.ok_or_else(stale)?;
    change(coach, id, |saved| {
        if *saved == before {
            saved.moves.push(uci(mv));
        }
        Ok(())
    })
}

pub(crate) fn hint(coach: &Coach, Which { id }: Which) -> Answer<Hint> {
    let saved = load(coach, id)?;
    if saved.level >= NO_HINTS_FROM {
        let message = format!("There are hints only below level {NO_HINTS_FROM}.");
        return Err(Refusal::new(hyper::StatusCode::FORBIDDEN, message));
    }
    let game = saved.awaiting(saved.color())?;
    let line = best_line(&game).ok_or_else(stale)?;
    Ok(Hint { uci: uci(line.moves[0]), text: reason(game.position(), &line) })
}

/// Goes back to before the learner's last move.
pub(crate) fn take_back(coach: &Coach, Which { id }: Which) -> Answer<GameView> {
    change(coach, id, |saved| {
        let own = (saved.color().index()..saved.moves.len()).step_by(2).next_back();
        let ply = own.filter(|_| !saved.resigned);
        saved
            .moves
            .truncate(ply.ok_or_else(|| Refusal::not_allowed("There is no move to take back."))?);
        Ok(())
    })
}

pub(crate) fn resign(coach: &Coach, Which { id }: Which) -> Answer<GameView> {
    change(coach, id, |saved| {
        saved.resigned = saved.game()?.outcome().is_none();
        Ok(())
    })
}

pub(crate) fn pgn(coach: &Coach, id: usize) -> Answer<String> {
    let saved = load(coach, id)?;
    let (game, opponent) = (saved.game()?, format!("plylab {}", saved.opponent()));
    let (white, black) = saved.color().pick(("You", &*opponent), (&*opponent, "You"));
    let tags = [
        ("Event", "Casual game"),
        ("Site", "plylab"),
        ("Date", &saved.date),
        ("White", white),
        ("Black", black),
    ];
    let mut text = String::new();
    let mut writer =
        Writer::new(&mut text, &tags, *game.start(), game.variant(), saved.result(&game));
    game.moves().iter().for_each(|&mv| writer.play(mv));
    writer.finish();
    Ok(text)
}
