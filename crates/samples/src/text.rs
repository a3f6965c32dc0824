//! Samples as lines of text: bullet's `FEN | score | result`, and all that [`labelled`] reads.

use std::io::{BufRead, Read, Write};

use plylab_pgn::{ScoreCheck, Text};
use plylab_stats::Outcome;

use crate::{
    Error, Inputs, Sample, WhiteScore,
    labelled::{self, LineError},
};

const MAX_LINE_BYTES: u64 = 1 << 16;

/// The score and the result are White's.
pub(crate) fn encode(sample: &Sample, bytes: &mut Vec<u8>) {
    let (position, result) = (sample.position, sample.result.score());
    // Writing to memory cannot fail.
    let _ = match sample.score {
        WhiteScore::NONE => writeln!(bytes, "{position} | {result:.1}"),
        WhiteScore(score) => writeln!(bytes, "{position} | {score} | {result:.1}"),
    };
}

/// Calls `take` with each line's sample, or with the error for a line that may be skipped.
pub(crate) fn read<E: From<Error>>(
    mut text: Text,
    inputs: &Inputs,
    mut take: impl FnMut(Result<Sample, Error>) -> Result<(), E>,
) -> Result<(), E> {
    let (file, mut line) = (text.name().to_owned(), String::new());
    let mut check = ScoreCheck::default();
    for number in 1.. {
        let refuse = |cause: String| Error::Line { file: file.clone(), line: number, cause };
        line.clear();
        let read = text.by_ref().take(MAX_LINE_BYTES).read_line(&mut line);
        match read.map_err(|cause| refuse(cause.to_string()))? as u64 {
            0 => break,
            MAX_LINE_BYTES => {
                return Err(refuse(format!("the line is over {MAX_LINE_BYTES} bytes long")).into());
            }
            _ if line.trim().is_empty() || line.trim_start().starts_with('#') => continue,
            _ => {}
        }
        let (position, mut label) = match labelled::parse(line.trim()) {
            Ok(parsed) => parsed,
            // On a scale of -1, 0, 1 or 0, 1, 2 the other lines would be read, and read wrong.
            Err(error @ LineError::OtherScale(_)) => return Err(refuse(error.to_string()).into()),
            Err(error) => {
                take(Err(refuse(error.to_string())))?;
                continue;
            }
        };
        inputs.check_side(&mut check, &file, label.settle_side(&position, inputs.scores.side))?;
        let result =
            Outcome::ALL.into_iter().find(|result| result.score() == f64::from(label.result));
        let score = label.score.map_or(WhiteScore::NONE, WhiteScore::from_number);
        take(match result {
            Some(result) => Ok(Sample { position, played: None, score, result }),
            None => Err(refuse(format!("the result {} is not 1, 0.5 or 0", label.result))),
        })?;
    }
    Ok(check.finish().map_err(Error::from)?)
}
