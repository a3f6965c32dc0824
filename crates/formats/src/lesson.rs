//! How one person's play compares with that of others: the `people` of an analysis.

use plylab_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::strength::Suggestion;

/// The folder, within a club's analysis, that holds a page for each member.
pub const MEMBERS_FOLDER: &str = "members";

/// The player that an analysis is about, or a member of its club.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    /// What they are called, which is the `member` column of the tables.
    pub name: String,
    /// The games analysed.
    pub games: u64,
    /// Those with one of their names on each side, which suggests that the names are two people.
    pub games_between_names: u64,
    /// The games were chosen by their results, so they cannot be held against anyone else's.
    pub is_chosen_by_result: bool,
    /// The pools whose figures they are compared with, such as `chess.com rapid`, the commonest first.
    pub pools: Vec<String>,
    /// Their mean rating in the first of those.
    pub rating: Option<u16>,
    /// Each skill that they had a chance to show, the weakest first.
    pub skills: Vec<Comparison>,
    /// Their rating by their moves, if they have games of standard chess.
    #[serde(default)]
    pub strength: Option<Suggestion>,
}

impl Person {
    /// A warning, if their names seem to be those of two people.
    pub fn doubt(&self) -> Option<String> {
        let (name, games) = (crate::reading::excerpt(&self.name), self.games_between_names);
        let plural = if games == 1 { "" } else { "s" };
        (games > 0).then(|| {
            format!(
                "the names given for {name} played each other in {games} game{plural}, so they are probably \
                 not one person; for several people, use --roster with a line for each"
            )
        })
    }

    /// The path of their page within the run folder, if they are member `number` of a club.
    pub fn page(&self, number: usize) -> String {
        const LONGEST: usize = 40;
        let words = self.name.split(|c: char| !c.is_ascii_alphanumeric());
        let mut stem = number.to_string();
        words.filter(|word| !word.is_empty()).for_each(|word| stem.extend(["-", word]));
        stem.truncate(LONGEST);
        format!("{MEMBERS_FOLDER}/{}.html", stem.to_ascii_lowercase())
    }
}

/// A kind of slip that the board shows, with no engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skill {
    /// A move leaves a piece to be taken.
    HungPiece,
    /// A piece could have been taken.
    MissedCapture,
    /// A move allows a fork that wins material.
    AllowedFork,
    /// Such a fork could have been played.
    MissedFork,
    /// A move allows mate in one.
    AllowedMate,
    /// There was a mate in one.
    MissedMate,
    /// Any of those six.
    Tactics,
    /// Any of the six in the opening.
    Opening,
    /// Any of the six in the endgame.
    Endgame,
    /// Any of the six with little time left.
    Clock,
    /// A game is lost on time.
    LostOnTime,
    /// A game with a lead in material is not won.
    Conversion,
}

impl Skill {
    /// Each, in the order of its number.
    pub const ALL: [Self; 12] = [
        Self::HungPiece,
        Self::MissedCapture,
        Self::AllowedFork,
        Self::MissedFork,
        Self::AllowedMate,
        Self::MissedMate,
        Self::Tactics,
        Self::Opening,
        Self::Endgame,
        Self::Clock,
        Self::LostOnTime,
        Self::Conversion,
    ];
}

/// One skill of a person, beside that of others.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// The skill.
    pub skill: Skill,
    /// The moves or games in which they could have slipped.
    pub chances: u64,
    /// Those in which they did.
    pub slips: u64,
    /// Slips for each chance.
    pub share: Estimate,
    /// The same for the others.
    pub usual: f64,
    /// Who the others are.
    pub peers: Peers,
    /// What the difference amounts to.
    pub standing: Standing,
}

/// Whom a person is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Peers {
    /// Players of the same rating, site and time class, by the figures that ship.
    RatingBand,
    /// The opponents in the same games.
    Opponents,
}

/// Whether a difference is large, and beyond chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// They slip more often than the others.
    Worse,
    /// No difference shows.
    Usual,
    /// They slip less often.
    Better,
    /// There are too few games or chances to tell, or they are no fair sample.
    Unknown,
}
