//! A player as the user writes it: `builtin,weights=new.toml` or `stockfish,name=sf,nodes=1000`.

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use plylab_formats::games::Revision;

use crate::{
    Limit, LimitError,
    builtin::{level_effort, level_name},
    cause::Cause,
    git::WORKTREE,
};

const KEYS: [&str; 17] = [
    "name",
    "nodes",
    "soft-nodes",
    "depth",
    "movetime",
    "tc",
    "weights",
    "network",
    "level",
    "levels",
    "args",
    "dir",
    "repo",
    "build",
    "bin",
    "patch",
    "option.NAME",
];

/// What a level gets in a run that has no limit. Only the one at full strength heeds it.
const LEVEL_LIMIT: Limit = Limit::Nodes(plylab_engine::levels::FULL_STRENGTH_NODES);

/// Where a player comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Builtin,
    Program(String),
    /// A revision, or `worktree`.
    Git(String),
}

/// `builtin`, a program or `git=REVISION`, and then `,key=value` settings. A comma that belongs to
/// a value is written twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    text: String,
    pub(crate) source: Source,
    pub(crate) limit: Option<Limit>,
    /// Node and depth limits that hold as well as its limit.
    pub(crate) caps: Vec<Limit>,
    /// UCI options, in the order given. `weights=` is `Weights`, and `network=` is `EvalFile`.
    pub(crate) options: Vec<(String, String)>,
    /// `level 500`, if `level=` is given; see [`level_name`].
    level_name: Option<String>,
    /// What a revision is called, once it has been replaced by its commit.
    commit_name: Option<String>,
    /// The other settings.
    settings: Vec<(String, String)>,
}

