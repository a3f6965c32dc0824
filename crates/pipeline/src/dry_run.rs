//! What a run would do, found without doing any of it.

use std::path::{MAIN_SEPARATOR, Path};

use plylab_store::Manifest;

use crate::{
    Action, Ending, Error, Need, Plan, Step,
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
        self.walk(&out.to_string_lossy(), |visit| {
            let step = &visit.step;
            let awaited = unsettled.iter().rfind(|(path, _)| reads(step, path));
            let (need, ending) = match awaited {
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
                        unsettled.push((folder(out, step), step.name.clone()));
                    }
                    (survey.need, survey.outcome.map(|outcome| outcome.ending))
                }
            };
            if ending.is_none() {
                let kept = visit.at_stake.iter().map(|(_, file)| file.clone());
                let paths = kept.chain([folder(out, step)]);
                unsettled.extend(paths.map(|path| (path, step.name.clone())));
            }
            needs.push(need);
            Ok::<_, Error>(ending.is_none_or(|ending| ending == Ending::Done))
        })?;
        Ok(needs)
    }
}

fn folder(out: &Path, step: &Step) -> String {
    out.join(&step.name).to_string_lossy().into_owned()
}

/// Whether one of the step's values has `path` in it, or a file within it.
fn reads(step: &Step, path: &str) -> bool {
    step.settings.iter().any(|setting| {
        let path = if setting.is_spec { path.replace(',', ",,") } else { path.to_owned() };
        setting.value.match_indices(&path).any(|(start, _)| {
            let next = setting.value[start + path.len()..].chars().next();
            next.is_none_or(|next| ['/', MAIN_SEPARATOR, ',', ' '].contains(&next))
        })
    })
}
