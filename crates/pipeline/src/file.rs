//! The pipeline file: its tables, and the names that they give each other.

use std::ops::Range;

use toml::de::DeTable;

use crate::{
    Error, Share, Source,
    error::{Mistake, unknown},
    fields::{Field, Fields},
    scope::{GENERATION, HERE},
    template::Template,
};

/// The version of the file format that this release reads.
const FORMAT: u64 = 1;

/// The keys of a stage that are not flags of its command.
pub(crate) const STAGE_KEYS: [&str; 4] = ["name", "command", "title", IF_PASSED];
const IF_PASSED: &str = "if-passed";

/// A pipeline whose form is right. [`Plan`](crate::Plan) checks what its stages ask for.
#[derive(Debug)]
pub struct Pipeline {
    pub(crate) source: Source,
    pub(crate) title: String,
    pub(crate) variables: Vec<Variable>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) repeat: Option<Repeat>,
    pub(crate) keeps: Vec<Keep>,
    pub(crate) share: Option<Share>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) help: Option<String>,
    /// `None` when it must be set, and empty when it may stay unset.
    pub(crate) default: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct Stage {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) title: Option<String>,
    pub(crate) command: String,
    pub(crate) command_offset: usize,
    pub(crate) keys: Vec<Key>,
    /// The earlier stage that must pass for this one to run.
    pub(crate) if_passed: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) values: Vec<Template>,
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub(crate) stages: Range<usize>,
    pub(crate) times: Template,
}

/// A file that is replaced by a stage's only when a test passes.
#[derive(Debug)]
pub(crate) struct Keep {
    pub(crate) name: String,
    pub(crate) start: Option<Template>,
    pub(crate) file: Template,
    /// The index of the stage that must pass.
    pub(crate) test: usize,
}

impl Pipeline {
    /// Reads a pipeline.
    pub fn parse(source: Source) -> Result<Self, Error> {
        Self::read(&source).map_err(|mistake| source.locate(mistake))
    }

    fn read(source: &Source) -> Result<Self, Mistake> {
        let document = DeTable::parse(&source.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Mistake::new(offset, format!("not valid TOML: {}", error.message()))
        })?;
        let top = Fields::new(document.get_ref(), 0);
        check_format(&top)?;
        let top = top.only(&["format", "title", "vars", "stage", "repeat", "keep", "share"])?;

        let mut names = Names::default();
        let variables = top.within("vars")?.into_iter().map(|field| variable(field, &mut names));
        let variables = variables.collect::<Result<_, _>>()?;
        let tables = top.get("stage").map_or(Ok(Vec::new()), |field| field.tables())?;
        let mut stages = Vec::new();
        for fields in &tables {
            stages.push(stage(fields, &stages, &mut names)?);
        }
        if stages.is_empty() {
            return Err(Mistake::new(0, "a pipeline needs at least one [[stage]]"));
        }
        let keeps = top.within("keep")?.into_iter().map(|field| keep(field, &stages, &mut names));
        Ok(Self {
            source: source.clone(),
            title: top.text("title")?.unwrap_or_else(|| source.stem()),
            variables,
            keeps: keeps.collect::<Result<_, _>>()?,
            repeat: top.get("repeat").map(|field| repeat(field, &stages)).transpose()?,
            share: top.get("share").map(|field| share(field, &stages)).transpose()?,
            stages,
        })
    }
}

fn check_format(top: &Fields<'_>) -> Result<(), Mistake> {
    let Some(field) = top.get("format") else {
        return Err(Mistake::new(0, format!("a pipeline starts with `format = {FORMAT}`")));
    };
    match field.text()?.parse::<u64>() {
        Ok(1..=FORMAT) => Ok(()),
        Ok(newer @ 1..) => Err(field.mistake(format!(
            "this is format {newer}, and this plylab reads up to {FORMAT}; upgrade it"
        ))),
        _ => Err(field.mistake(format!("`format` must be {FORMAT}"))),
    }
}

/// Variables, stages and kept files are all referred to as `{name}`, so no two may share one.
#[derive(Default)]
struct Names(Vec<String>);

