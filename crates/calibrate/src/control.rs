//! The negative control: the usual weak bot, an engine with random moves mixed in. It is given the
//! people's mean loss, and then has to fail the tests that the levels pass.

use plylab_engine::{Engine, Evaluation, Limits};
use plylab_rules::{Game, Move};
use plylab_stats::Rng;
use rayon::prelude::*;

use crate::{
    Control, Status, Style, Test,
    error::Result,
    habits::{self, Chances, Seen},
    judge::Judge,
    people::Moment,
    style,
    trial::Trial,
    verdict::Topic,
};

const DEPTH: u32 = 3;
/// The control gets only this fraction of a level's moves and games, as it differs plainly from people.
const EFFORT: usize = 4;

fn engine_move(game: &Game) -> Option<Move> {
    let found =
        Engine::with_evaluation(Evaluation::linear()).search(game, &Limits::default().depth(DEPTH));
    found.best().map(|line| line.moves[0])
}

/// A random move and a uniform draw. The move is played if the draw is below the share of random moves.
fn random_move(game: &Game, seed: u64) -> (Option<Move>, f64) {
    let mut rng = Rng::stream(seed, game.moves().len() as u64);
    (rng.choose(&game.position().legal_moves()).copied(), rng.unit())
}

pub(crate) fn run(trial: &Trial, judge: &mut Judge, people: &Style) -> Result<Control> {
    let (settings, work) = (trial.settings, trial.work);
    let mut moments = trial.band(settings.focus);
    moments.truncate(moments.len().div_ceil(EFFORT));
    let random = |moment: &Moment| random_move(&moment.game(), moment.seed(settings.seed));
    let pairs = |moment: &Moment| {
        [engine_move(&moment.game()), random(moment).0]
            .map(|mv| moment.against(mv.unwrap_or(moment.played())))
    };
    let pairs: Vec<_> = moments.par_iter().map(pairs).collect();
    let losses = judge.losses(pairs.as_flattened(), work)?;
    let losses = losses.as_chunks::<2>().0;
    let total = |of: fn(&[[f64; 2]; 2]) -> f64| losses.iter().map(of).sum::<f64>();
    let (person, engine) = (total(|it| it[0][0]), total(|it| it[0][1]));
    let spread = (total(|it| it[1][1]) - engine).max(f64::MIN_POSITIVE);
    let random_share = ((person - engine) / spread).clamp(0.0, 1.0);

    let seen = Seen::all(&moments, |moment| chances(&moment.game(), random_share));
    let (pairs, losses): (Vec<_>, Vec<_>) = (moments.iter().zip(&pairs).zip(losses))
        .map(|((moment, pairs), losses)| {
            let which = usize::from(random(moment).1 < random_share);
            (pairs[which], losses[which])
        })
        .unzip();
    let pick = |game: &Game, seed| match random_move(game, seed) {
        (mv, draw) if draw < random_share => mv,
        _ => engine_move(game),
    };
    let key = (DEPTH, random_share, plylab_engine::fingerprint());
    let games =
        style::of_player(key, pick, settings.games.div_ceil(EFFORT as u64), settings, work)?;
    let tests = vec![
        habits::prediction(&seen),
        habits::habits(&seen, &moments, &pairs, &losses),
        style::compare(&games, people),
    ];
    Ok(Control { depth: DEPTH, random_share, moves: moments.len(), tests, _non_exhaustive: () })
}

/// Passed if the control fails every test, and failed if it passes any.
pub(crate) fn test(control: &Control) -> Test {
    let reversed = control.tests.iter().map(|test| match test.status {
        Status::Failed => Status::Passed,
        Status::Passed => Status::Failed,
        other => other,
    });
    Test {
        status: reversed.max().unwrap_or(Status::NotMeasured),
        ..Topic::Control.test(Vec::new())
    }
}

fn chances(game: &Game, random_share: f64) -> Chances {
    let (moves, best) = (game.position().legal_moves(), engine_move(game));
    let each = random_share / moves.len() as f64;
    moves
        .iter()
        .map(|&mv| (mv, each + f64::from(Some(mv) == best) * (1.0 - random_share)))
        .collect()
}
