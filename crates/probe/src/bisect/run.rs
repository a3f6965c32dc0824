//! Playing a bisection in its run folder. Each batch is a match, in a run folder of its own.

use std::path::Path;

use plylab_arena::{Conditions, Contest, Event, MAX_GAMES};
use plylab_formats::{
    Unit, Watch,
    bisect::{BisectSummary, BisectVerdict, percent, short_hash},
    lab::Snapshot,
};
use plylab_players::Spec;
use plylab_rules::Variant;
use plylab_store::{Resume, Run};

use super::{
    PreparedBisect,
    history::GOOD,
    inquiry::{Inquiry, Step},
    summary::summarise,
};
use crate::{Error, error::printable};

const JOURNAL: &str = "batches";
const BATCHES_FOLDER: &str = "batches";

impl PreparedBisect {
    /// Plays or resumes the run in `folder`. Its summary is written after every batch.
    pub fn run(self, folder: &Path, watch: &Watch) -> Result<BisectSummary, Error> {
        let resume = Resume::new().may_grow("max_games").may_change("confidence");
        let run = Run::open(folder, self.manifest.clone(), &resume)?;
        let mut inquiry = Inquiry::new(&self.history.graph, self.bisect.min_loss);
        let mut journal = run.journal(JOURNAL, |_, step| inquiry.add(step))?;
        loop {
            let belief = inquiry.belief();
            let mut summary = summarise(&self.bisect, &self.history, &inquiry, &belief);
            let allowed =
                (self.bisect.max_games.unwrap_or(MAX_GAMES)).saturating_sub(summary.games);
            let fresh = self.fresh_openings().saturating_sub(summary.games / 2);
            let is_open = summary.verdict == BisectVerdict::Undecided;
            if is_open && fresh == 0 {
                let warning = "the book is used up, and games under this limit would repeat; \
                               take a larger book, or none";
                summary.warnings.push(warning.into());
            }
            summary.interrupted = is_open && allowed > 0 && fresh > 0;
            run.write_summary(&summary)?;
            if !summary.interrupted || watch.is_stopped() {
                run.publish_now(Snapshot::new(Unit::Games, summary.games, self.bisect.max_games));
                summary.warnings.iter().for_each(|warning| watch.warn(warning));
                return Ok(summary);
            }

            let (pairing, pairs) = inquiry.next_batch(&belief, self.bisect.batch / 2);
            let batch = (pairing, pairs.min(allowed / 2).min(fresh));
            let step = match self.skipped(&inquiry, pairing, watch) {
                Ok(None) => {
                    self.announce(&summary, batch, watch);
                    self.play(&run, &inquiry, batch, watch)
                }
                skipped => skipped,
            };
            // What a stop cut short is no fault of a commit.
            if !watch.is_stopped()
                && let Some(step) = step?
            {
                journal.append(&step)?;
                journal.sync()?;
                inquiry.add(step);
            }
        }
    }

    /// The pairs that can be played before one repeats. Under a clock none does.
    fn fresh_openings(&self) -> u64 {
        let is_timed = self.bisect.conditions.limit.is_some_and(|limit| limit.is_timed());
        self.book_size.filter(|_| !is_timed).unwrap_or(u64::MAX)
    }

    fn name(&self, commit: usize) -> &str {
        short_hash(&self.history.commits[commit].hash)
    }

    /// Builds the commits that have not played yet, and gives up on the first that has no engine.
    fn skipped(
        &self,
        inquiry: &Inquiry,
        pairing: [usize; 2],
        watch: &Watch,
    ) -> Result<Option<Step>, Error> {
        let is_new = |&commit: &usize| {
            ![GOOD, self.history.graph.bad()].contains(&commit) && inquiry.games_of(commit) == 0
        };
        for commit in pairing.into_iter().filter(is_new) {
            let spec = self.bisect.spec(&self.history.commits[commit].hash)?;
            if let Err(cause) = self.try_out(&spec) {
                if !watch.is_stopped() {
                    watch.warn(format_args!("skipping {}: {cause}", spec.name()));
                }
                // The build's log, which the rest of the message names, is replaced by the next.
                let cause = printable(cause.split([';', '\n']).next().unwrap_or_default());
                return Ok(Some(Step::Skipped { commit, cause }));
            }
        }
        Ok(None)
    }

    /// Builds a commit and has it begin a game, or says why it cannot.
    fn try_out(&self, spec: &Spec) -> Result<(), String> {
        let entrant = spec.prepare(&self.host.context).map_err(|error| {
            error.to_string().trim_start_matches(&format!("{}: ", spec.name())).to_owned()
        })?;
        let Conditions { limit, openings, .. } = &self.bisect.conditions;
        let variant = if openings.chess960 { Variant::Chess960 } else { Variant::Standard };
        let begin = |limit| entrant.start(limit)?.new_game(variant);
        limit.map_or(Ok(()), begin).map_err(|fault| fault.to_string())
    }

    fn announce(
        &self,
        summary: &BisectSummary,
        (pairing, pairs): ([usize; 2], u64),
        watch: &Watch,
    ) {
        let [base, new] = pairing.map(|commit| self.name(commit));
        let standing = (summary.games > 0).then(|| {
            let likeliest = summary.likeliest.last().map_or("", |hash| short_hash(hash));
            let [probability, no_loss] = [summary.probability, summary.no_loss].map(percent);
            format!("after {} games, {likeliest} {probability}, no loss {no_loss}; ", summary.games)
        });
        let (standing, games) = (standing.unwrap_or_default(), 2 * pairs);
        watch.note(format_args!("{standing}{new} plays {games} games against {base}"));
    }

    /// Plays a batch, or what is left of it, from openings that no earlier batch had.
    fn play(
        &self,
        run: &Run,
        inquiry: &Inquiry,
        (pairing @ [base, new], pairs): ([usize; 2], u64),
        watch: &Watch,
    ) -> Result<Option<Step>, Error> {
        let (before, mut conditions) = (inquiry.evidence.games(), self.bisect.conditions.clone());
        conditions.openings.skip_openings += before / 2;
        let spec = |commit: usize| self.bisect.spec(&self.history.commits[commit].hash);
        let mut contest = Contest::games(vec![spec(new)?, spec(base)?], 2 * pairs, conditions);
        // A commit that crashes has lost Elo too.
        contest.max_forfeits = 100.0;

        let mut listener = |event: Event| match event {
            Event::Started(progress) | Event::Progress(progress) => {
                let (done, total) = (before + progress.games, self.bisect.max_games);
                watch.count(Unit::Games, done, total);
                run.publish(|| Snapshot::new(Unit::Games, done, total));
            }
            _ => {}
        };
        // The warnings before play are of the machine, and the same for every batch.
        let mut before_play = |event: Event| match event {
            Event::Warning(text) if inquiry.batches == 0 => watch.warn(text),
            _ => {}
        };
        let name = format!("{:03}-{}-{}", inquiry.batches + 1, self.name(base), self.name(new));
        let folder = run.path(BATCHES_FOLDER).join(name);
        let prepared = contest.prepare(self.host.clone(), &mut before_play)?;
        let summary = prepared.run(&folder, watch.flag(), &mut listener)?;
        let (duel, forfeits) = (summary.duel.filter(|_| !summary.interrupted), summary.forfeits);
        Ok(duel.map(|duel| Step::Played { pairing, pairs: duel.pentanomial, forfeits }))
    }
}