impl Names {
    fn claim(&mut self, name: &str, field: Field<'_>) -> Result<String, Mistake> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_allowed) {
            return Err(field.mistake(format!(
                "the name `{name}` must be a letter, then letters, digits, `-` or `_`"
            )));
        }
        // A stage's name is also a folder's, and some file systems ignore case.
        let folded = name.to_lowercase();
        if self.0.contains(&folded) || [GENERATION, HERE].contains(&name) {
            return Err(field.mistake(format!("the name `{name}` is taken")));
        }
        self.0.push(folded);
        Ok(name.to_owned())
    }
}

fn variable(field: Field<'_>, names: &mut Names) -> Result<Variable, Mistake> {
    let (default, help) = if field.is_table() {
        let fields = field.table()?.only(&["default", "help"])?;
        (fields.get("default"), fields.text("help")?)
    } else {
        (Some(field), None)
    };
    let texts = |default: Field<'_>| default.items().iter().map(Field::text).collect();
    Ok(Variable {
        name: names.claim(field.key, field)?,
        offset: field.offset,
        help,
        default: default.map(texts).transpose()?,
    })
}

fn stage(fields: &Fields<'_>, earlier: &[Stage], names: &mut Names) -> Result<Stage, Mistake> {
    let (name, command) = (fields.require("name")?, fields.require("command")?);
    let flags = fields.all.iter().filter(|field| !STAGE_KEYS.contains(&field.key));
    let keys = flags.map(|field| {
        let values = field.items().into_iter().map(Template::of).collect::<Result<_, _>>()?;
        Ok(Key { name: field.key.to_owned(), offset: field.offset, values })
    });
    let prerequisite = |field: Field<'_>| match field.text()? {
        name if earlier.iter().any(|stage| stage.name == name) => Ok(name),
        name => {
            Err(field.mistake(unknown("earlier stage", &name, earlier.iter().map(|it| &*it.name))))
        }
    };
    Ok(Stage {
        if_passed: fields.get(IF_PASSED).map(prerequisite).transpose()?,
        name: names.claim(&name.text()?, name)?,
        offset: fields.offset,
        title: fields.text("title")?,
        command: command.text()?,
        command_offset: command.offset,
        keys: keys.collect::<Result<_, _>>()?,
    })
}

/// The index of the stage that `field` names, which must run one of `commands` if any are given.
fn stage_named(field: Field<'_>, stages: &[Stage], commands: &[&str]) -> Result<usize, Mistake> {
    let name = field.text()?;
    let index = stages.iter().position(|stage| stage.name == name).ok_or_else(|| {
        field.mistake(unknown("stage", &name, stages.iter().map(|stage| stage.name.as_str())))
    })?;
    if !commands.is_empty() && !commands.contains(&stages[index].command.as_str()) {
        return Err(field.mistake(format!("stage `{name}` must run {}", commands.join(" or "))));
    }
    Ok(index)
}

fn repeat(field: Field<'_>, stages: &[Stage]) -> Result<Repeat, Mistake> {
    let fields = field.table()?.only(&["stages", "times"])?;
    let list = fields.require("stages")?;
    let indices = list.items().into_iter().map(|item| stage_named(item, stages, &[]));
    let indices: Vec<usize> = indices.collect::<Result<_, _>>()?;
    match indices.first().map(|&first| first..first + indices.len()) {
        Some(range) if range.clone().eq(indices) => {
            Ok(Repeat { stages: range, times: Template::of(fields.require("times")?)? })
        }
        _ => Err(list.mistake("`stages` must name stages that follow one another, in order")),
    }
}

fn keep(field: Field<'_>, stages: &[Stage], names: &mut Names) -> Result<Keep, Mistake> {
    let fields = field.table()?.only(&["start", "file", IF_PASSED])?;
    Ok(Keep {
        name: names.claim(field.key, field)?,
        start: fields.get("start").map(Template::of).transpose()?,
        file: Template::of(fields.require("file")?)?,
        test: stage_named(fields.require(IF_PASSED)?, stages, &["sprt"])?,
    })
}

fn share(field: Field<'_>, stages: &[Stage]) -> Result<Share, Mistake> {
    let fields = field.table()?.only(&["stage", "of", "what"])?;
    let name = |key| {
        let index = stage_named(fields.require(key)?, stages, &["match", "sprt"])?;
        Ok(stages[index].name.clone())
    };
    Ok(Share {
        stage: name("stage")?,
        of: name("of")?,
        what: fields.require("what")?.text()?,
        _non_exhaustive: (),
    })
}
