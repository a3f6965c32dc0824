//! Whether a command may carry on the run that a folder holds.

use serde_json::Value;

use crate::{Fingerprint, Manifest};

/// The changes that a resumed run accepts. Any other change is refused.
///
/// A key is a path into the settings, such as `games` or `sprt.max_games`, and covers everything
/// beneath it. `seed`, `engines` and `inputs` name those parts of the manifest. In a key that may change,
/// `*` stands for any one step of the path.
///
/// A setting that is absent equals one that is null or false. So a later release can add a setting
/// that is off by default, and still resume older runs.
#[derive(Clone, Debug, Default)]
pub struct Resume {
    growing: Vec<String>,
    free: Vec<String>,
}

impl Resume {
    /// Accepts no change.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets a number rise or become null (no limit), or a list get more items at its end.
    #[must_use]
    pub fn may_grow(mut self, key: &str) -> Self {
        self.growing.push(key.to_owned());
        self
    }

    /// Lets a setting change in any way.
    #[must_use]
    pub fn may_change(mut self, key: &str) -> Self {
        self.free.push(key.to_owned());
        self
    }

    /// Describes each change from `old` to `new` that is not accepted.
    #[doc(hidden)]
    pub fn differences(&self, old: &Manifest, new: &Manifest) -> Vec<String> {
        if old.kind != new.kind {
            return vec![format!("it was made by `{}`, not `{}`", old.kind, new.kind)];
        }
        let mut found = Vec::new();
        self.compare("seed", &old.seed.into(), &new.seed.into(), &mut found);
        let shard = |manifest: &Manifest| Value::from(manifest.shard.map(String::from));
        self.compare("shard", &shard(old), &shard(new), &mut found);
        self.compare("", &old.settings, &new.settings, &mut found);
        self.compare_hashes("engines", &old.engines, &new.engines, &mut found);
        self.compare_hashes("inputs", &old.inputs, &new.inputs, &mut found);
        // The settings may repeat the seed.
        found.dedup();
        found
    }

    fn grows(&self, key: &str) -> bool {
        self.growing.iter().any(|growing| growing == key)
    }

    fn is_free(&self, key: &str) -> bool {
        self.free.iter().any(|free| {
            let mut steps = key.split('.');
            free.split('.').all(|step| steps.next().is_some_and(|own| step == "*" || step == own))
                && steps.next().is_none()
        })
    }

    fn compare(&self, key: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
        let is_off = |value: &Value| matches!(value, Value::Null | Value::Bool(false));
        if old == new || self.is_free(key) || (is_off(old) && is_off(new)) {
            return;
        }
        match (old, new) {
            (Value::Object(before), Value::Object(after)) => {
                let added = after.keys().filter(|name| !before.contains_key(*name));
                for name in before.keys().chain(added) {
                    let inner = format!("{key}.{name}");
                    self.compare(inner.trim_start_matches('.'), &old[name], &new[name], found);
                }
            }
            (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
                for (index, (old, new)) in before.iter().zip(after).enumerate() {
                    self.compare(&format!("{key}.{}", index + 1), old, new, found);
                }
            }
            _ if self.grows(key) && has_grown(old, new) => {}
            _ => {
                let rule = if self.grows(key) { " (it may only grow)" } else { "" };
                found.push(format!("{key} was {}, now {}{rule}", show(old), show(new)));
            }
        }
    }

    fn compare_hashes(
        &self,
        key: &str,
        old: &[Fingerprint],
        new: &[Fingerprint],
        found: &mut Vec<String>,
    ) {
        if self.is_free(key) {
            return;
        }
        for (old, new) in old.iter().zip(new) {
            if old.is_stream() || new.is_stream() {
                found.push(format!(
                    "{} cannot be compared with its input, as one of them is a stream",
                    new.name
                ));
            } else if old.hash != new.hash && old.name == new.name {
                found.push(format!("{} has changed", old.name));
            } else if old.hash != new.hash {
                found.push(format!("it used {}, not {}", old.name, new.name));
            }
        }
        for dropped in old.iter().skip(new.len()) {
            found.push(format!("it also used {}", dropped.name));
        }
        if !self.grows(key) {
            for added in new.iter().skip(old.len()) {
                found.push(format!("it did not use {}", added.name));
            }
        }
    }
}

fn has_grown(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(old), Value::Number(new)) => new.as_f64() >= old.as_f64(),
        (Value::Number(_), Value::Null) => true,
        (Value::Array(old), Value::Array(new)) => new.starts_with(old),
        _ => false,
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Null => "not set".to_owned(),
        _ => value.to_string(),
    }
}
