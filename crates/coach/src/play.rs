//! Playing against a level, and the lists of games.

use plylab_pgn::GameResult;
use plylab_rules::{Color, Game};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Answer, Refusal, stale};
use crate::games::scales::{SCALES, Scale};
use crate::games::{Level, Origin, Saved, Side};
use crate::request::{MAX_UPLOAD_BYTES, Nothing};
use crate::view::{self, Hint, Note, Scene, Seen, uci};
use crate::{Coach, entry, reason, think};

/// From this level on there are no hints.
const NO_HINTS_FROM: u16 = 1000;

#[derive(Serialize)]
pub(crate) struct GameView {
    id: usize,
    /// A game from a file has none.
    level: Option<u16>,
    opponent: String,
    scene: Scene,
    over: bool,
    /// Whether the page should ask for the level's move.
    waiting: bool,
    hints: bool,
    undoable: bool,
}

impl GameView {
    fn new(id: usize, saved: &Saved) -> Answer<Self> {
        let (game, color, level) = (saved.game()?, saved.color(), saved.level());
        let (over, is_my_turn) = (saved.is_over(&game), game.position().turn() == color);
        let note = match saved.points(&game) {
            Some(1.0) => Note::Good(verdict(saved, &game)),
            Some(0.0) => Note::Bad(verdict(saved, &game)),
            _ if over => Note::Plain(verdict(saved, &game)),
            _ if !is_my_turn => Note::Plain("Your opponent is thinking…".into()),
            _ if game.position().is_check() => Note::Plain("Check! Your move.".into()),
            _ => Note::Plain("Your move.".into()),
        };
        Ok(Self {
            id,
            level: level.map(|it| it.level),
            opponent: saved.opponent(),
            scene: Scene::new(&game, color, !over, Some(note)),
            over,
            waiting: !over && !is_my_turn,
            hints: level.is_some_and(|it| it.level < NO_HINTS_FROM),
            undoable: saved.moves.len() > color.index() && level.is_some_and(|it| !it.resigned),
        })
    }
}

/// The result, and how it came about if the board or the learner's resignation shows that.
fn verdict(saved: &Saved, game: &Game) -> String {
    let by_rule =
        game.outcome().filter(|it| GameResult::from_winner(it.winner) == saved.result(game));
    let how = by_rule.map(|it| view::ending(it.ending)).or(saved.level().map(|_| "You resigned."));
    format!("{}.{}", saved.standing(game), how.map_or(String::new(), |how| format!(" {how}")))
}

#[derive(Deserialize)]
pub(crate) struct Which {
    pub(crate) id: usize,
    #[serde(default)]
    pub(crate) seen: Seen,
}

/// Acts on a game against a level, if it stands as the page has `seen` it.
fn with_game<T>(
    coach: &Coach,
    Which { id, seen }: Which,
    act: impl FnOnce(&mut Saved, Game) -> Answer<T>,
) -> Answer<T> {
    coach.store.update(|progress| {
        let saved = progress.games.get_mut(id)?;
        let game = saved.game()?;
        seen.check(&game, !saved.is_over(&game))?;
        level_of(saved)?;
        act(saved, game)
    })
}

/// The same, and shows the game as it then stands.
fn change(
    coach: &Coach,
    which: Which,
    edit: impl FnOnce(&mut Saved, &Game) -> Answer<()>,
) -> Answer<GameView> {
    let id = which.id;
    with_game(coach, which, |saved, game| {
        edit(saved, &game)?;
        GameView::new(id, saved)
    })
}

fn level_of(saved: &mut Saved) -> Answer<&mut Level> {
    match &mut saved.origin {
        Origin::Level(level) => Ok(level),
        Origin::File(_) => Err(Refusal::not_allowed("This game was played elsewhere.")),
    }
}

/// Refuses, unless the game goes on and `color` is to move.
fn expect_turn(saved: &Saved, game: &Game, color: Color) -> Answer<()> {
    if !saved.is_over(game) && game.position().turn() == color { Ok(()) } else { Err(stale()) }
}

fn describe((id, saved): (usize, &Saved)) -> Value {
    let game = saved.game();
    json!({
        "id": id,
        "level": saved.level().map(|it| it.level),
        "opponent": saved.opponent(),
        "side": saved.side,
        "date": saved.date,
        "standing": game.as_ref().map_or("Damaged", |game| saved.standing(game)),
        // A damaged game cannot go on either.
        "over": game.map_or(true, |game| saved.is_over(&game)),
        "turningPoints": saved.review.as_ref().map(Vec::len),
    })
}

