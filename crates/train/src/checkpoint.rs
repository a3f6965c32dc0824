//! `checkpoint.bin`: all that a run needs to go on exactly as it would have.
//!
//! It is a line of JSON, then the weights and the optimiser's two moments as little-endian floats,
//! and last the CRC-32 of all that.

use std::{fs, io::ErrorKind, path::Path};

use serde::{Deserialize, Serialize};

use crate::{Error, optimiser::AdamW};

const FORMAT_VERSION: u32 = 1;

/// The losses at one point of a run.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) step: u64,
    /// On the batches since the last point.
    pub(crate) train_loss: f64,
    pub(crate) validation_loss: Option<f64>,
}

/// How far a run has come.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The steps done.
    pub(crate) step: u64,
    /// The time that they took.
    pub(crate) seconds: f64,
    pub(crate) curve: Vec<Point>,
    /// The summed loss and the positions since the last point of the curve.
    pub(crate) recent_loss: f64,
    pub(crate) recent_positions: u64,
}

#[derive(Serialize, Deserialize)]
struct Header<P> {
    format: u32,
    progress: P,
}

pub(crate) fn write(path: &Path, progress: &Progress, optimiser: &AdamW) -> Result<(), Error> {
    let header = serde_json::to_vec(&Header { format: FORMAT_VERSION, progress });
    let mut bytes = header.map_err(plylab_store::Error::Encode)?;
    bytes.push(b'\n');
    for floats in [&optimiser.weights, &optimiser.momentum, &optimiser.velocity] {
        bytes.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(plylab_store::write_file(path, bytes)?)
}

/// The checkpoint of a network with so many `parameters`, if there is one.
pub(crate) fn read(path: &Path, parameters: usize) -> Result<Option<(Progress, AdamW)>, Error> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(plylab_store::Error::Read { path: path.to_owned(), cause }.into()),
    };
    let parse = || {
        let (body, checksum) = bytes.split_last_chunk()?;
        let (line, floats) = body.split_at(body.iter().position(|&byte| byte == b'\n')? + 1);
        let header: Header<serde_json::Value> = serde_json::from_slice(line).ok()?;
        (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some((header, floats))
    };
    let refuse = |cause| Error::Checkpoint { path: path.to_owned(), cause };
    let (header, floats) = parse().ok_or_else(|| refuse("is damaged"))?;
    if header.format > FORMAT_VERSION {
        return Err(refuse("is of a later plylab"));
    }
    let floats: Vec<f32> = floats.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let progress =
        Progress::deserialize(header.progress).ok().filter(|_| floats.len() == 3 * parameters);
    let progress = progress.ok_or_else(|| refuse("is of another network"))?;
    let [weights, momentum, velocity] =
        [0, 1, 2].map(|part| floats[part * parameters..][..parameters].to_vec());
    Ok(Some((progress, AdamW { weights, momentum, velocity })))
}
