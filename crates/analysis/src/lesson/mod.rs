//! What one person does worse, or better, than others of their rating.
//!
//! The others are the players of the same band, where figures ship for it. For any other site or
//! skill they are the opponents in the same games, who are mostly of about the same rating.

mod norms;
mod slips;

use std::{cmp::Reverse, collections::BTreeMap};

use plylab_formats::lesson::{Comparison, Peers, Person, Skill, Standing};
use plylab_pgn::{Game, TimeClass};
use plylab_rules::Color;
use plylab_stats::{
    Mean,
    shares::{self, Grouped},
};

use self::norms::Place;
pub use self::norms::{Census, Sighting};
pub(crate) use self::slips::Slips;
use crate::players::is_engine;

/// In standard errors. Among twelve skills, chance alone then names a weakness once in twenty players.
const BEYOND_CHANCE: f64 = 2.64;
/// A smaller ratio is not worth a lesson, however many games show it.
const LEAST_RATIO: f64 = 1.2;
/// With fewer games, or fewer slips both made and expected, nothing is said.
const LEAST_GAMES: u64 = 5;
const LEAST_SLIPS: f64 = 5.0;

/// What one game says of one person.
pub(crate) struct Evidence {
    /// Its place in the input.
    game: u64,
    own: Slips,
    /// `None` if the opponent is an engine.
    opponent: Option<Slips>,
    place: Option<Place>,
}

impl Evidence {
    pub(crate) fn new(game: &Game, color: Color, slips: &[Slips; 2]) -> Self {
        let opponent = (!is_engine(game, !color)).then(|| slips[(!color).index()]);
        Self {
            game: game.place,
            own: slips[color.index()],
            opponent,
            place: Place::of(game, color),
        }
    }
}

/// One skill over the games so far.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// In the games for which a band has a figure.
    in_bands: Grouped,
    /// Sums over those chances, of the band's share and of the chances behind it.
    band_sums: (f64, f64),
    /// In the games against people, and the opponents' own.
    against_people: Grouped,
    opponents: Grouped,
}

impl Tally {
    /// The person's slips, and the others' share with the chances that it is worth.
    fn against(&self, peers: Peers) -> (Grouped, (f64, f64)) {
        let chances = self.in_bands.trials().max(1) as f64;
        match peers {
            Peers::RatingBand => {
                (self.in_bands, (self.band_sums.0 / chances, self.band_sums.1 / chances))
            }
            Peers::Opponents => {
                (self.against_people, (self.opponents.share(), self.opponents.effective_trials()))
            }
        }
    }

    /// The slips made, and those that the others would have made.
    fn made_and_expected(&self, peers: Peers) -> (f64, f64) {
        let (own, (usual, _)) = self.against(peers);
        (own.events() as f64, usual * own.trials() as f64)
    }
}

/// One person over the games so far.
#[derive(Default)]
pub(crate) struct Pupil {
    games: u64,
    last_game: u64,
    pub(crate) games_between_names: u64,
    skills: [Tally; Skill::ALL.len()],
    /// The ratings in the games that have a band.
    pools: BTreeMap<(&'static str, TimeClass), Mean>,
}

impl Pupil {
    pub(crate) fn add(&mut self, evidence: &Evidence) {
        self.games +=
            u64::from(std::mem::replace(&mut self.last_game, evidence.game) != evidence.game);
        let band = evidence.place.and_then(Place::band);
        if let Some(place) = evidence.place.filter(|_| band.is_some()) {
            self.pools.entry((place.site, place.time_class)).or_default().push(place.rating.into());
        }
        for (skill, tally) in Skill::ALL.into_iter().zip(&mut self.skills) {
            let (slips, chances) = evidence.own.get(skill);
            if let Some(&(share, behind)) = band.and_then(|band| band.skills.get(&skill)) {
                tally.in_bands.push(slips, chances);
                tally.band_sums.0 += share * f64::from(chances);
                tally.band_sums.1 += behind * f64::from(chances);
            }
            if let Some((their_slips, their_chances)) = evidence.opponent.map(|it| it.get(skill)) {
                tally.against_people.push(slips, chances);
                tally.opponents.push(their_slips, their_chances);
            }
        }
    }

    pub(crate) fn person(&self, name: String, is_chosen_by_result: bool) -> Person {
        let mut skills: Vec<_> =
            Skill::ALL.into_iter().filter_map(|skill| self.compare(skill)).collect();
        skills.sort_by(|one, other| other.0.total_cmp(&one.0));
        // Any other weakness also lets won games slip, so that cause is named before this effect.
        skills
            .sort_by_key(|(_, it)| it.standing != Standing::Worse || it.skill == Skill::Conversion);
        if is_chosen_by_result {
            skills.iter_mut().for_each(|(_, comparison)| comparison.standing = Standing::Unknown);
        }
        let mut pools: Vec<_> = self.pools.iter().collect();
        pools.sort_by_key(|(_, ratings)| Reverse(ratings.count()));
        Person {
            name,
            games: self.games,
            is_chosen_by_result,
            games_between_names: self.games_between_names,
            rating: pools.first().map(|(_, ratings)| ratings.mean().round() as u16),
            pools: pools
                .iter()
                .map(|((site, class), _)| format!("{site} {}", class.as_str()))
                .collect(),
            skills: skills.into_iter().map(|(_, comparison)| comparison).collect(),
            strength: None,
        }
    }

    /// With the standard errors by which the person slips more often.
    fn compare(&self, skill: Skill) -> Option<(f64, Comparison)> {
        let tally = &self.skills[skill as usize];
        let has_bands = 2 * tally.in_bands.trials() >= tally.against_people.trials().max(1);
        let peers = if has_bands { Peers::RatingBand } else { Peers::Opponents };
        let (own, (usual, behind)) = tally.against(peers);
        if own.trials() == 0 || behind == 0.0 {
            return None;
        }
        let excess = |usual| shares::excess((own.share(), own.effective_trials()), (usual, behind));
        // Someone who slips more at all times has no trouble with the clock in particular.
        let elsewhere = self.ratio_elsewhere(skill, peers);
        let (high, low) = (usual * elsewhere.max(1.0), usual * elsewhere.min(1.0));
        let (made, expected) = tally.made_and_expected(peers);
        let standing = if own.groups() < LEAST_GAMES || made.max(expected) < LEAST_SLIPS {
            Standing::Unknown
        } else if excess(high) > BEYOND_CHANCE && own.share() > LEAST_RATIO * high {
            Standing::Worse
        } else if excess(low) < -BEYOND_CHANCE && own.share() < low / LEAST_RATIO {
            Standing::Better
        } else {
            Standing::Usual
        };
        let (chances, slips, share) = (own.trials(), own.events(), own.estimate());
        Some((excess(usual), Comparison { skill, chances, slips, share, usual, peers, standing }))
    }

    /// For a skill that is about a part of the game, the slips in the rest of it against the others'.
    fn ratio_elsewhere(&self, skill: Skill, peers: Peers) -> f64 {
        if !matches!(skill, Skill::Opening | Skill::Endgame | Skill::Clock) {
            return 1.0;
        }
        let [all, part] =
            [Skill::Tactics, skill].map(|it| self.skills[it as usize].made_and_expected(peers));
        let (made, expected) = (all.0 - part.0, all.1 - part.1);
        if expected >= LEAST_SLIPS { made / expected } else { 1.0 }
    }
}
