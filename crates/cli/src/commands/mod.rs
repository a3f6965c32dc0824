//! The jobs that only make sense on a terminal, since they print as they go.

mod completions;
mod cutechess;
mod dashboard;
mod dump;
mod filter;
mod queue;
mod resume;
mod serve;
mod status;

pub(crate) use self::{
    completions::CompletionsJob,
    cutechess::{CutechessJob, FastchessJob},
    dashboard::DashboardJob,
    dump::DumpJob,
    filter::FilterJob,
    queue::with_queue,
    resume::ResumeJob,
    serve::ServeJob,
    status::StatusJob,
};
