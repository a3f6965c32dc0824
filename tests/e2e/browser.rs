//! The pages in headless browsers. The tests themselves are in each crate's `browser` folder.

use std::process::Command;

use crate::support::repository;

const LEARNER: [&str; 4] = [
    "coach/browser/page.test.js",
    "coach/browser/mishaps.test.js",
    "coach/browser/screens.test.js",
    "coach/browser/games.test.js",
];

fn passes(browser: &str, tests: &[&str]) -> bool {
    let status = Command::new("node")
        .args(["--test", "--test-reporter=spec", "--test-concurrency=1"])
        .args(tests)
        .env("PLYLAB_BIN", env!("CARGO_BIN_EXE_plylab"))
        .env("PLYLAB_BROWSER", browser)
        .current_dir(repository("crates"))
        .status();
    status.expect("node is on the PATH").success()
}

#[test]
#[ignore = "needs Node, Chromium and `npm ci`; .ci/test-page runs it"]
fn a_learner_uses_every_section_of_the_page() {
    assert!(passes("chromium", &LEARNER));
}

#[test]
#[ignore = "needs Node, Firefox and `npm ci`; .ci/test-page runs it"]
fn a_learner_does_so_in_firefox() {
    assert!(passes("firefox", &LEARNER));
}

#[test]
#[ignore = "needs Node, Chromium and `npm ci`; .ci/test-page runs it"]
fn an_author_follows_the_queue_on_the_dashboard() {
    assert!(passes("chromium", &["dashboard/browser/dashboard.test.js"]));
}
