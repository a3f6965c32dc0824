//! The jobs that only make sense on a terminal, since they print as they go.

mod completions;
mod cutechess;
mod dump;
mod serve;

pub(crate) use self::{
    completions::CompletionsJob,
    cutechess::{CutechessJob, FastchessJob},
    dump::DumpJob,
    serve::ServeJob,
};