/// What is wrong with the text of a [`Spec`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// Nothing comes before the settings.
    #[error("a player starts with `builtin`, a program or `git=REVISION`")]
    NoSource,
    /// A setting has no `=`.
    #[error("{0:?} is not key=value (write a comma within a value twice)")]
    NotASetting(String),
    /// A key, and the nearest right one.
    #[error("unknown setting {0:?}; did you mean `{1}`? There are {keys}", keys = KEYS.join(", "))]
    UnknownKey(String, &'static str),
    /// A key that this kind of player has no use for.
    #[error("`{0}=` does not apply to {1}")]
    Misplaced(String, &'static str),
    /// A setting, or a limit, is there twice.
    #[error("{0} is given twice")]
    Repeated(String),
    /// A name that would not fit on one line of PGN.
    #[error("a name must not be empty or hold control characters")]
    Name,
    /// A limit is malformed.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl Spec {
    /// The player's own limit, which overrides the run's.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// The limit of a player that needs none to be given, as a built-in level does.
    pub fn default_limit(&self) -> Option<Limit> {
        let is_level = || self.level_name.is_some() || level_effort(&self.options).is_some();
        (self.source == Source::Builtin && is_level()).then_some(LEVEL_LIMIT)
    }

    /// What it searches in place of `limit`, if it is a built-in level and that is no limit of time.
    #[doc(hidden)]
    pub fn effort(&self, limit: Limit) -> Option<String> {
        (self.source == Source::Builtin && !limit.is_timed())
            .then(|| level_effort(&self.options))?
    }

    /// Whether it is the built-in engine with the network that ships, at full strength.
    #[doc(hidden)]
    pub fn plays_by_shipped_network(&self) -> bool {
        let is_other = |(name, value): &(String, String)| match &*name.to_ascii_lowercase() {
            "evalfile" => value != "default",
            "uci_limitstrength" => value.eq_ignore_ascii_case("true"),
            name => name == "weights",
        };
        self.source == Source::Builtin && !self.options.iter().any(is_other)
    }

    /// The name given by `name=`.
    pub fn given_name(&self) -> Option<&str> {
        self.setting("name")
    }

    /// The given name, or else one made from the source.
    pub fn name(&self) -> &str {
        self.given_name().unwrap_or_else(|| match &self.source {
            Source::Builtin => self.level_name.as_deref().unwrap_or("plylab"),
            Source::Program(path) => {
                Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
            }
            Source::Git(revision) => self.commit_name.as_deref().unwrap_or(revision),
        })
    }

    /// The same program, which is also told to stop at `cap`, a node or depth limit, if it gets
    /// there before its own limit.
    pub fn capped(mut self, cap: Limit) -> Result<Self, SpecError> {
        if self.source == Source::Builtin || !matches!(cap, Limit::Nodes(_) | Limit::Depth(_)) {
            return Err(SpecError::Repeated("a limit".into()));
        }
        self.caps.push(cap);
        Ok(self)
    }

    /// The same player under another name.
    #[must_use]
    pub fn named(&self, name: &str) -> Self {
        let mut spec = self.clone();
        spec.settings.retain(|(key, _)| key != "name");
        spec.settings.push(("name".into(), name.into()));
        spec
    }

    /// The threads that it is told to search on, or else one.
    pub fn threads(&self) -> usize {
        let option = self.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
        option.and_then(|(_, value)| value.parse().ok()).unwrap_or(1).max(1)
    }

    /// The files that it names: its program, its patch, and any among its arguments and its options' values.
    #[doc(hidden)]
    pub fn files(&self) -> Vec<PathBuf> {
        let program = if let Source::Program(path) = &self.source { Some(path) } else { None };
        let (arguments, dir) =
            (self.arguments().unwrap_or_default(), self.setting("dir").unwrap_or(""));
        let words = program
            .into_iter()
            .chain(&arguments)
            .chain(self.options.iter().map(|(_, value)| value));
        let paths = words.map(|word| Path::new(dir).join(word));
        paths
            .chain(self.setting("patch").map(PathBuf::from))
            .filter(|path| path.is_file())
            .collect()
    }

    pub(crate) fn at_commit(&self, revision: Option<&Revision>) -> Self {
        let mut spec = self.clone();
        if let Source::Git(spelling) = &self.source
            && let Some(revision) = revision
            && spelling != WORKTREE
            && self.commit_name.is_none()
        {
            // `HEAD~1` and `main@{2}` say nothing a day later, and a whole hash is too long.
            let is_name = !spelling.contains("HEAD")
                && !spelling.contains(['@', '~', '^', ':'])
                && *spelling != revision.commit;
            let settings = &self.text["git=".len() + spelling.replace(',', ",,").len()..];
            spec.commit_name = Some(if is_name { spelling } else { revision.short() }.into());
            spec.text = format!("git={}{settings}", revision.short());
            spec.source = Source::Git(revision.commit.clone());
        }
        spec
    }

    pub(crate) fn setting(&self, key: &str) -> Option<&str> {
        self.settings.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// The words of `args=`, split as a shell would split them.
    pub(crate) fn arguments(&self) -> Result<Vec<String>, Cause> {
        let text = self.setting("args").unwrap_or_default();
        plylab_formats::words::split(text).ok_or_else(|| Cause::UnclosedQuote(text.into()))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), SpecError> {
        match (key, &self.source) {
            ("weights", _) => self.options.push(("Weights".into(), value.into())),
            ("network", _) => self.options.push(("EvalFile".into(), value.into())),
            ("levels", _) => self.options.push(("Levels".into(), value.into())),
            ("level", _) => {
                if self.level_name.replace(format!("level {value}")).is_some() {
                    return Err(SpecError::Repeated("`level=`".into()));
                }
                self.options.push(("UCI_LimitStrength".into(), "true".into()));
                self.options.push(("UCI_Elo".into(), value.into()));
            }
            _ if let Some(name) = key.strip_prefix("option.") => {
                self.options.push((name.into(), value.into()))
            }
            _ if Limit::KEYS.contains(&key) || key == "soft-nodes" => {
                if self.limit.replace(Limit::parse(key, value)?).is_some() {
                    return Err(SpecError::Repeated("a limit".into()));
                }
            }
            ("name", _) if value.trim().is_empty() || value.contains(char::is_control) => {
                return Err(SpecError::Name);
            }
            ("args" | "dir" | "repo" | "build" | "bin" | "patch", Source::Builtin) => {
                return Err(SpecError::Misplaced(key.into(), "the built-in engine"));
            }
            ("repo" | "build" | "bin" | "patch", Source::Program(_)) => {
                return Err(SpecError::Misplaced(key.into(), "a program, only to `git=`"));
            }
            _ if self.setting(key).is_some() => {
                return Err(SpecError::Repeated(format!("`{key}=`")));
            }
            _ if KEYS.contains(&key) => self.settings.push((key.into(), value.into())),
            _ => {
                let nearest =
                    KEYS.into_iter().min_by_key(|known| strsim::damerau_levenshtein(key, known));
                return Err(SpecError::UnknownKey(key.into(), nearest.unwrap_or_default()));
            }
        }
        Ok(())
    }
}

/// Splits at single commas, and turns each doubled one into a comma of the text.
fn fields(text: &str) -> Vec<String> {
    let mut fields = vec![String::new()];
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match fields.last_mut() {
            Some(field) if c != ',' || chars.next_if_eq(&',').is_some() => field.push(c),
            _ => fields.push(String::new()),
        }
    }
    fields
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let mut fields = fields(text).into_iter();
        let source = match fields.next().unwrap_or_default().as_str() {
            "" | "git=" => return Err(SpecError::NoSource),
            "builtin" => Source::Builtin,
            first if let Some(revision) = first.strip_prefix("git=") => {
                Source::Git(revision.into())
            }
            program => Source::Program(program.into()),
        };
        let mut spec = Self {
            text: text.into(),
            source,
            limit: None,
            caps: Vec::new(),
            options: Vec::new(),
            level_name: None,
            commit_name: None,
            settings: Vec::new(),
        };
        for field in fields {
            let (key, value) =
                field.split_once('=').ok_or_else(|| SpecError::NotASetting(field.clone()))?;
            spec.set(key.trim(), value)?;
        }
        if spec.source == Source::Builtin {
            spec.level_name = level_name(spec.level_name, &spec.options);
        }
        Ok(spec)
    }
}

