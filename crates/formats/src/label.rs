//! Words from a small fixed set, such as a test's title, which a writer has as `&'static str`.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Deserializer};

/// Text that lives as long as the program. One that is read from a file is kept once, however
/// many files have it.
pub type Label = &'static str;

fn intern(text: String) -> Label {
    static LABELS: Mutex<BTreeSet<Label>> = Mutex::new(BTreeSet::new());
    let mut labels = LABELS.lock().unwrap_or_else(PoisonError::into_inner);
    let label = labels.get(text.as_str()).copied().unwrap_or_else(|| text.leak());
    labels.insert(label);
    label
}

pub(crate) fn one<'de, D: Deserializer<'de>>(from: D) -> Result<Label, D::Error> {
    String::deserialize(from).map(intern)
}

pub(crate) fn optional<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Label>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.map(intern))
}

pub(crate) fn keys<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<BTreeMap<Label, T>, D::Error> {
    let map = BTreeMap::<String, T>::deserialize(from)?;
    Ok(map.into_iter().map(|(key, value)| (intern(key), value)).collect())
}
