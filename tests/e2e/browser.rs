//! The beginner's page in headless Chromium. The tests themselves are in `crates/coach/browser`.

use std::process::Command;

use crate::support::repository;

#[test]
#[ignore = "needs Node, Chromium and `npm ci`; .ci/test-page runs it"]
fn a_learner_uses_every_section_of_the_page() {
    let status = Command::new("node")
        .args(["--test", "--test-reporter=spec", "browser/page.test.js"])
        .env("PLYLAB_BIN", env!("CARGO_BIN_EXE_plylab"))
        .current_dir(repository("crates/coach"))
        .status();
    assert!(status.expect("node is on the PATH").success());
}
