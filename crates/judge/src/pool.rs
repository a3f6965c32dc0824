//! As many engines as there are threads that ask, and the rule for one that fails.

use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use plylab_formats::Watch;
use plylab_players::{Entrant, Fault, FaultKind, Limit, Player, Reply, Request};
use plylab_rules::Game;

/// An engine can fail on every other position, so only this many restarts get a warning.
const MAX_WARNINGS: u32 = 10;
/// A player is replaced after this many searches, as engines leak. Ethereal 12 keeps the stack of
/// each one, and falls silent when the system has no more to give, after about 32,000.
const MAX_SEARCHES: u32 = 10_000;

/// Why a question got no answer.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{engine} {fault}, in the position {fen}")]
    Engine { engine: String, fen: String, fault: Fault },
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    #[error("interrupted")]
    Interrupted,
}

/// The players of one engine.
pub struct Pool<'a> {
    engine: Entrant,
    limit: Limit,
    watch: Watch<'a>,
    idle: Mutex<Vec<Idle>>,
    restarts: AtomicU32,
}

/// A player, and the searches that it has made.
type Idle = (Box<dyn Player>, u32);

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Pool<'a> {
    /// Players are started when they are needed, and sized for `limit`.
    pub fn new(engine: Entrant, limit: Limit, watch: &Watch<'a>) -> Self {
        Self { engine, limit, watch: watch.clone(), idle: Mutex::default(), restarts: 0.into() }
    }

    /// The engine.
    pub fn engine(&self) -> &Entrant {
        &self.engine
    }

    /// Its usual limit.
    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// Asks an idle player, as the first move of a new game, so that no answer depends on what it
    /// was asked before. One that fails is replaced, with a warning, and the new one is asked once.
    pub fn think(&self, request: &Request) -> Result<Reply, Error> {
        self.check_stop()?;
        let idle = lock(&self.idle).pop();
        let fault = match self.attempt(idle, request) {
            Ok(reply) => return Ok(reply),
            Err(fault) => fault,
        };
        let is_hopeless = fault.kind == FaultKind::Setup;
        let failure = self.failure(request.game, fault);
        if is_hopeless || matches!(failure, Error::Interrupted) {
            return Err(failure);
        }
        let reply =
            self.attempt(None, request).map_err(|fault| self.failure(request.game, fault))?;
        match self.restarts.fetch_add(1, Relaxed) + 1 {
            ..MAX_WARNINGS => self.watch.warn(format_args!("{failure}; it was started again")),
            MAX_WARNINGS => self.watch.warn(format_args!(
                "{failure}; it was started again, and later restarts are not listed"
            )),
            _ => {}
        }
        Ok(reply)
    }

    fn attempt(&self, idle: Option<Idle>, request: &Request) -> Result<Reply, Fault> {
        let (mut player, searches) = match idle {
            Some(idle) => idle,
            None => (self.engine.start(self.limit)?, 0),
        };
        player.new_game(request.game.variant())?;
        let reply = player.think(request)?;
        if searches + 1 < MAX_SEARCHES {
            lock(&self.idle).push((player, searches + 1));
        }
        Ok(reply)
    }

    pub(crate) fn check_stop(&self) -> Result<(), Error> {
        if self.watch.is_stopped() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// For an engine that moved in `game` and gave no score.
    pub fn no_score(&self, game: &Game) -> Error {
        let message = "gives a move but no `info score`, so it cannot judge moves";
        self.failure(game, Fault::new(FaultKind::Setup, message))
    }

    fn failure(&self, game: &Game, fault: Fault) -> Error {
        // Ctrl-C reaches the engines too, which is no fault of theirs.
        if fault.kind == FaultKind::Interrupted || self.watch.is_stopped() {
            return Error::Interrupted;
        }
        let (engine, fen) = (self.engine.spec().name().into(), game.position().to_string());
        Error::Engine { engine, fen, fault }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use plylab_formats::Event;
    use plylab_players::{Context, Spec};

    use super::*;

    /// The last of so many answers, from an engine whose process ends in a search if the shell
    /// command `crashes` succeeds.
    fn ask(searches: u32, crashes: &str) -> (Result<Reply, Error>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("flaky");
        let script = format!(
            "#!/bin/sh\nwhile read -r line; do case $line in\n\
             uci) echo uciok;; isready) echo readyok;; quit) exit;;\n\
             go*) {crashes} && exit 3\n\
             echo 'info depth 1 score cp 20'; echo 'bestmove e2e4';;\nesac; done\n"
        );
        std::fs::write(&program, script).unwrap();
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        let spec: Spec = program.to_str().unwrap().parse().unwrap();
        let warnings = Mutex::new(Vec::new());
        let watch = Watch::new(|event| {
            if let Event::Warning { text } = event {
                lock(&warnings).push(text);
            }
        });
        let pool = Pool::new(spec.prepare(&Context::default()).unwrap(), Limit::Depth(1), &watch);
        let think = || pool.think(&Request::new(&Game::default(), pool.limit()));
        let reply = (1..searches).fold(think(), |earlier, _| earlier.and_then(|_| think()));
        (reply, lock(&warnings).clone())
    }

    #[test]
    fn an_engine_that_crashes_is_started_again_once_and_not_in_silence() {
        let (reply, warnings) = ask(1, r#"mkdir "$0.crashed" 2>/dev/null"#);
        assert_eq!(reply.unwrap().mv.to().to_string(), "e4");
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].starts_with("flaky exited with status 3"), "{warnings:?}");

        let (reply, _) = ask(1, "true");
        assert!(
            matches!(reply, Err(Error::Engine { fault, .. }) if fault.kind == FaultKind::Crash)
        );
    }

    #[test]
    fn an_engine_is_replaced_before_it_wears_out() {
        let worn_out = format!("[ $((searches += 1)) -gt {MAX_SEARCHES} ]");
        let (reply, warnings) = ask(MAX_SEARCHES + 1, &worn_out);
        assert!(reply.is_ok() && warnings.is_empty(), "{warnings:?}");
    }
}
