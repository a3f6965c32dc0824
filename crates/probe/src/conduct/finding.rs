//! The ways in which an engine can break with UCI, and what a check of it comes to.

use std::fmt;

use serde::Serialize;

/// Something that an engine should not do. `docs/checking-engines.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Breach {
    Crash,
    Hang,
    NeverUciok,
    IllegalMove,
    NoMove,
    Late,
    DoubleBestmove,
    EarlyBestmove,
    IgnoresNodes,
    IgnoresDepth,
    IgnoresQuit,
    Child,
    SlowStart,
    Flood,
    LongLine,
    NonUtf8,
    Crlf,
    NoScore,
    IllegalPv,
    StopsShort,
    IgnoresSearchmoves,
    NoReadyokInSearch,
}

/// How much a [`Breach`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It loses games, stalls a match or leaves a process running.
    Fault,
    /// Games under a clock go on, but some programs or some uses are troubled by it.
    Warning,
}

impl Breach {
    fn severity(self) -> Severity {
        match self {
            Self::SlowStart
            | Self::Flood
            | Self::LongLine
            | Self::NonUtf8
            | Self::Crlf
            | Self::NoScore
            | Self::IllegalPv
            | Self::StopsShort
            | Self::IgnoresSearchmoves
            | Self::NoReadyokInSearch => Severity::Warning,
            _ => Severity::Fault,
        }
    }
}

/// The name that the JSON has.
impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The first time that an engine committed a [`Breach`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Which it is.
    pub kind: Breach,
    /// How much it matters.
    pub severity: Severity,
    /// The check in which it showed.
    pub check: &'static str,
    /// The later checks in which it showed again.
    pub again_in: Vec<&'static str>,
    /// What happened, as it reads after the engine's name.
    pub detail: String,
    /// The last lines sent to the engine.
    pub sent: Vec<String>,
}

impl Finding {
    pub(super) fn new(
        kind: Breach,
        check: &'static str,
        detail: String,
        sent: Vec<String>,
    ) -> Self {
        Self { kind, severity: kind.severity(), check, again_in: Vec::new(), detail, sent }
    }
}

/// One part of the examination.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// What it tries.
    pub name: &'static str,
    /// Whether the engine got as far.
    pub ran: bool,
}

/// How an engine behaved.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conduct {
    /// What it calls itself, or else what its spec does.
    pub name: String,
    /// Whether it has no fault, nor any warning if those count.
    pub passed: bool,
    /// In the order found.
    pub findings: Vec<Finding>,
    /// In the order tried.
    pub checks: Vec<CheckResult>,
}
