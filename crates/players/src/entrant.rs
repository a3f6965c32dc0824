//! A spec that has been checked, and can start players.

use std::{
    fmt,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::Arc,
};

use plylab_formats::games::Revision;

use crate::{
    Context, Fault, Limit, Player, Spec,
    builtin::Builtin,
    cause::Cause,
    git::Build,
    program::Program,
    spec::Source,
    uci::{Declared, Numeric, Uci},
};

/// A player that cannot be prepared.
#[derive(Debug, thiserror::Error)]
#[error("{player}: {cause}")]
pub struct Error {
    player: String,
    cause: Box<Cause>,
}

/// Starts the players of one kind.
pub(crate) trait Factory: Send + Sync {
    fn start(&self, limit: Limit) -> Result<Box<dyn Player>, Fault>;
    fn fingerprint(&self) -> String;
    fn is_in_process(&self) -> bool;
    fn memory(&self, limit: Limit) -> u64;
    fn declared_options(&self) -> Vec<Declared>;
}

/// An engine with its settings, fixed for a run.
#[derive(Clone)]
pub struct Entrant {
    spec: Spec,
    revision: Option<Revision>,
    factory: Arc<dyn Factory>,
}

impl Spec {
    /// Reads, builds and checks everything that the player needs, so that a mistake shows before
    /// any game.
    pub fn prepare(&self, context: &Context) -> Result<Entrant, Error> {
        let revision = self.revision()?;
        let spec = self.at_commit(revision.as_ref());
        let factory = spec.factory(context).map_err(|cause| spec.refuse(cause))?;
        Ok(Entrant { spec, revision, factory })
    }

    /// What a `git=` player is built from.
    #[doc(hidden)]
    pub fn revision(&self) -> Result<Option<Revision>, Error> {
        let Source::Git(revision) = &self.source else { return Ok(None) };
        let build = Build::find(self, revision).map_err(|cause| self.refuse(cause))?;
        Ok(build.pin.map(|pin| pin.revision))
    }

    /// The same player, written so that it means the same tomorrow: with its commit in place of a
    /// revision. A branch or a tag stays its name.
    #[doc(hidden)]
    pub fn pinned(&self) -> Result<Self, Error> {
        Ok(self.at_commit(self.revision()?.as_ref()))
    }

    /// Finds the mistakes that show without building anything. A file for which `is_to_come`
    /// holds need not exist yet.
    pub fn check(&self, is_to_come: &dyn Fn(&Path) -> bool) -> Result<(), Error> {
        let mut present = self.clone();
        present.options.retain(|(_, value)| !is_to_come(Path::new(value)));
        let checked = match &self.source {
            Source::Git(revision) => self
                .arguments()
                .and(self.dir())
                .and_then(|_| Ok(Build::find(self, revision)?))
                .map(drop),
            _ => present.factory(&Context::default()).map(drop),
        };
        checked.map_err(|cause| self.refuse(cause))
    }

    fn factory(&self, context: &Context) -> Result<Arc<dyn Factory>, Cause> {
        Ok(match self.program(context)? {
            Some(program) => Arc::new(Uci::new(self, program, context)?),
            None => Arc::new(Builtin::new(&self.options)?),
        })
    }

    /// Finds or builds its program. The built-in engine has none.
    pub(crate) fn program(&self, context: &Context) -> Result<Option<PathBuf>, Cause> {
        let dir = self.dir()?;
        Ok(match &self.source {
            Source::Builtin => None,
            Source::Program(name) => Some(Program::find(name, dir)?),
            Source::Git(revision) => Some(Build::find(self, revision)?.program(context)?),
        })
    }

    fn dir(&self) -> Result<Option<&Path>, Cause> {
        match self.setting("dir").map(Path::new) {
            Some(dir) if !dir.is_dir() => Err(Cause::Dir(dir.into())),
            dir => Ok(dir),
        }
    }

    fn refuse(&self, cause: impl Into<Cause>) -> Error {
        Error { player: self.name().into(), cause: Box::new(cause.into()) }
    }
}

impl Entrant {
    /// The spec that it was prepared from, with a commit in place of a revision.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// What it was built from, if it is a `git=` player.
    #[doc(hidden)]
    pub fn revision(&self) -> Option<&Revision> {
        self.revision.as_ref()
    }

    /// A hash of all that decides its moves, apart from the limit: program, arguments and options.
    pub fn fingerprint(&self) -> String {
        self.factory.fingerprint()
    }

    /// Starts a player, sized for `limit`.
    pub fn start(&self, limit: Limit) -> Result<Box<dyn Player>, Fault> {
        self.factory.start(limit)
    }

    /// Whether its players think on the calling thread, so that more threads than cores gain nothing.
    pub fn is_in_process(&self) -> bool {
        self.factory.is_in_process()
    }

    /// The value that a whole-number option has for this player, and the range that it takes.
    pub fn spin_option(&self, name: &str) -> Result<(i64, RangeInclusive<i64>), Error> {
        Declared::spin(&self.factory.declared_options(), name, self.given(name))
            .map_err(|cause| self.spec.refuse(cause))
    }

    /// An option that may be given a number, whole or not.
    #[doc(hidden)]
    pub fn numeric_option(&self, name: &str) -> Result<Numeric, Error> {
        Declared::numeric(&self.factory.declared_options(), name, self.given(name))
            .map_err(|cause| self.spec.refuse(cause))
    }

    /// The options whose value is a number, in the engine's order.
    #[doc(hidden)]
    pub fn numeric_options(&self) -> Vec<Numeric> {
        let all = self.factory.declared_options();
        let numeric =
            |it: &Declared| Declared::numeric(&all, it.name(), self.given(it.name())).ok();
        all.iter().filter_map(numeric).filter(|option| option.value.is_some()).collect()
    }

    /// The value that the spec gives an option.
    fn given(&self, name: &str) -> Option<&str> {
        let given = self.spec.options.iter().rfind(|(other, _)| other.eq_ignore_ascii_case(name));
        given.map(|(_, value)| value.as_str())
    }

    /// About how many bytes one of its players holds.
    pub fn memory(&self, limit: Limit) -> u64 {
        self.factory.memory(limit)
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entrant({})", self.spec)
    }
}
