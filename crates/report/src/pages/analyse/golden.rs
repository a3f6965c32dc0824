//! The beginner's three golden rules: how often each was kept, and the score with and without it.

use plylab_stats::{Estimate, wilson};
use polars::prelude::col;
use serde::Deserialize;

use super::seats::{FEW_GAMES, FEW_NOTE, Group, Score, Seats, cell, few_mark, in_percent};
use crate::Result;
use crate::kit::{Html, Section, Table, html, number};

/// Each rule's column, its name, and what counts as keeping it.
const RULES: [(&str, &str, &str); 3] = [
    ("centre_pawn", "A pawn to the centre", "a pawn on d4, e4, d5 or e5 within three moves"),
    (
        "pieces_out",
        "Knights and bishops out before attacking",
        "three of the four out within ten moves, before the queen or a piece that is already out goes forward",
    ),
    (
        "castled",
        "Castle early, moving no piece twice",
        "castled within ten moves, before any piece moves again without need",
    ),
];

#[derive(Deserialize)]
struct Kept {
    kept: bool,
}

/// The games in which a rule was kept, or those in which it was broken.
#[derive(Clone, Copy, Default)]
struct Side {
    games: u64,
    score: Score,
}

impl Side {
    fn cell(&self) -> Html {
        cell(self.score.estimate(), few_mark(self.score.finished()))
    }
}

struct Rule {
    name: &'static str,
    kept: Side,
    broken: Side,
}

impl Rule {
    fn share_kept(&self) -> Estimate {
        in_percent(wilson(self.kept.games, self.kept.games + self.broken.games))
    }
}

pub(super) struct Rules(Vec<Rule>);

impl Rules {
    pub(super) fn read(seats: &Seats) -> Result<Self> {
        let mut rules = Vec::new();
        for (column, name, _) in RULES {
            let groups: Vec<Group<Kept>> = seats.groups(&[("kept", col(column))], 2)?;
            let [kept, broken] = [true, false].map(|kept| {
                let group = groups.iter().find(|group| group.key.kept == kept);
                group
                    .map(|group| Side { games: group.games, score: group.score })
                    .unwrap_or_default()
            });
            rules.extend((!groups.is_empty()).then_some(Rule { name, kept, broken }));
        }
        Ok(Self(rules))
    }

    /// The rules whose games score clearly better.
    pub(super) fn advice(&self) -> impl Iterator<Item = Html> {
        self.0.iter().filter_map(|rule| {
            let (with, without) = (rule.kept.score.estimate()?, rule.broken.score.estimate()?);
            let [share, score_with, score_without] = [rule.share_kept(), with, without].map(|estimate| number::fixed(estimate.value, 0));
            (with.ci95[0] > without.ci95[1]).then(|| {
                html!(
                    "<strong>{}.</strong> Kept in {}% of games, which scored {}% against {}% for the others.",
                    rule.name,
                    share,
                    score_with,
                    score_without
                )
            })
        })
    }

    pub(super) fn section(&self) -> Option<Section> {
        let mut table = Table::new(["Rule", "Kept %", "Score % when kept", "Score % when broken"]);
        for rule in &self.0 {
            let kept = cell(Some(rule.share_kept()), few_mark(rule.kept.games + rule.broken.games));
            table.row([html!("{}", rule.name), kept, rule.kept.cell(), rule.broken.cell()]);
        }
        let meanings = RULES.map(|(_, _, meaning)| meaning).join("; ");
        let mut section = Section::new("The three golden rules").with(table).note(format!(
            "Keeping them means: {meanings}. Games that ended sooner are not counted. The scores show what goes \
             together, not what causes what: an early attack can both stop castling and win the game."
        ));
        if self
            .0
            .iter()
            .flat_map(|rule| [rule.kept, rule.broken])
            .any(|side| (1..FEW_GAMES).contains(&side.score.finished()))
        {
            section = section.note(FEW_NOTE);
        }
        (!self.0.is_empty()).then_some(section)
    }
}
