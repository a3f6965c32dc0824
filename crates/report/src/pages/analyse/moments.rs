//! The worst moments, as diagrams with the better move and the reason.

use plylab_diagram::{Arrow, Board};
use plylab_formats::analyse::Reason;
use plylab_rules::{Position, Square, UciMove};
use serde::Deserialize;

use super::faults;
use crate::Result;
use crate::kit::{Folder, Html, Section, html, number};

#[derive(Deserialize)]
struct Moment {
    game: u64,
    player: String,
    opponent: String,
    date: Option<String>,
    fen: String,
    san: String,
    uci: String,
    best_san: Option<String>,
    best_uci: Option<String>,
    win_percent_before: f64,
    win_percent_after: f64,
    judgment: String,
    reason: Reason,
    why: String,
    squares: String,
}

pub(super) fn section(folder: &Folder) -> Result<Option<Section>> {
    let moments: Vec<Moment> = folder.rows(folder.scan("moments")?)?;
    let section = Section::new("The worst moments")
        .note("The worst few of each kind. The hollow red arrow is the move played, and the green one the better move.")
        .grid(moments.iter().filter_map(Moment::card));
    Ok((!moments.is_empty()).then_some(section))
}

impl Moment {
    fn card(&self) -> Option<Html> {
        let position: Position = self.fen.parse().ok()?;
        let marked = self.squares.split(' ').filter_map(Square::from_name).collect();
        let mut board = Board::new(&position).seen_by(position.turn()).mark(marked);
        for (uci, arrow) in [(Some(&self.uci), Arrow::Bad), (self.best_uci.as_ref(), Arrow::Good)] {
            if let Some(mv) = uci.and_then(|uci| uci.parse::<UciMove>().ok()) {
                board = board.arrow(mv.from, mv.to, arrow);
            }
        }
        let number = format!("{}{}", position.fullmove_number(), position.turn().pick(".", "…"));
        let glyph = if self.judgment == "blunder" { "??" } else { "?" };
        let better = self.best_san.as_ref().filter(|_| !self.reason.names_better_move());
        let better = better.map(|best| html!(" Better was <strong class=good>{}</strong>.", best));
        Some(html!(
            "{}<p><strong class=bad>{}{}{}</strong> <strong>{}</strong><br>{}{}</p>\
             <p class=note>Winning chances {}% → {}%. Game {}: {} against {}{}.</p>",
            // The diagram holds nothing but shapes and the FEN of a parsed position.
            Html::trusted(board.to_string()),
            number,
            self.san,
            glyph,
            faults::label(self.reason),
            self.why,
            better,
            number::fixed(self.win_percent_before, 0),
            number::fixed(self.win_percent_after, 0),
            self.game,
            self.player,
            self.opponent,
            self.date.as_ref().map(|date| format!(", {}", date.trim_end_matches(['.', '?']))),
        ))
    }
}
