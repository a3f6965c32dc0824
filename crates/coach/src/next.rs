//! One next step for the home screen, and the fact in the learner's record that speaks for it.

use plylab_formats::analyse::Reason;
use plylab_rules::{Bitboard, Game, Role};
use plylab_tactics::themes::Theme;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Answer;
use crate::games::{Saved, scales::Scale};
use crate::progress::Progress;
use crate::puzzles::Collection;
use crate::request::Nothing;
use crate::review::{self, missed};
use crate::view::count;
use crate::{Coach, endgames, learn};

/// Only the newest finished games say what the learner does now.
const RECENT_GAMES: usize = 10;
const WINS_TO_MOVE_UP: usize = 3;
/// What happened less often than this is no habit.
const HABIT: usize = 2;
/// A theme is suggested until this many of its puzzles are solved for each mistake of its kind.
const PUZZLES_FOR_A_MISTAKE: usize = 3;

/// Each theme, the mistakes that it trains, and what those are in a sentence.
const THEMES: [(Theme, [Reason; 2], &str); 3] = [
    (
        Theme::HangingPiece,
        [Reason::HungPiece, Reason::MissedCapture],
        "left a piece to be taken, or missed one",
    ),
    (Theme::Fork, [Reason::AllowedFork, Reason::MissedFork], "allowed a fork, or missed one"),
    (Theme::MateIn2, [Reason::AllowedMate, Reason::MissedMate], "allowed a mate, or missed one"),
];

#[derive(Serialize)]
struct Step {
    title: String,
    why: String,
    /// A path of the page.
    link: String,
    icon: &'static str,
}

struct Record<'a> {
    progress: &'a Progress,
    /// The newest first.
    recent: Vec<(&'a Saved, Game)>,
}

impl<'a> Record<'a> {
    fn new(progress: &'a Progress) -> Self {
        let finished = progress.games.newest_first().into_iter().filter_map(|(_, saved)| {
            Some((saved, saved.game().ok().filter(|game| saved.is_over(game))?))
        });
        Self { progress, recent: finished.take(RECENT_GAMES).collect() }
    }

    fn step(&self, puzzles: &Collection) -> Step {
        (self.higher_level())
            .or_else(|| self.unfinished_mate())
            .or_else(|| self.theme(puzzles))
            .or_else(|| self.golden_rule())
            // Someone with games behind them knows how the pieces move.
            .or_else(|| if self.recent.is_empty() { self.next_lesson() } else { self.basic_mate() })
            .unwrap_or_else(|| self.another_game())
    }

    fn higher_level(&self) -> Option<Step> {
        let last = self.recent.first()?.0.level()?;
        let is_won = |(saved, game): &(&Saved, Game)| {
            let is_alike = saved.level().is_some_and(|it| it.name() == last.name() && !it.helped);
            is_alike && saved.points(game) == Some(1.0)
        };
        let scale = Scale::named(last.scale.as_deref()).ok()?;
        let next = scale.levels.iter().find(|&&level| level > last.level)?;
        self.recent.get(..WINS_TO_MOVE_UP)?.iter().all(is_won).then(|| Step {
            title: format!("Play level {next}"),
            why: format!(
                "You won your last {WINS_TO_MOVE_UP} finished games against {}.",
                last.name()
            ),
            link: format!("/play#new/{}/{next}", scale.name),
            icon: "white-knight",
        })
    }

    /// A game that was not won, though it ended with a queen or a rook against a bare king.
    fn unfinished_mate(&self) -> Option<Step> {
        self.recent.iter().find_map(|(saved, game)| {
            let (end, us) = (game.position(), saved.color());
            let is_bare = end.by_color(!us) & !end.by_role(Role::King) == Bitboard::EMPTY;
            let role =
                [Role::Queen, Role::Rook].into_iter().find(|&role| end.pieces(us, role).any())?;
            let why = format!(
                "You had a {role} against the bare king of {}, and did not win.",
                saved.opponent()
            );
            (is_bare && saved.points(game)? < 1.0).then(|| self.drill(role.name(), why))?
        })
    }

    fn basic_mate(&self) -> Option<Step> {
        let why = "You have not done this mate yet, and it finishes many games.";
        endgames::BASIC_MATES.into_iter().find_map(|id| self.drill(id, why.into()))
    }

    /// Unless it is done.
    fn drill(&self, id: &str, why: String) -> Option<Step> {
        let drill = endgames::not_done(&self.progress.endgames, id)?;
        Some(Step {
            title: format!("Endgame: {}", drill.title),
            why,
            link: format!("/endgames#{id}"),
            icon: drill.icon,
        })
    }

    fn theme(&self, puzzles: &Collection) -> Option<Step> {
        let reviews: Vec<_> =
            self.recent.iter().filter_map(|(saved, _)| saved.review.as_ref()).collect();
        let counted = THEMES.into_iter().rev().map(|(theme, reasons, deed)| {
            let points = reviews.iter().copied().flatten();
            (points.filter(|point| reasons.contains(&point.reason)).count(), theme, deed)
        });
        let is_needed = |&(times, theme, _): &(usize, Theme, _)| {
            times >= HABIT
                && self.progress.puzzles.solved_of(theme, puzzles) < PUZZLES_FOR_A_MISTAKE * times
        };
        let (times, theme, deed) = counted.filter(is_needed).max_by_key(|&(times, ..)| times)?;
        Some(Step {
            title: format!("Puzzles: {}", theme.name()),
            why: format!(
                "In {} of yours, {times} turning points {deed}.",
                count(reviews.len(), "recent game")
            ),
            link: format!("/puzzles#{}", theme.tag()),
            icon: "white-queen",
        })
    }