/// The levels, and the games against them.
pub(crate) fn list(coach: &Coach, _: Nothing) -> Answer<Value> {
    let games: Vec<Value> = coach.store.read(|progress| {
        progress.games.iter().filter(|(_, saved)| saved.level().is_some()).map(describe).collect()
    });
    let Scale { levels, level, .. } = SCALES[0];
    Ok(
        json!({ "levels": levels, "level": level, "scales": SCALES, "noHintsFrom": NO_HINTS_FROM, "games": games }),
    )
}

/// The games from files.
pub(crate) fn list_imported(coach: &Coach, _: Nothing) -> Answer<Value> {
    let games: Vec<Value> = coach.store.read(|progress| {
        let all = progress.games.newest_first().into_iter();
        all.filter(|(_, saved)| saved.level().is_none()).map(describe).collect()
    });
    Ok(json!({ "games": games, "largestFile": MAX_UPLOAD_BYTES }))
}

/// A game that is already gone is no fault.
pub(crate) fn delete(coach: &Coach, Which { id, .. }: Which) -> Answer<Nothing> {
    coach.store.update(|progress| {
        progress.games.remove(id);
        Ok(Nothing {})
    })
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
    let level = Level { level, scale, seed: rng.next_u64(), resigned: false, helped: false };
    let date = chrono::Local::now().format("%Y.%m.%d").to_string();
    let saved = Saved::new(side, Origin::Level(level), date);
    coach.store.update(|progress| GameView::new(progress.games.add(saved.clone()), &saved))
}

pub(crate) fn show(coach: &Coach, Which { id, .. }: Which) -> Answer<GameView> {
    GameView::new(id, &coach.game(id)?)
}

#[derive(Deserialize)]
pub(crate) struct Played {
    #[serde(flatten)]
    which: Which,
    /// How many half-moves came before it.
    ply: usize,
    #[serde(rename = "move")]
    text: String,
}

pub(crate) fn make_move(coach: &Coach, Played { which, ply, text }: Played) -> Answer<GameView> {
    let play = |saved: &mut Saved, game: &Game| {
        if saved.moves.len() != ply {
            return Err(stale());
        }
        expect_turn(saved, game, saved.color())?;
        saved.moves.push(uci(entry::read(game.position(), &text)?));
        Ok(())
    };
    change(coach, which, play)
}

/// Has the level move. It thinks with no lock held, so the game may have gone elsewhere by then.
pub(crate) fn reply(coach: &Coach, which: Which) -> Answer<GameView> {
    let before = coach.game(which.id)?;
    let game = before.game()?;
    expect_turn(&before, &game, !before.color())?;
    let Level { level, scale, seed, .. } = before.level().ok_or_else(stale)?;
    let mv = Scale::named(scale.as_deref())?.set().pick(&game, (*level).into(), *seed);
    let mv = mv.ok_or_else(stale)?;
    let play = |saved: &mut Saved, _: &Game| {
        if *saved == before {
            saved.moves.push(uci(mv));
        }
        Ok(())
    };
    change(coach, which, play)
}

pub(crate) fn hint(coach: &Coach, which: Which) -> Answer<Hint> {
    let game = with_game(coach, which, |saved, game| {
        if level_of(saved)?.level >= NO_HINTS_FROM {
            let message = format!("There are hints only below level {NO_HINTS_FROM}.");
            return Err(Refusal::new(hyper::StatusCode::FORBIDDEN, message));
        }
        expect_turn(saved, &game, saved.color())?;
        level_of(saved)?.helped = true;
        Ok(game)
    })?;
    let line = think::best_line(&game).ok_or_else(stale)?;
    Ok(Hint { uci: uci(line.moves[0]), text: reason::of_hint(&game, &line) })
}

/// Goes back to before the learner's last move.
pub(crate) fn take_back(coach: &Coach, which: Which) -> Answer<GameView> {
    let undo = |saved: &mut Saved, _: &Game| {
        let own = (saved.color().index()..saved.moves.len()).step_by(2).next_back();
        let level = level_of(saved)?;
        let ply = own.filter(|_| !level.resigned);
        let ply = ply.ok_or_else(|| Refusal::not_allowed("There is no move to take back."))?;
        level.helped = true;
        saved.moves.truncate(ply);
        saved.missed.retain(|&missed, _| missed < ply);
        saved.review = None;
        Ok(())
    };
    change(coach, which, undo)
}

pub(crate) fn resign(coach: &Coach, which: Which) -> Answer<GameView> {
    let give_up = |saved: &mut Saved, game: &Game| {
        level_of(saved)?.resigned = game.outcome().is_none();
        Ok(())
    };
    change(coach, which, give_up)
}
