//! Job scripts, and handing them to Slurm.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Error, JobId, ask, on};

/// What each job asks the cluster for. What is left out is the cluster's default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resources {
    /// The partition, or several with commas between.
    pub partition: Option<String>,
    /// The account to charge.
    pub account: Option<String>,
    /// The time limit, as `sbatch` takes it.
    pub time: Option<String>,
    /// The cores of one job or task.
    pub cores: u32,
    /// Further options of `sbatch`.
    pub options: Vec<String>,
}

/// A job or an array to submit.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// The name that it is found and cancelled by.
    pub name: &'a str,
    /// What it asks for.
    pub resources: &'a Resources,
    /// The working folder.
    pub folder: &'a str,
    /// The program and its arguments.
    pub command: &'a [&'a str],
    /// Its output is appended to this path, then `.TASK` in an array, then `.log`.
    pub log: &'a str,
    /// For an array, how many tasks it has. They are numbered from 1.
    pub tasks: Option<u32>,
    /// The jobs that must end first, in whatever way.
    pub after: &'a [JobId],
}

impl Batch<'_> {
    /// The job script. It opens its own log, since `--output` gives a meaning to `%` and `\`.
    pub fn script(&self) -> String {
        let task = if self.tasks.is_some() { ".\"$SLURM_ARRAY_TASK_ID\"" } else { "" };
        let command: Vec<String> = self.command.iter().map(|word| quote(word)).collect();
        let (folder, log, command) = (quote(self.folder), quote(self.log), command.join(" "));
        format!("#!/bin/sh\ncd {folder} || exit\nexec >>{log}{task}.log 2>&1\nexec {command}\n")
    }

    /// Submits the [`script`](Self::script), which has been written to `path`.
    pub fn submit(&self, path: &Path) -> Result<JobId, Error> {
        self.submit_to(None, path).map(|(id, _)| id)
    }

    /// The same on one of several clusters, or else on the one that Slurm chooses and names.
    #[doc(hidden)]
    pub fn submit_to(
        &self,
        cluster: Option<&str>,
        path: &Path,
    ) -> Result<(JobId, Option<String>), Error> {
        let Resources { partition, account, time, cores, options } = self.resources;
        let after: Vec<String> = self.after.iter().map(JobId::to_string).collect();
        let settings = [
            ("partition", partition.clone()),
            ("account", account.clone()),
            ("time", time.clone()),
            ("cpus-per-task", Some(cores.to_string())),
            ("job-name", Some(self.name.into())),
            ("array", self.tasks.map(|tasks| format!("1-{tasks}"))),
            ("dependency", (!after.is_empty()).then(|| format!("afterany:{}", after.join(":")))),
        ];
        // Of two values for one option the later holds, so the user's cannot undo what we rely on.
        let mut arguments = vec!["--requeue".to_owned(), "--output=/dev/null".to_owned()];
        arguments.extend(options.iter().cloned());
        arguments.extend(on(cluster));
        arguments.extend(["--parsable", "--nodes=1", "--ntasks=1"].map(String::from));
        arguments.extend(
            settings.into_iter().filter_map(|(key, value)| Some(format!("--{key}={}", value?))),
        );
        arguments.push(Path::new(".").join(path).to_string_lossy().into_owned());

        // The answer is the number, and then `;CLUSTER` if there are several.
        let answer = ask("sbatch", &arguments)?;
        let id = answer.lines().rev().find_map(|line| {
            let mut fields = line.split(';').map(str::trim);
            Some((fields.next()?.parse().ok()?, fields.next().map(String::from)))
        });
        id.ok_or_else(|| Error {
            program: "sbatch",
            cause: format!("gave no job number: {answer:?}"),
        })
    }
}

/// Within single quotes, a shell takes every other character as it is.
fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The most tasks that an array may have on this cluster, if it is numbered from 1.
pub fn max_array_tasks() -> Result<u32, Error> {
    match array_limit(&ask("scontrol", &["show".into(), "config".into()])?) {
        0 => Err(Error { program: "scontrol", cause: "MaxArraySize allows no job arrays".into() }),
        tasks => Ok(tasks),
    }
}

/// `MaxArraySize` is one more than the highest index, and `max_array_tasks` limits the count.
fn array_limit(config: &str) -> u32 {
    const DEFAULT_MAX_ARRAY_SIZE: u32 = 1001;
    let value = |key: &str| {
        let mut settings = config.lines().filter_map(|line| line.split_once('='));
        settings.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim())
    };
    let size = value("MaxArraySize").and_then(|size| size.parse().ok());
    let mut parameters = value("SchedulerParameters").unwrap_or_default().split(',');
    let tasks = parameters.find_map(|item| item.strip_prefix("max_array_tasks=")?.parse().ok());
    size.unwrap_or(DEFAULT_MAX_ARRAY_SIZE).saturating_sub(1).min(tasks.unwrap_or(u32::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_stays_within_both_limits() {
        assert_eq!(array_limit("MaxArraySize            = 1001\n"), 1000);
        assert_eq!(array_limit("MaxArraySize = 0\nSchedulerParameters = (null)"), 0);
        assert_eq!(
            array_limit("MaxArraySize = 100001\nSchedulerParameters = defer,max_array_tasks=50"),
            50
        );
    }

    #[cfg(unix)]
    #[test]
    fn paths_and_arguments_stay_text() {
        let text = "it's \"a\" $(b) `c` \\ %j ;&*\n#SBATCH -x é";
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join(text);
        std::fs::create_dir(&folder).unwrap();
        let batch = Batch {
            name: "test",
            resources: &Resources::default(),
            folder: folder.to_str().unwrap(),
            command: &["printf", "[%s]", text, ""],
            log: text,
            tasks: Some(3),
            after: &[],
        };
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &batch.script()]).env("SLURM_ARRAY_TASK_ID", "2");
        assert!(shell.status().unwrap().success());
        let log = std::fs::read_to_string(folder.join(format!("{text}.2.log"))).unwrap();
        assert_eq!(log, format!("[{text}][]"));
    }
}
