//! The commits between two revisions, and which of them contains which.

use std::{
    collections::HashMap,
    path::Path,
    process::{Command, Stdio},
};

use plylab_formats::bisect::Commit;

use crate::{Error, error::printable};

/// Choosing a batch weighs every two commits.
const MAX_COMMITS: usize = 1000;

/// The place of the good revision, which is no suspect.
pub(super) const GOOD: usize = 0;

/// Commits by their places: the good revision, and then the suspects, parents first.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    /// For each commit, whether each other is itself or one of its ancestors.
    ancestors: Vec<Vec<bool>>,
}

impl Graph {
    /// From each suspect's parents, without those that come before the good revision.
    pub(super) fn new(parents: &[Vec<usize>]) -> Self {
        let count = parents.len() + 1;
        let alone = |commit| (0..count).map(|other| other == commit).collect::<Vec<_>>();
        let mut ancestors = vec![alone(GOOD)];
        for (commit, parents) in (1..).zip(parents) {
            let mut own = alone(commit);
            for &parent in parents {
                own.iter_mut().zip(&ancestors[parent]).for_each(|(own, theirs)| *own |= theirs);
            }
            ancestors.push(own);
        }
        Self { ancestors }
    }

    /// The place of the bad revision, which is the last, and so the number of suspects.
    pub(super) fn bad(&self) -> usize {
        self.ancestors.len() - 1
    }

    /// Whether a build of `commit` has the change that `other` made.
    pub(super) fn contains(&self, commit: usize, other: usize) -> bool {
        self.ancestors[commit][other]
    }

    /// Whether `new` has the change that `suspect` made, and `base` has not.
    pub(super) fn separates(&self, [base, new]: [usize; 2], suspect: usize) -> bool {
        self.contains(new, suspect) && !self.contains(base, suspect)
    }
}

pub(super) struct History {
    /// At their places in the graph.
    pub(super) commits: Vec<Commit>,
    pub(super) graph: Graph,
}

impl History {
    /// `find` gives a revision's hash.
    pub(super) fn read(
        repo: &Path,
        [good, bad]: [&str; 2],
        find: impl Fn(&str) -> Result<String, Error>,
    ) -> Result<Self, Error> {
        let refuse = |cause| Error::Git { repo: repo.into(), cause };
        git(repo, &["rev-parse", "--show-toplevel"]).map_err(|cause| {
            refuse(format!("not in a git working tree; name one with --repo ({cause})"))
        })?;
        let (from, to) = (find(good)?, find(bad)?);
        if from == to {
            return Err(refuse(format!("--good {good} and --bad {bad} are the same commit")));
        }
        let list = |range: &str, most: usize| {
            let most = format!("--max-count={most}");
            let order = ["rev-list", "--topo-order", "--reverse", "--format=%H %P%x00%s"];
            git(repo, &[&order[..], &[&most, range, "--"]].concat()).map_err(refuse)
        };
        let listing = list(&from, 1)? + "\n" + &list(&format!("{from}..{to}"), MAX_COMMITS + 1)?;
        let history = Self::parse(&listing);
        if history.graph.bad() > MAX_COMMITS {
            let advice = "narrow them down with `plylab sprt` first";
            return Err(refuse(format!("{good}..{bad} has over {MAX_COMMITS} commits; {advice}")));
        }
        if history.graph.bad() == GOOD || !history.graph.contains(history.graph.bad(), GOOD) {
            return Err(refuse(format!(
                "--good {good} is not an ancestor of --bad {bad}; `git merge-base` names one"
            )));
        }
        Ok(history)
    }

    /// Reads lines of `HASH PARENT...\0SUBJECT`, the good revision's first.
    fn parse(listing: &str) -> Self {
        let (mut commits, mut parents, mut places) = (Vec::new(), Vec::new(), HashMap::new());
        for (hashes, subject) in listing.lines().filter_map(|line| line.split_once('\0')) {
            let mut hashes = hashes.split_whitespace();
            let hash = hashes.next().unwrap_or_default();
            parents.push(hashes.filter_map(|parent| places.get(parent).copied()).collect());
            places.insert(hash, commits.len());
            let subject = printable(subject);
            commits.push(Commit { hash: hash.into(), subject, _non_exhaustive: () });
        }
        Self { commits, graph: Graph::new(parents.get(1..).unwrap_or_default()) }
    }
}

/// What git prints, or else what it complains of.
fn git(repo: &Path, args: &[&str]) -> Result<String, String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(repo).args(args).stdin(Stdio::null());
    // A git hook sets these to its own repository.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    let output = command.output().map_err(|cause| format!("cannot run git: {cause}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
