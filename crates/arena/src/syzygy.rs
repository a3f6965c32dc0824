//! Ending a game by Syzygy tablebases.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use plylab_rules::{Color, Position};
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Chess, fen::Fen};
use shakmaty_syzygy::{AmbiguousWdl, Material, Metric, Syzygy, SyzygyError, Tablebase, Wdl};

use crate::{End, Error, error::require, event::Reporter};

/// How many tables of results there are with at most 3, 4, 5, 6 and 7 pieces.
const FULL_SETS: [usize; 5] = [5, 35, 145, 510, 1511];
const FEWEST_PIECES: usize = 3;

/// Which tablebases end games, and which games.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct SyzygyRules {
    /// End a game once the Syzygy tables in this folder know its result; repeat it for more folders.
    #[arg(long = "syzygy", id = "syzygy", value_name = "DIR", help_heading = "Referee")]
    pub folders: Vec<PathBuf>,
    /// Use only the tables of at most this many pieces, kings included.
    #[arg(long = "syzygy-pieces", id = "syzygy_pieces", value_name = "N", requires = "syzygy")]
    #[arg(value_parser = clap::value_parser!(u8).range(3..=7), help_heading = "Referee")]
    pub most_pieces: Option<u8>,
    /// A win counts even if the fifty-move rule would save the loser.
    #[arg(skip)]
    #[doc(hidden)]
    pub ignores_fifty_moves: bool,
    /// A won position is played on.
    #[arg(skip)]
    #[doc(hidden)]
    pub plays_out_wins: bool,
    /// A drawn position is played on.
    #[arg(skip)]
    #[doc(hidden)]
    pub plays_out_draws: bool,
}

/// The tables of a run.
pub(crate) struct Tablebases {
    tables: Tablebase<Chess>,
    /// By file name.
    paths: BTreeMap<String, PathBuf>,
    rules: SyzygyRules,
}

fn refuse(path: &Path, cause: impl Display) -> Error {
    Error::Tablebase { path: path.to_owned(), cause: cause.to_string() }
}

/// The number of pieces and the first bytes of the table that has this name, if it is a table's.
fn kind_of(path: &Path) -> Option<(usize, [u8; 4])> {
    let kind = [Chess::TBW, Chess::TBZ]
        .into_iter()
        .find(|it| path.extension() == Some(it.ext.as_ref()))?;
    let (one, other) = path.file_stem()?.to_str()?.split_once('v')?;
    let is_side = |side: &str| {
        side.strip_prefix('K').is_some_and(|rest| rest.chars().all(|piece| "QRBNP".contains(piece)))
    };
    (is_side(one) && is_side(other)).then_some((one.len() + other.len(), kind.magic))
}

impl Tablebases {
    /// Checks each table's length and first bytes, so that a broken download shows before any game.
    pub(crate) fn open(
        rules: &SyzygyRules,
        reporter: &mut Reporter,
    ) -> Result<Option<Self>, Error> {
        if rules.folders.is_empty() {
            return Ok(None);
        }
        let (tables, paths) = (Tablebase::new(), BTreeMap::new());
        let mut all = Self { tables, paths, rules: rules.clone() };
        for folder in &rules.folders {
            for entry in fs::read_dir(folder).map_err(|cause| refuse(folder, cause))? {
                all.add(entry.map_err(|cause| refuse(folder, cause))?.path())?;
            }
        }
        let found = all.paths.keys().filter(|name| name.ends_with(Chess::TBW.ext)).count();
        let folders: Vec<_> = rules.folders.iter().map(|it| it.display().to_string()).collect();
        let folders = folders.join(", ");
        require(found > 0, format!("{folders}: no Syzygy table such as KRvK.rtbw is there"))?;
        let pieces = rules.most_pieces.map_or(all.tables.max_pieces(), usize::from);
        if let Some(&full) = FULL_SETS.get(pieces.saturating_sub(FEWEST_PIECES))
            && found < full
        {
            reporter.warn(format!(
                "{folders} has {found} of the {full} .rtbw tables of up to {pieces} pieces; \
                 a position that needs another is played on"
            ));
        }
        Ok(Some(all))
    }

