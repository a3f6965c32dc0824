//! The fuzzer's way in to the parsers of engine output.

use plylab_rules::{Move, Position};

use super::{Declared, info::Infos};

/// Reads `output` as the lines of an engine that then plays `played`, and returns its line.
#[doc(hidden)]
pub fn read_engine_output(output: &[u8], position: &Position, played: Move) -> Vec<Move> {
    let mut infos = Infos::default();
    for line in output.split(|&byte| byte == b'\n') {
        infos.keep(line);
        if let Some(option) = Declared::parse(&String::from_utf8_lossy(line)) {
            let _ = Declared::command(std::slice::from_ref(&option), "Hash", option.default());
        }
    }
    infos.findings(position, played).line
}
