//! `plylab queue`.

mod add;
mod edit;
mod job;
mod list;
mod run;

use plylab_jobs::{Catalogue, Group};

const GROUP: Option<Group> = Some(Group::new(
    "Keep commands on disk, and run them in turn",
    "Example:\n  plylab queue add -- sprt --base git=main --new git=HEAD --tc 8+0.08\n  \
     plylab queue add --after last -- sprt --base git=main --new git=HEAD --tc 40+0.4\n  \
     plylab queue run",
));

pub(crate) fn with_queue(catalogue: Catalogue) -> Catalogue {
    catalogue
        .with::<add::AddJob>()
        .with::<run::RunJob>()
        .with::<list::ListJob>()
        .with::<edit::UpJob>()
        .with::<edit::RemoveJob>()
        .with::<edit::RetryJob>()
        .with::<job::OneJob>()
}
