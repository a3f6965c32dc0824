//! `-pgnout`: the run's games, added to a file of the script's.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use super::words::{Flag, Refusal};

/// In the run folder: how much of `games.pgn` has been handed over, so that a resume repeats none.
const HANDED_OVER: &str = "pgnout.bytes";

const MINIMAL_TAGS: [&str; 10] =
    ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant"];

#[derive(Default)]
pub(super) struct PgnOut {
    pub(super) path: PathBuf,
    is_minimal: bool,
    replaces: bool,
}

impl PgnOut {
    pub(super) fn read(flag: Flag<'_>) -> Result<Self, Refusal> {
        let mut out = Self::default();
        for (place, setting) in flag.settings().enumerate() {
            match (setting.key, setting.value) {
                ("file", path) => out.path = path.into(),
                ("min", "" | "true") if place > 0 || !setting.value.is_empty() => {
                    out.is_minimal = true
                }
                ("append", append @ ("true" | "false")) => out.replaces = append == "false",
                // Only finished games are written, and no other field is tracked.
                ("notation", "san") | (_, "false") => {}
                _ if place == 0 => out.path = (&flag.words[0]).into(),
                ("fi", "") => {}
                _ => return Err(setting.unsupported()),
            }
        }
        if out.path == Path::new("") { Err(flag.refuse("needs a file")) } else { Ok(out) }
    }

    /// Opens the file before the games, so that a wrong path costs none of them.
    pub(super) fn open(&self) -> io::Result<File> {
        OpenOptions::new().create(true).append(true).open(&self.path)
    }

    /// Adds the games of the run in `folder` that the file has not had yet.
    pub(super) fn write(&self, file: File, folder: &Path) -> io::Result<()> {
        let mark = folder.join(HANDED_OVER);
        let handed_over = fs::read_to_string(&mark).ok().and_then(|text| text.parse().ok());
        if self.replaces {
            file.set_len(0)?;
        }
        let mut games = BufReader::new(File::open(folder.join("games.pgn"))?);
        games.seek(SeekFrom::Start(handed_over.filter(|_| !self.replaces).unwrap_or(0)))?;
        let mut file = BufWriter::new(file);
        if self.is_minimal {
            copy_minimal(&mut games, &mut file)?;
        } else {
            io::copy(&mut games, &mut file)?;
        }
        file.flush()?;
        fs::write(mark, games.stream_position()?.to_string())
    }
}

/// Copies our own PGN without its comments and optional tags.
fn copy_minimal(games: impl BufRead, out: &mut impl Write) -> io::Result<()> {
    let (mut is_comment, mut has_moved) = (false, false);
    for line in games.lines() {
        let line = line?;
        if line.is_empty() || (!is_comment && line.starts_with('[')) {
            has_moved = false;
            if line.is_empty()
                || line[1..].split(' ').next().is_some_and(|t| MINIMAL_TAGS.contains(&t))
            {
                writeln!(out, "{line}")?;
            }
            continue;
        }
        let mut kept = Vec::new();
        for word in line.split(' ') {
            is_comment |= word.starts_with('{');
            // Black's move needs its number only at the start, now that no comment comes before it.
            let is_needless = is_comment || (has_moved && word.ends_with("..."));
            if !is_needless {
                kept.push(word);
                has_moved = true;
            }
            is_comment &= !word.ends_with('}');
        }
        if !kept.is_empty() {
            writeln!(out, "{}", kept.join(" "))?;
        }
    }
    Ok(())
}
