//! A table as a file: a byte for each position, packed by zstd. Its checksum shows up a file that
//! is damaged or was cut short, which counts as missing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plylab_rules::Color;

use crate::{material::Material, retrograde::Table};

/// It is part of a file's name, and changes with the numbering of the positions or a byte's meaning.
const VERSION: u32 = 1;

/// `KQvKP.1.zst`.
fn path(folder: &Path, material: Material) -> PathBuf {
    let [white, black] = Color::ALL.map(|color| {
        let own = material.pieces().iter().filter(|piece| piece.color == color);
        own.map(|piece| piece.role.letter()).collect::<String>()
    });
    folder.join(format!("{white}v{black}.{VERSION}.zst"))
}

pub(crate) fn read(folder: &Path, material: Material) -> Option<Table> {
    let packed = fs::read(path(folder, material)).ok()?;
    let plies = zstd::bulk::decompress(&packed, material.size()).ok()?;
    (plies.len() == material.size()).then_some(Table { material, plies })
}

pub(crate) fn write(folder: &Path, table: &Table) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = zstd::Encoder::new(File::create(path(folder, table.material))?, 0)?;
    file.include_checksum(true)?;
    file.write_all(&table.plies)?;
    file.finish().map(drop)
}
