//! Which names are one, and which are nearest to a name that no game has.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use plylab_rules::Color;

use crate::{Game, UnknownPlayer};

/// Names are the same if they differ only in case and spacing, as `Fir,Robin` and `fir, robin` do.
pub(super) fn same_name(one: &str, other: &str) -> bool {
    folded(one).eq(folded(other))
}

/// What the spellings of one name have in common.
#[doc(hidden)]
pub fn name_key(name: &str) -> String {
    folded(name).collect()
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
}

/// Looks for the wanted players, and keeps the nearest names to each until it turns up.
pub(crate) struct NameSearch<'a>(Vec<Wanted<'a>>);

struct Wanted<'a> {
    name: &'a str,
    found: AtomicBool,
    /// The most alike first.
    nearest: Mutex<Vec<(f64, String)>>,
}

impl<'a> NameSearch<'a> {
    const SUGGESTIONS: usize = 5;
    /// Longer names are compared by this much of them, as comparing takes quadratic time.
    const COMPARED_CHARS: usize = 64;
    /// A comparison takes as long as reading a game, so for a club's names only the first games are tried.
    const FEW_NAMES: usize = 3;
    const GAMES_FOR_MANY_NAMES: u64 = 1000;

    pub(crate) fn new(names: &'a [String]) -> Self {
        Self(
            names
                .iter()
                .map(|name| Wanted { name, found: false.into(), nearest: Mutex::default() })
                .collect(),
        )
    }

    #[inline]
    pub(crate) fn see(&self, game: &Game) {
        let suggests = self.0.len() <= Self::FEW_NAMES || game.place <= Self::GAMES_FOR_MANY_NAMES;
        for wanted in self.0.iter().filter(|wanted| !wanted.found.load(Ordering::Relaxed)) {
            Color::ALL.into_iter().for_each(|color| wanted.compare(game.player(color), suggests));
        }
    }

    pub(crate) fn unknown(self) -> Vec<UnknownPlayer> {
        let missing = self.0.into_iter().filter(|wanted| !wanted.found.load(Ordering::Relaxed));
        let describe = |wanted: Wanted| {
            let nearest = wanted.nearest.into_inner().unwrap_or_else(PoisonError::into_inner);
            UnknownPlayer {
                name: wanted.name.into(),
                nearest: nearest.into_iter().map(|(_, name)| name).collect(),
                _non_exhaustive: (),
            }
        };
        missing.map(describe).collect()
    }
}

impl Wanted<'_> {
    fn compare(&self, name: &str, suggests: bool) {
        if same_name(self.name, name) {
            self.found.store(true, Ordering::Relaxed);
        } else if suggests && name != "?" {
            let [ours, theirs] = [self.name, name]
                .map(|name| folded(name).take(NameSearch::COMPARED_CHARS).collect::<String>());
            // A first name or a surname alone is nearer than any misspelling.
            let likeness = strsim::jaro_winkler(&ours, &theirs) + f64::from(theirs.contains(&ours));
            let mut nearest = self.nearest.lock().unwrap_or_else(PoisonError::into_inner);
            if nearest.iter().all(|(_, known)| known != name) {
                nearest.push((likeness, name.to_owned()));
                nearest.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
                nearest.truncate(NameSearch::SUGGESTIONS);
            }
        }
    }
}
