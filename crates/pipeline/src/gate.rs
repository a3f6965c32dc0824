//! Which steps are left out, given how the earlier ones ended.

use std::{
    collections::BTreeMap,
    path::{MAIN_SEPARATOR, Path},
};

use crate::{Step, plan::Visit};

#[derive(Default)]
pub(crate) struct Gate {
    /// For each stage, whether its latest step passed.
    passed: BTreeMap<String, bool>,
    /// The steps that have no results.
    missing: Vec<String>,
}

impl Gate {
    /// Why a step under `out` cannot run, if it cannot.
    pub(crate) fn bars(&self, visit: &Visit<'_>, out: &Path) -> Option<String> {
        let failed =
            visit.stage.if_passed.as_ref().filter(|&it| self.passed.get(it) == Some(&false));
        let lacking = self.missing.iter().find(|&name| reads(&visit.step, &folder(out, name)));
        let failed = failed.map(|stage| format!("`{stage}` did not pass"));
        failed.or(lacking.map(|stage| format!("it needs the results of `{stage}`")))
    }

    pub(crate) fn ended(&mut self, visit: &Visit<'_>, has_passed: bool) {
        self.passed.insert(visit.stage.name.clone(), has_passed);
    }

    /// For a step that broke or was left out.
    pub(crate) fn lacks(&mut self, visit: &Visit<'_>) {
        self.ended(visit, false);
        self.missing.push(visit.step.name.clone());
    }
}

pub(crate) fn folder(out: &Path, step: &str) -> String {
    out.join(step).to_string_lossy().into_owned()
}

/// Whether one of the step's values has `path` in it, or a file within it.
pub(crate) fn reads(step: &Step, path: &str) -> bool {
    step.settings.iter().any(|setting| {
        let path = if setting.is_spec { path.replace(',', ",,") } else { path.to_owned() };
        setting.value.match_indices(&path).any(|(start, _)| {
            let next = setting.value[start + path.len()..].chars().next();
            next.is_none_or(|next| ['/', MAIN_SEPARATOR, ',', ' '].contains(&next))
        })
    })
}
