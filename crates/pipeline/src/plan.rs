//! A pipeline with its variables set, and the one walk through its stages that serves both to
//! check it and to run it.

use std::path::Path;

use clap::{Arg, Command};

use crate::{
    Change, Error, Key, Pipeline, Setting, Step,
    error::{Mistake, unknown},
    file::{Keep, Stage},
    scope::{Binding, GENERATION, HERE, Scope},
};

const MAX_GENERATIONS: u32 = 1000;

/// Stands for the run's folder during the check, when that may not exist yet.
const FOLDER_TO_BE: &str = "<out>";

/// The program whose commands the stages run.
pub trait Commands {
    /// The parser of its command line, with a subcommand for each command.
    fn catalogue(&self) -> Command;

    /// Whether a flag takes an engine's spec. Unless the program says, those do whose value the
    /// help calls `SPEC`.
    fn takes_spec(&self, flag: &Arg) -> bool {
        flag.get_value_names().is_some_and(|names| names == ["SPEC"])
    }

    /// The files that a command writes in its run folder.
    fn files(&self, command: &str) -> Vec<String>;

    /// Finds what the parser cannot, such as a missing input, without starting any work.
    /// `is_to_come` tells a path that an earlier stage will write.
    fn check(&self, step: &Step, is_to_come: &dyn Fn(&Path) -> bool) -> Result<(), Refusal>;

    /// All that decides a step's results. The earlier steps have run, so its inputs exist.
    fn key(&self, step: &Step) -> Result<Key, String>;

    /// Whether the step's command carries on with the work in its folder after this change.
    fn keeps_work(&self, step: &Step, change: &Change) -> bool;
}

/// Why a command would not accept a step.
#[derive(Debug)]
pub struct Refusal {
    offset: Option<usize>,
    message: String,
}

impl Refusal {
    /// For a fault of the step as a whole.
    pub fn of_step(message: impl ToString) -> Self {
        Self { offset: None, message: message.to_string() }
    }

    /// For a fault in one value, which is then reported at its line.
    pub fn of_setting(setting: &Setting, message: impl ToString) -> Self {
        Self { offset: Some(setting.offset), message: message.to_string() }
    }
}

/// A pipeline that has passed every check that can be made before it runs.
pub struct Plan<'a> {
    pub(crate) pipeline: Pipeline,
    pub(crate) variables: Vec<(String, Vec<String>)>,
    pub(crate) commands: &'a dyn Commands,
    catalogue: Command,
    /// Each stage's index, and its generation if it repeats, in the order they run.
    order: Vec<(usize, Option<u32>)>,
}

/// A place in a walk through the stages.
pub(crate) struct Visit<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) generation: Option<u32>,
    pub(crate) step: Step,
    /// The files that are kept if this step passes.
    pub(crate) at_stake: Vec<(&'a Keep, String)>,
}

impl<'a> Plan<'a> {
    /// Sets the variables from `(name, value)` pairs, where a name given twice makes a list, and
    /// checks every stage.
    pub fn new(
        pipeline: Pipeline,
        assignments: &[(String, String)],
        commands: &'a dyn Commands,
    ) -> Result<Self, Error> {
        let variables = assign(&pipeline, assignments)?;
        let mut catalogue = commands.catalogue().no_binary_name(true);
        catalogue.build();
        let mut plan = Self { pipeline, variables, commands, catalogue, order: Vec::new() };
        plan.order = plan.order().map_err(|mistake| plan.pipeline.source.locate(mistake))?;
        // A kept file starts as the user's and becomes a stage's, and both must be acceptable.
        for passes in [false, true] {
            plan.walk(FOLDER_TO_BE, |visit| plan.check(visit).map(|()| passes))?;
        }
        Ok(plan)
    }

    /// How many steps it takes, counting each generation of a stage.
    pub fn steps(&self) -> usize {
        self.order.len()
    }

    fn check(&self, visit: &Visit<'_>) -> Result<(), Error> {
        let is_to_come = |path: &Path| path.starts_with(FOLDER_TO_BE);
        self.commands.check(&visit.step, &is_to_come).map_err(|refusal| {
            let offset = refusal.offset.unwrap_or(visit.stage.offset);
            let message = format!("stage `{}`: {}", visit.stage.name, refusal.message);
            self.pipeline.source.locate(Mistake::new(offset, message))
        })
    }

