//! How often players of each rating slip: `data/norms.toml`, and the census that makes it.

use std::collections::{BTreeMap, HashMap};
use std::{fmt, sync::LazyLock};

use plylab_formats::lesson::Skill;
use plylab_pgn::{Game, TimeClass};
use plylab_rules::{Color, Position, Variant};
use plylab_stats::shares::Grouped;
use serde::Deserialize;

use super::slips::Slips;
use crate::players::is_engine;

const BAND_WIDTH: u16 = 200;
/// A census counts no more games of one player in one band, since a few people have thousands.
const GAMES_A_PLAYER: u8 = 5;
/// With fewer, a band or one of its figures is left out.
const LEAST_PLAYERS: usize = 100;
const LEAST_SLIPS: u64 = 20;

/// Where a player stands. Each site and time class has a scale of its own, and so has Chess960.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) site: &'static str,
    pub(crate) time_class: TimeClass,
    pub(crate) rating: u16,
}

impl Place {
    pub(crate) fn of(game: &Game, color: Color) -> Option<Self> {
        Some(Self {
            site: game.site().filter(|_| game.variant == Variant::Standard)?,
            time_class: game.time_class()?,
            rating: game.rating(color)?,
        })
    }

    /// The figures of its band, or of one that ends less than half a band away.
    pub(crate) fn band(self) -> Option<&'static Band> {
        #[derive(Deserialize)]
        struct File {
            band: Vec<Band>,
        }
        static SHIPPED: LazyLock<File> = LazyLock::new(|| {
            toml::from_str(include_str!("../../../../data/norms.toml"))
                .expect("the shipped figures are valid")
        });
        // Twice the distance from the middle of the band.
        let distance = |band: &&Band| {
            (2 * u32::from(self.rating)).abs_diff(u32::from(2 * band.from + BAND_WIDTH - 1))
        };
        let pool = SHIPPED
            .band
            .iter()
            .filter(|band| band.site == self.site && band.time_class == self.time_class);
        pool.min_by_key(distance).filter(|band| distance(band) < 2 * u32::from(BAND_WIDTH))
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Band {
    site: String,
    time_class: TimeClass,
    from: u16,
    /// Slips for each chance, and the number of independent chances that this is worth.
    pub(crate) skills: BTreeMap<Skill, (f64, f64)>,
}

/// What one game adds to a [`Census`].
pub struct Sighting(Vec<(Place, String, Slips)>);

impl Sighting {
    /// That of `game`. Only games between people, from the usual start, count.
    pub fn of(game: &Game) -> Self {
        if game.start != Position::default()
            || Color::ALL.into_iter().any(|color| is_engine(game, color))
        {
            return Self(Vec::new());
        }
        let slips = Slips::of(game);
        let seat = |color| {
            Some((Place::of(game, color)?, game.player(color).into(), slips[color.index()]))
        };
        Self(Color::ALL.into_iter().filter_map(seat).collect())
    }
}

/// The slips of many players, by band. It displays as the file of figures.
#[derive(Default)]
pub struct Census(BTreeMap<Place, HashMap<String, Vec<Slips>>>);

impl Census {
    /// Counts a game.
    pub fn add(&mut self, sighting: Sighting) {
        for (place, player, slips) in sighting.0 {
            let band = Place { rating: place.rating / BAND_WIDTH * BAND_WIDTH, ..place };
            let games = self.0.entry(band).or_default().entry(player).or_default();
            games.extend((games.len() < GAMES_A_PLAYER.into()).then_some(slips));
        }
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# How often players of each rating slip, written by `plylab-bench norms`.")?;
        writeln!(
            f,
            "# A skill has its slips for each chance, and the independent chances behind that."
        )?;
        writeln!(f, "version = 1")?;
        for (Place { site, time_class, rating }, players) in &self.0 {
            if players.len() < LEAST_PLAYERS {
                continue;
            }
            let (class, count) = (time_class.as_str(), players.len());
            writeln!(
                f,
                "\n[[band]]\nsite = \"{site}\"\ntime_class = \"{class}\"\nfrom = {rating}\nplayers = {count}"
            )?;
            for skill in Skill::ALL {
                // One player's games go together.
                let mut grouped = Grouped::default();
                for games in players.values() {
                    let counts = games.iter().map(|slips| slips.get(skill));
                    let (slips, chances) =
                        counts.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
                    grouped.push(slips, chances);
                }
                if grouped.events() >= LEAST_SLIPS {
                    let name = serde_json::json!(skill);
                    let (name, share) = (name.as_str().unwrap_or_default(), grouped.share());
                    writeln!(f, "skills.{name} = [{share:.4}, {:.0}]", grouped.effective_trials())?;
                }
            }
        }
        Ok(())
    }
}
