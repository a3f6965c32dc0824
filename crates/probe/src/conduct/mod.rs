//! Testing whether an engine keeps to UCI.

mod checks;
mod finding;
mod search;
mod session;
mod talk;

use std::time::Duration;

use plylab_formats::{Unit, Watch};
use plylab_players::{Context, Launcher, Spec};

pub use self::finding::{Breach, CheckResult, Conduct, Finding, Severity};
use self::{
    checks::CHECKS,
    session::Session,
    talk::{Lost, Talk},
};
use crate::{Error, error::require};

const HANDSHAKE: &str = "the handshake";

/// An engine that crashes or hangs is started again for the next check, so many times in all.
const MAX_PROCESSES: usize = 3;

/// Puts an engine through all the checks. An answer may be late by `margin`, and if `is_strict`, a
/// warning fails it as a fault does.
pub fn check_engine(
    spec: &Spec,
    (margin, is_strict): (Duration, bool),
    context: &Context,
    watch: &Watch,
) -> Result<Conduct, Error> {
    require(spec.limit().is_none(), "the checks have their own limits, so give none")?;
    let found = Launcher::new(spec, context);
    let launcher = found.map_err(|fault| Error::Settings(format!("{}: {fault}", spec.name())))?;
    let advice = "`builtin` is no UCI process; check the program plylab-engine";
    let launcher = launcher.ok_or_else(|| Error::Settings(advice.into()))?;

    let (mut name, mut findings, mut done) = (spec.name().to_owned(), Vec::new(), 0);
    for _ in 0..MAX_PROCESSES {
        let wire = launcher.spawn().map_err(|cause| {
            Error::Settings(format!("{} cannot be started: {cause}", spec.name()))
        })?;
        let mut session = Session { talk: Talk::new(wire, &mut findings, watch), margin };
        match shake_hands(&mut session, spec, launcher.options(), &mut name)? {
            Ok(()) => {}
            Err(Lost::Failed) => break,
            Err(Lost::Interrupted) => return Err(Error::Interrupted),
        }
        for (check, run) in &CHECKS[done..] {
            watch.count(Unit::Other("checks".into()), done as u64, Some(CHECKS.len() as u64));
            (session.talk.check, done) = (check, done + 1);
            match run(&mut session) {
                Ok(()) => {}
                Err(Lost::Failed) => break,
                Err(Lost::Interrupted) => return Err(Error::Interrupted),
            }
        }
        // Each further hang would take as long to tell.
        if done == CHECKS.len() || session.talk.findings.iter().any(|it| it.kind == Breach::Hang) {
            break;
        }
    }
    let names = [HANDSHAKE].into_iter().chain(CHECKS.map(|(name, _)| name));
    let checks = names.enumerate().map(|(place, name)| CheckResult { name, ran: place <= done });
    let passed = findings.iter().all(|it| it.severity == Severity::Warning && !is_strict);
    Ok(Conduct { name, passed, findings, checks: checks.collect() })
}

/// The outer error is the user's: an option that the engine does not have.
fn shake_hands(
    session: &mut Session,
    spec: &Spec,
    options: &[(String, String)],
    name: &mut String,
) -> Result<Result<(), Lost>, Error> {
    session.talk.check = HANDSHAKE;
    let introduction = match session.greet(options) {
        Ok(introduction) => introduction,
        Err(lost) => return Ok(Err(lost)),
    };
    if let Some(own) = introduction.name {
        *name = own;
    }
    for ((option, value), is_declared) in options.iter().zip(introduction.declared) {
        require(is_declared, format!("{} has no option {option:?}", spec.name()))?;
        require(!value.contains(['\n', '\r']), format!("{option} takes one line of text"))?;
    }
    let set = options.iter().try_for_each(|(option, value)| {
        session.send(&format!("setoption name {option} value {value}"))
    });
    Ok(set.and_then(|()| session.ready()))
}
