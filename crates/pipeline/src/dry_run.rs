//! What a run would do, found without doing any of it.

use std::path::Path;

use plylab_store::Manifest;

use crate::{
    Action, Ending, Error, Need, Plan,
    gate::{Gate, folder, reads},
    reuse::{Survey, need},
    run::KIND,
};

impl Plan<'_> {
    /// What each step needs, given what `out` holds. Nothing is written there.
    pub fn dry_run(&self, out: &Path) -> Result<Vec<Need>, Error> {
        if let Ok(Manifest { kind, .. }) = Manifest::read(out)
            && kind != KIND
        {
            let out = out.display();
            return Err(Error::Request(format!("{out} was made by `{kind}`, not by a pipeline")));
        }
        let mut needs = Vec::new();
        // Paths whose contents are yet to be seen, each with the step that settles them.
        let mut unsettled: Vec<(String, String)> = Vec::new();
        // The stages of which it is yet to be seen whether they pass.
        let (mut gate, mut open) = (Gate::default(), Vec::new());
        self.walk(&out.to_string_lossy(), |visit| {
            let step = &visit.step;
            open.retain(|stage| *stage != visit.stage.name);
            if let Some(reason) = gate.bars(visit, out) {
                gate.lacks(visit);
                needs.push(need(step, Action::Skip, reason));
                return Ok(false);
            }
            let awaited = unsettled.iter().rfind(|(path, _)| reads(step, path));
            let (need, ending) = match awaited {
                _ if let Some(test) =
                    visit.stage.if_passed.as_ref().filter(|it| open.contains(*it)) =>
                {
                    (need(step, Action::Depends, format!("it runs only if `{test}` passes")), None)
                }
                Some(_) if !out.join(&step.name).exists() => {
                    (need(step, Action::Run, "it has not run yet"), None)
                }
                Some((_, stage)) => {
                    let reason = format!("it runs again if what it takes from `{stage}` changes");
                    (need(step, Action::Depends, reason), None)
                }
                None => {
                    let survey = Survey::of(step, out, self.commands)?;
                    if survey.bring_back.is_some() {
                        // Later steps would be compared with files that are not in place yet.
                        unsettled.push((folder(out, &step.name), step.name.clone()));
                    }
                    (survey.need, survey.outcome.map(|outcome| outcome.ending))
                }
            };
            if ending.is_none() {
                open.push(visit.stage.name.clone());
                let kept = visit.at_stake.iter().map(|(_, file)| file.clone());
                let paths = kept.chain([folder(out, &step.name)]);
                unsettled.extend(paths.map(|path| (path, step.name.clone())));
            }
            needs.push(need);
            let may_pass = ending.is_none_or(|ending| ending == Ending::Done);
            gate.ended(visit, may_pass);
            Ok::<_, Error>(may_pass)
        })?;
        Ok(needs)
    }
}