    fn first_scope(&self) -> Scope {
        let mut scope = Scope::default();
        let here = self.pipeline.source.folder().to_string_lossy().into_owned();
        scope.bind(HERE, Binding::Values(vec![here]));
        for (name, values) in &self.variables {
            scope.bind(name, Binding::Values(values.clone()));
        }
        for stage in &self.pipeline.stages {
            scope.bind(&stage.name, Binding::Later);
        }
        scope
    }

    fn order(&self) -> Result<Vec<(usize, Option<u32>)>, Mistake> {
        let mut order: Vec<_> =
            (0..self.pipeline.stages.len()).map(|index| (index, None)).collect();
        if let Some(repeat) = &self.pipeline.repeat {
            let text = self.first_scope().expand(&repeat.times)?.join(", ");
            let Ok(times @ 1..=MAX_GENERATIONS) = text.parse() else {
                let message = format!("`times` must be from 1 to {MAX_GENERATIONS}, not `{text}`");
                return Err(repeat.times.mistake(message));
            };
            let round = |generation| repeat.stages.clone().map(move |i| (i, Some(generation)));
            order.splice(repeat.stages.clone(), (1..=times).flat_map(round));
        }
        Ok(order)
    }

    /// Takes each step in turn, with its folder under `out`. `take` says whether it passed.
    pub(crate) fn walk<E: From<Error>>(
        &self,
        out: &str,
        mut take: impl FnMut(&Visit<'_>) -> Result<bool, E>,
    ) -> Result<(), E> {
        let locate = |mistake| self.pipeline.source.locate(mistake);
        let mut scope = self.first_scope();
        for keep in &self.pipeline.keeps {
            let start = keep.start.as_ref().map_or(Ok(Vec::new()), |start| scope.expand(start));
            scope.bind(&keep.name, Binding::Values(start.map_err(locate)?));
        }
        for &(index, generation) in &self.order {
            let visit = self.visit(index, generation, out, &mut scope).map_err(locate)?;
            if take(&visit)? {
                for (keep, file) in visit.at_stake {
                    scope.bind(&keep.name, Binding::Values(vec![file]));
                }
            }
        }
        Ok(())
    }

    fn visit(
        &self,
        index: usize,
        generation: Option<u32>,
        out: &str,
        scope: &mut Scope,
    ) -> Result<Visit<'_>, Mistake> {
        let stage = &self.pipeline.stages[index];
        let mut name = stage.name.clone();
        scope.unbind(GENERATION);
        if let Some(generation) = generation {
            scope.bind(GENERATION, Binding::Values(vec![generation.to_string()]));
            // No name has a dot, so this is no other stage's folder.
            name = format!("{name}.{generation}");
        }
        let path = Path::new(out).join(&name).to_string_lossy().into_owned();
        let step = Step::new(
            stage,
            name,
            &path,
            &self.catalogue,
            &|flag| self.commands.takes_spec(flag),
            scope,
        )?;
        let files = self.commands.files(&stage.command);
        scope.add_folder(&stage.name, path, files);

        let keeps = self.pipeline.keeps.iter().filter(|keep| keep.test == index);
        let at_stake = keeps.map(|keep| match &scope.expand(&keep.file)?[..] {
            [file] => Ok((keep, file.clone())),
            _ => Err(keep.file.mistake("`file` must be one file")),
        });
        Ok(Visit { stage, generation, step, at_stake: at_stake.collect::<Result<_, _>>()? })
    }
}

fn assign(
    pipeline: &Pipeline,
    assignments: &[(String, String)],
) -> Result<Vec<(String, Vec<String>)>, Error> {
    let names = || pipeline.variables.iter().map(|variable| variable.name.as_str());
    if let Some((name, _)) = assignments.iter().find(|(name, _)| names().all(|n| n != name)) {
        return Err(Error::Request(format!("--set: {}", unknown("variable", name, names()))));
    }
    let values = pipeline.variables.iter().map(|variable| {
        let name = &variable.name;
        let given = assignments.iter().filter(|(key, _)| key == name);
        let given: Vec<_> = given.map(|(_, value)| value.clone()).collect();
        let values = if given.is_empty() { variable.default.clone() } else { Some(given) };
        values.map(|values| (name.clone(), values)).ok_or_else(|| {
            let help = variable.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
            let message = format!("`{name}` is required{help}; add --set {name}=VALUE");
            pipeline.source.locate(Mistake::new(variable.offset, message))
        })
    });
    values.collect()
}