/// The text that it was read from.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_keep_their_order_spaces_and_doubled_commas() {
        let spec: Spec =
            "./my,,bot.py,option.Move Overhead=5,args=--a=1,,2 -q,nodes=7,option.Hash=1"
                .parse()
                .unwrap();
        assert_eq!((spec.name(), spec.limit()), ("my,bot", Some(Limit::Nodes(7))));
        assert_eq!(spec.setting("args"), Some("--a=1,2 -q"));
        assert_eq!(
            spec.options,
            [("Move Overhead".into(), "5".into()), ("Hash".into(), "1".into())]
        );
    }

    #[test]
    fn a_level_of_the_second_set_says_so_in_its_name() {
        let name = |text: &str| text.parse::<Spec>().unwrap().name().to_owned();
        assert_eq!(name("builtin,levels=lichess-rapid,level=900"), "Lichess level 900");
        assert_eq!(name("builtin,levels=chesscom-rapid,level=900"), "level 900");
        assert_eq!(name("builtin,levels=lichess-rapid"), "plylab");
    }

    #[test]
    fn a_level_says_what_it_searches_and_not_the_limit_that_it_ignores() {
        let effort = |text: &str, limit| text.parse::<Spec>().unwrap().effort(limit);
        assert_eq!(effort("builtin,level=1500", LEVEL_LIMIT).unwrap(), "no search");
        assert_eq!(
            effort("builtin,level=2100,levels=lichess-rapid", LEVEL_LIMIT).unwrap(),
            "no search"
        );
        assert!(effort("builtin,level=1501", LEVEL_LIMIT).unwrap().ends_with("% of moves"));
        for text in [
            "builtin",
            "builtin,level=3200",
            "builtin,levels=lichess-rapid",
            "stockfish,level=1500",
        ] {
            assert_eq!(effort(text, LEVEL_LIMIT), None, "{text}");
        }
        assert_eq!(effort("builtin,level=500", Limit::MoveTime(Default::default())), None);
    }

    #[test]
    fn a_bad_spec_says_what_is_wrong() {
        for (text, message) in [
            (",name=a", "starts with `builtin`"),
            ("builtin,wieghts=a", "did you mean `weights`?"),
            ("builtin,fast", "\"fast\" is not key=value"),
            ("builtin,nodes=0", "\"0\" is not a number of nodes"),
            ("builtin,nodes=1,tc=1", "a limit is given twice"),
            ("builtin,args=-q", "`args=` does not apply"),
            ("builtin,name=a\nb", "control characters"),
        ] {
            let error = text.parse::<Spec>().unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
