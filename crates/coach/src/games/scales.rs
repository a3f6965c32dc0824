//! The sets of levels that the page offers.

use plylab_engine::levels::Levels;
use serde::Serialize;

use crate::error::{Answer, Refusal};

/// The levels that are named after one site's ratings.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Scale {
    /// One of [`Levels::NAMES`].
    pub(crate) name: &'static str,
    pub(crate) site: &'static str,
    pub(crate) levels: &'static [u16],
    /// The one that is played unless another is chosen.
    pub(crate) level: u16,
    /// The highest that was measured against people.
    measured: u32,
}

pub(crate) const SCALES: [Scale; 2] = [
    Scale {
        name: Levels::NAMES[0],
        site: "chess.com",
        levels: &[
            300, 400, 500, 600, 700, 800, 900, 1000, 1100, 1200, 1300, 1400, 1500, 1800, 2200,
        ],
        level: 500,
        measured: 1500,
    },
    Scale {
        name: Levels::NAMES[1],
        site: "Lichess",
        levels: &[
            900, 1000, 1100, 1200, 1300, 1400, 1500, 1600, 1700, 1800, 1900, 2000, 2100, 2400,
        ],
        level: 900,
        measured: 2100,
    },
];

impl Scale {
    /// With no name, the first.
    pub(crate) fn named(name: Option<&str>) -> Answer<&'static Self> {
        let found = SCALES.iter().find(|scale| name.is_none_or(|name| name == scale.name));
        found.ok_or_else(|| {
            Refusal::not_allowed(format!("The scales are {}.", Levels::NAMES.join(" and ")))
        })
    }

    pub(crate) fn set(&self) -> &'static Levels {
        Levels::of_site(Some(self.site))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scale_has_its_own_set_and_every_level_that_an_analysis_can_suggest() {
        for scale in SCALES {
            let (set, site) = (scale.set(), scale.site);
            assert_eq!((&set.pool, set.measured[1]), (&format!("{site} rapid"), scale.measured));
            assert_eq!(Levels::name_for(Some(site)), scale.name);
            let mut suggested = (set.measured[0]..=set.measured[1]).step_by(100);
            assert!(suggested.all(|level| scale.levels.contains(&(level as u16))));
        }
    }
}