    fn add(&mut self, path: PathBuf) -> Result<(), Error> {
        let most = self.rules.most_pieces.map_or(Chess::MAX_PIECES, usize::from);
        let Some((_, magic)) = kind_of(&path).filter(|&(pieces, _)| pieces <= most) else {
            return Ok(());
        };
        let damaged =
            |cause: &dyn Display| refuse(&path, format!("not a whole Syzygy table: {cause}"));
        self.tables.add_file(&path).map_err(|cause| damaged(&cause))?;
        let mut start = [0; 4];
        let read = File::open(&path).and_then(|mut file| file.read_exact(&mut start));
        read.map_err(|cause| refuse(&path, cause))?;
        if start != magic {
            return Err(damaged(&"it starts with other bytes"));
        }
        self.paths.insert(path.file_name().unwrap_or_default().display().to_string(), path);
        Ok(())
    }

    /// What a resume compares: which tables there are, and not where. Their contents follow from their
    /// names, and would take hours to hash.
    pub(crate) fn identity(&self) -> Value {
        let names: String = self.paths.keys().map(String::as_str).collect();
        json!({
            "tables": self.paths.len(),
            "names": plylab_store::hash_bytes(names.as_bytes()),
            "ignores_fifty_moves": self.rules.ignores_fifty_moves,
            "plays_out_wins": self.rules.plays_out_wins,
            "plays_out_draws": self.rules.plays_out_draws,
        })
    }

    /// The winner and the reason, if the game ends in this position.
    pub(crate) fn verdict(
        &self,
        position: &Position,
    ) -> Result<Option<(Option<Color>, End)>, Error> {
        let is_covered = position.occupied().count() as usize <= self.tables.max_pieces()
            && position.castling_rooks().is_empty();
        let Some(chess) = is_covered.then(|| convert(position)).flatten() else { return Ok(None) };
        let mover = position.turn();
        Ok(match self.probe(&chess, position.halfmove_clock()) {
            Ok(Some(Wdl::Win | Wdl::Loss)) if self.rules.plays_out_wins => None,
            Ok(Some(Wdl::Win)) => Some((Some(mover), End::TablebaseWin)),
            Ok(Some(Wdl::Loss)) => Some((Some(!mover), End::TablebaseWin)),
            Ok(Some(_)) if !self.rules.plays_out_draws => Some((None, End::TablebaseDraw)),
            Err(SyzygyError::ProbeFailed { metric, material, error }) => {
                let cause = match *error {
                    shakmaty_syzygy::ProbeError::Read { error } => error.to_string(),
                    _ => "the table is damaged; put a sound copy there, and resume".to_owned(),
                };
                return Err(refuse(&self.path_of(&material, metric), cause));
            }
            // A table is missing, or cannot tell.
            _ => None,
        })
    }

    /// The result for the side to move with best play, unless the tables' rounding leaves it open.
    fn probe(&self, chess: &Chess, halfmove_clock: u16) -> Result<Option<Wdl>, SyzygyError> {
        Ok(match self.tables.probe_wdl_after_zeroing(chess)? {
            Wdl::Win | Wdl::CursedWin if self.rules.ignores_fifty_moves => Some(Wdl::Win),
            Wdl::Loss | Wdl::BlessedLoss if self.rules.ignores_fifty_moves => Some(Wdl::Loss),
            // Some of the fifty moves are gone, so the win may come too late. Only the distance tells.
            Wdl::Win | Wdl::Loss if halfmove_clock > 0 => match self.tables.probe_wdl(chess)? {
                AmbiguousWdl::MaybeWin | AmbiguousWdl::MaybeLoss => None,
                certain => Some(certain.after_zeroing()),
            },
            result => Some(result),
        })
    }

    fn path_of(&self, material: &Material, metric: Metric) -> PathBuf {
        let kind = if metric == Metric::Wdl { Chess::TBW } else { Chess::TBZ };
        let name = format!("{material}.{}", kind.ext);
        self.paths.get(&name).cloned().unwrap_or_else(|| name.into())
    }
}

/// A book can hold a position that no game leads to, which the tables need not know.
fn convert(position: &Position) -> Option<Chess> {
    position.to_string().parse::<Fen>().ok()?.into_position(CastlingMode::Standard).ok()
}
