//! `-pgnout` and `-epdout`: the run's games, added to files of the script's as they are counted.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use plylab_arena::CommentField;
use regex::Regex;

use super::{
    script::Dialect,
    words::{Flag, Refusal},
};

/// A file that a script asks for.
pub(super) struct Output {
    pub(super) path: PathBuf,
    replaces: bool,
    extension: &'static str,
}

/// What `-pgnout` says of the games, besides where they go.
#[derive(Default)]
pub(super) struct PgnForm {
    pub(super) is_minimal: bool,
    pub(super) fields: Vec<CommentField>,
    pub(super) quotes: Vec<Regex>,
}

impl Output {
    /// Reads `-pgnout`, which comes with a `form` to fill, or else `-epdout`.
    pub(super) fn read(
        flag: Flag<'_>,
        dialect: Dialect,
        mut form: Option<&mut PgnForm>,
    ) -> Result<Self, Refusal> {
        let extension = if form.is_some() { "pgn" } else { "epd" };
        let (mut path, mut replaces) = (None, false);
        for (place, setting) in flag.settings().enumerate() {
            match (setting.key, setting.value, form.as_deref_mut()) {
                (_, "", _) if place == 0 && !flag.words[0].ends_with('=') => {
                    path = Some(flag.words[0].as_str())
                }
                ("file", file, _) => path = Some(file),
                ("append", append @ ("true" | "false"), _) => replaces = append == "false",
                ("min", "" | "true", Some(form)) => form.is_minimal = true,
                ("nodes", "true", Some(form)) => form.fields.push(CommentField::Nodes),
                ("seldepth", "true", Some(form)) => form.fields.push(CommentField::Seldepth),
                ("timeleft", "true", Some(form)) => form.fields.push(CommentField::TimeLeft),
                ("match_line", pattern, Some(form)) => {
                    form.quotes.push(Regex::new(pattern).map_err(|cause| setting.refuse(cause))?)
                }
                // Only finished games are written, and no other field is tracked.
                ("notation", "san", Some(_)) | ("fi", "", Some(_)) | (_, "false", Some(_)) => {}
                _ if place == 0 && dialect == Dialect::Cutechess => path = Some(&flag.words[0]),
                _ => return Err(setting.unsupported()),
            }
        }
        let path = match (path, dialect) {
            (None, Dialect::Fastchess) => format!("fastchess_{}.{extension}", timestamp()).into(),
            (None | Some(""), _) => return Err(flag.refuse("needs a file")),
            (Some(path), _) => path.into(),
        };
        Ok(Self { path, replaces, extension })
    }

    /// Opens the file before the games, so that a wrong path costs none of them.
    pub(super) fn open(self, has_checksum: bool) -> Result<Sink, String> {
        let file = OpenOptions::new().create(true).append(true).open(&self.path);
        let file = file.map_err(|cause| super::named(&self.path, cause))?;
        let checksum = has_checksum.then(crc32fast::Hasher::new);
        Ok(Sink { output: self, file, checksum, games: 0, handed_over: 0 })
    }
}

/// Such as `20260131_235959`, in UTC.
fn timestamp() -> String {
    plylab_formats::lab::now().replace(['-', ':', 'Z'], "").replace('T', "_")
}

/// An open [`Output`]. It is offered every game of the run in order, also those from before a resume.
pub(super) struct Sink {
    pub(super) output: Output,
    file: File,
    /// Of the whole file.
    checksum: Option<crc32fast::Hasher>,
    games: u64,
    /// The games that the file had before this resume.
    handed_over: u64,
}

impl Sink {
    /// In the run folder: how many games have been handed over, so that a resume repeats none.
    fn mark(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}out.games", self.output.extension))
    }

    /// Called once the run in `folder` is open, so that a refused resume empties no file.
    pub(super) fn begin(&mut self, folder: &Path) -> io::Result<()> {
        let is_file = self.file.metadata()?.is_file();
        if self.output.replaces {
            // Windows cannot shorten a file through a handle that appends.
            return if is_file { File::create(&self.output.path).map(drop) } else { Ok(()) };
        }
        let marked = || number_in(&self.mark(folder));
        self.handed_over = marked().or_else(|| self.marked_in_bytes(folder)).unwrap_or(0);
        if let Some(checksum) = self.checksum.as_mut().filter(|_| is_file) {
            let mut earlier = BufReader::new(File::open(&self.output.path)?);
            while let bytes @ 1.. = earlier.fill_buf()?.len() {
                checksum.update(earlier.buffer());
                earlier.consume(bytes);
            }
        }
        Ok(())
    }

    /// Release 0.1.0 noted how many bytes of `games.pgn` it had handed over.
    fn marked_in_bytes(&self, folder: &Path) -> Option<u64> {
        let bytes = number_in(&self.mark(folder).with_extension("bytes"))?;
        let lines = BufReader::new(File::open(folder.join("games.pgn")).ok()?.take(bytes)).lines();
        Some(lines.map_while(Result::ok).filter(|line| line.starts_with("[Event ")).count() as u64)
    }

    /// Adds the next game unless the file has it, and returns the file's new checksum if it keeps one.
    pub(super) fn offer(&mut self, folder: &Path, text: &str) -> io::Result<Option<u32>> {
        self.games += 1;
        if self.games <= self.handed_over {
            return Ok(None);
        }
        self.file.write_all(text.as_bytes())?;
        // It is written in place and at one width, so that a kill never leaves it empty.
        let mark =
            OpenOptions::new().create(true).write(true).truncate(false).open(self.mark(folder));
        mark?.write_all(format!("{:020}", self.games).as_bytes())?;
        Ok(self.checksum.as_mut().map(|checksum| {
            checksum.update(text.as_bytes());
            checksum.clone().finalize()
        }))
    }
}

fn number_in(path: &Path) -> Option<u64> {
    fs::read_to_string(path).ok()?.parse().ok()
}
