//! The report of a run in any state.

use std::path::Path;

use plylab_formats::{Kind, lab::RunState};
use plylab_report::Report;
use plylab_store::Manifest;

use crate::Failure;

/// Writes the report of the run in `folder`. That of an unfinished run gives its present standing.
pub(crate) fn report(folder: &Path) -> Result<Report, Failure> {
    let kind = Kind::named(&Manifest::read(folder)?.kind);
    let runs = super::survey(folder);
    let Some((run, stages)) = runs.split_first() else { return Ok(plylab_report::write(folder)?) };
    if let Some(problem) = &run.problem {
        return Err(Failure::bad_input(problem));
    }
    let report = if run.state == RunState::Finished {
        plylab_report::write(folder)
    } else if run.has_current_summary {
        plylab_report::write_unfinished(folder, run, stages, Some(folder))
    } else if matches!(kind, Some(Kind::Match | Kind::Sprt)) {
        // The folder's own files are its run's to write.
        let copy = tempfile::tempdir().map_err(Failure::broken)?;
        plylab_arena::files_so_far(folder, copy.path())
            .map_err(|error| Failure::of(error.is_bad_input(), error))?;
        plylab_report::write_unfinished(folder, run, stages, Some(copy.path()))
    } else {
        plylab_report::write_unfinished(folder, run, stages, None)
    };
    Ok(report?)
}