    fn golden_rule(&self) -> Option<Step> {
        let rules = self.recent.iter().flat_map(|(saved, game)| review::rules(game, saved.color()));
        let broken: Vec<_> =
            rules.filter(|rule| rule.kept == Some(false)).map(|rule| rule.lesson).collect();
        learn::not_done(&self.progress.lessons).find_map(|lesson| {
            let (times, games) =
                (broken.iter().filter(|&&id| id == lesson.id).count(), self.recent.len());
            let why = format!(
                "You did not keep this rule in {times} of your last {games} finished games."
            );
            (times >= HABIT && 2 * times >= games).then(|| lesson_step(lesson, why))
        })
    }

    fn next_lesson(&self) -> Option<Step> {
        let why = match self.progress.lessons.is_empty() {
            true => "Never played? Start here.",
            false => "It is the first lesson that you have not finished.",
        };
        learn::not_done(&self.progress.lessons).next().map(|lesson| lesson_step(lesson, why.into()))
    }

    fn another_game(&self) -> Step {
        let last = self.recent.iter().find_map(|(saved, _)| saved.level());
        let named = last.and_then(|it| Some((it, Scale::named(it.scale.as_deref()).ok()?.name)));
        let (title, why, link) = match named {
            Some((last, scale)) => (
                format!("Play {}", last.name()),
                format!(
                    "Win {WINS_TO_MOVE_UP} in a row with no hint and no take-back, and move up."
                ),
                format!("/play#new/{scale}/{}", last.level),
            ),
            None => (
                "Play a game".into(),
                "Its review will show what to work on.".into(),
                "/play#new".into(),
            ),
        };
        Step { title, why, link, icon: "white-knight" }
    }
}

fn lesson_step(lesson: &'static learn::Lesson, why: String) -> Step {
    Step {
        title: format!("Lesson: {}", lesson.title),
        why,
        link: format!("/learn#{}", lesson.id),
        icon: &lesson.icon,
    }
}

pub(crate) fn show(coach: &Coach, _: Nothing) -> Answer<Value> {
    let (puzzles, progress) = (coach.collection(), coach.store.read(Progress::clone));
    let deck = missed::Deck::new(&progress.games, missed::now());
    Ok(json!({ "step": Record::new(&progress).step(&puzzles), "deck": deck }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{testing::game_of, view::uci};

    const WON: &str = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#";

    fn against_500(moves: &str, more: Value) -> Value {
        let moves: Vec<String> = game_of(moves).moves().iter().copied().map(uci).collect();
        let mut game = json!({ "side": "white", "level": 500, "seed": 1, "date": "2026.01.01", "moves": moves, "resigned": moves.len().is_multiple_of(2) });
        game.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        game
    }

    fn step(progress: Value) -> (String, String) {
        let folder = tempfile::tempdir().unwrap();
        let progress = serde_json::from_value(progress).unwrap();
        let step = Record::new(&progress).step(&Collection::open(folder.path()).unwrap());
        (step.link, step.why)
    }

    #[test]
    fn a_newcomer_is_led_through_the_lessons() {
        assert_eq!(step(json!({})).0, "/learn#goal");
        assert_eq!(step(json!({ "lessons": { "goal": [0, 1], "board": [0] } })).0, "/learn#board");
    }

    #[test]
    fn three_wins_without_help_lead_a_level_up() {
        let won = against_500(WON, json!({}));
        let why = "You won your last 3 finished games against level 500.";
        assert_eq!(
            step(json!({ "games": [won, won, won] })),
            ("/play#new/chesscom-rapid/600".into(), why.into())
        );
        let helped = against_500(WON, json!({ "helped": true }));
        let why = "You did not keep this rule in 3 of your last 3 finished games.";
        assert_eq!(
            step(json!({ "games": [won, helped, won] })),
            ("/learn#develop".into(), why.into())
        );
    }

    #[test]
    fn a_kind_of_mistake_that_repeats_leads_to_its_theme() {
        let point = |reason: &str| json!({ "ply": 0, "played": "e2e4", "title": "", "text": "", "reason": reason });
        let game =
            |reasons: [&str; 2]| against_500("e4 e5", json!({ "review": reasons.map(point) }));
        let games = [game(["missed_fork", "hung_piece"]), game(["allowed_fork", "other"])];
        let why = "In 2 recent games of yours, 2 turning points allowed a fork, or missed one.";
        assert_eq!(step(json!({ "games": games })), ("/puzzles#fork".into(), why.into()));
        assert_eq!(step(json!({ "games": games[..1] })).0, "/endgames#two-rooks");
    }

    #[test]
    fn a_stalemate_with_the_queen_leads_to_her_drill_until_it_is_done() {
        let game = json!({
            "side": "white", "learner": "Di", "opponent": "Ed", "result": "1/2-1/2",
            "fen": "7k/8/8/8/8/8/8/K5Q1 w - - 0 1", "date": "2026.01.01", "moves": ["g1g6"],
        });
        let why = "You had a queen against the bare king of Ed, and did not win.";
        assert_eq!(step(json!({ "games": [game] })), ("/endgames#queen".into(), why.into()));
        let done = json!({ "done": 1 });
        let drills = json!({ "queen": done, "rook": done, "two-rooks": done });
        assert_eq!(step(json!({ "games": [game], "endgames": drills })).0, "/play#new");
    }
}
