//! The games of one named player: a bot's for `--results`, or a person's for `--player`.

use std::{collections::BTreeMap, ops::ControlFlow, path::PathBuf};

use plylab_pgn::{DuplicateKey, Duplicates, Game, Reader, TimeClass};
use plylab_rules::Color;

use crate::{
    error::{Result, require},
    people::site,
    work::Work,
};

const OTHER_CLASS: &str = "of another time class";

/// How many games do not count, by the reason.
pub(crate) type LeftOut = BTreeMap<&'static str, u64>;

/// Which games are wanted.
pub(crate) struct Search<'a> {
    pub(crate) files: &'a [PathBuf],
    /// The flag that named them.
    pub(crate) flag: &'a str,
    pub(crate) name: &'a str,
    pub(crate) class: Option<TimeClass>,
}

pub(crate) struct OwnGames<T> {
    /// What was taken from each game that counts. There is at least one.
    pub(crate) games: Vec<T>,
    pub(crate) left_out: LeftOut,
    pub(crate) site: Option<&'static str>,
}

impl Search<'_> {
    /// `take` gets each game that passes the common checks, and the player's colour in it.
    pub(crate) fn read<T: Send>(
        &self,
        take: impl Fn(&Game, Color) -> std::result::Result<T, &'static str> + Sync,
        work: &Work,
    ) -> Result<OwnGames<T>> {
        let (flag, name) = (self.flag, self.name.to_lowercase());
        let read = |game: &Game| {
            let own = Color::ALL.into_iter().find(|&it| game.player(it).to_lowercase() == name)?;
            Some((
                DuplicateKey::of(game),
                self.check(game).and_then(|()| take(game, own)),
                site(game),
            ))
        };
        let (mut games, mut left_out, mut sites) = (Vec::new(), LeftOut::new(), Vec::new());
        let mut seen = Duplicates::default();
        let keep = |game: Option<(DuplicateKey, _, Option<_>)>| {
            match game {
                Some((key, ..)) if seen.is_repeat(key) => {
                    *left_out.entry("repeated").or_default() += 1
                }
                Some((_, Ok(taken), site)) => {
                    games.push(taken);
                    sites.extend(site);
                }
                Some((_, Err(reason), _)) => *left_out.entry(reason).or_default() += 1,
                None => {}
            }
            ControlFlow::Continue(())
        };
        let reader = Reader::new(self.files).stop(work.watch.flag());
        reader.read(read, keep, |problem| work.warn(problem.to_string()))?;
        work.go_on()?;
        let reasons: String =
            left_out.iter().map(|(reason, games)| format!("; {reason}: {games}")).collect();
        let remedy = if left_out.contains_key(OTHER_CLASS) { "; see --time-class" } else { "" };
        require(
            !games.is_empty(),
            format!("{flag} has no game of {:?} that can be rated{reasons}{remedy}", self.name),
        )?;
        sites.dedup();
        require(
            sites.len() < 2,
            format!(
                "{flag} has games of chess.com and of Lichess, whose ratings are different scales"
            ),
        )?;
        Ok(OwnGames { games, left_out, site: sites.pop() })
    }

    fn check(&self, game: &Game) -> std::result::Result<(), &'static str> {
        if !game.is_standard() {
            Err("not from the start position")
        } else if self.class.zip(game.time_class()).is_some_and(|(wanted, class)| wanted != class) {
            Err(OTHER_CLASS)
        } else if game.is_unplayed() {
            Err("not played")
        } else {
            Ok(())
        }
    }
}
