//! What can be wrong with a pipeline.

/// Why a pipeline cannot be read or run. Each message is complete.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in the file, or in a value that was set for it.
    #[error("{file}:{line}: {message}")]
    Mistake {
        /// The file, or the name of the built-in pipeline.
        file: String,
        /// The line, from 1.
        line: usize,
        /// What is wrong.
        message: String,
    },

    /// The pipeline, a variable or a folder that was asked for cannot be had.
    #[error("{0}")]
    Request(String),

    /// The run folder cannot be used.
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
}

impl Error {
    /// Whether the fault lies in what the user asked for, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Store(error) => error.is_bad_input(),
            _ => true,
        }
    }
}

/// A mistake at a byte offset of the file, which [`Source`](crate::Source) turns into an [`Error`].
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) offset: usize,
    pub(crate) message: String,
}

impl Mistake {
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}

/// How alike two names must be, from 0 to 1, for one to be taken as a slip for the other.
const LIKENESS: f64 = 0.5;

/// Says that `name` is no known `kind` of thing, and gives the nearest that is, or else all.
pub(crate) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match nearest(name, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("the choices are {}", known.join(", ")),
    };
    format!("unknown {kind} `{name}`; {advice}")
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    known
        .iter()
        .map(|known| (strsim::normalized_damerau_levenshtein(&name, known), *known))
        .filter(|(likeness, _)| *likeness >= LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}
