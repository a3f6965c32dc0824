//! The address of a run's report, and back. It follows the folders, so a pipeline's links to its
//! stages' reports hold here too.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use plylab_report::REPORT_FILE;

const PREFIX: &str = "/runs/";

/// For a run folder that is given from the dashboard's own.
pub(crate) fn to_report(folder: &Path) -> String {
    let steps = folder
        .iter()
        .map(|step| format!("{}/", utf8_percent_encode(&step.to_string_lossy(), NON_ALPHANUMERIC)));
    format!("{PREFIX}{}{REPORT_FILE}", steps.collect::<String>())
}

/// The folder that such an address names. It never leads out of the dashboard's own.
pub(crate) fn folder_of(address: &str) -> Option<PathBuf> {
    let steps = address.strip_prefix(PREFIX)?.strip_suffix(REPORT_FILE)?;
    let folder = PathBuf::from(&*percent_decode_str(steps).decode_utf8().ok()?);
    folder.components().all(|step| matches!(step, Component::Normal(_))).then_some(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_leads_to_its_folder_and_never_outside() {
        for folder in ["", "sprt-001", "night/a b#?%é.1"] {
            assert_eq!(folder_of(&to_report(Path::new(folder))), Some(folder.into()));
        }
        for steps in ["../", "a/../../", "%2e%2e/", "%2Fetc/", "/etc/", "%ff/"] {
            assert_eq!(folder_of(&format!("/runs/{steps}report.html")), None, "{steps}");
        }
    }
}
