//! The pages in headless Chromium. The tests themselves are in each crate's `browser` folder.

use std::process::Command;

use crate::support::repository;

fn passes(tests: &str) -> bool {
    let status = Command::new("node")
        .args(["--test", "--test-reporter=spec", tests])
        .env("PLYLAB_BIN", env!("CARGO_BIN_EXE_plylab"))
        .current_dir(repository("crates"))
        .status();
    status.expect("node is on the PATH").success()
}

#[test]
#[ignore = "needs Node, Chromium and `npm ci`; .ci/test-page runs it"]
fn a_learner_uses_every_section_of_the_page() {
    assert!(passes("coach/browser/page.test.js"));
}

#[test]
#[ignore = "needs Node, Chromium and `npm ci`; .ci/test-page runs it"]
fn an_author_follows_the_queue_on_the_dashboard() {
    assert!(passes("dashboard/browser/dashboard.test.js"));
}
