//! The worst moments, as diagrams with the better move and the reason.

use plylab_diagram::{Arrow, Board};
use plylab_formats::analyse::Reason;
use plylab_rules::{Color, Position, San, Square, UciMove};
use polars::prelude::{col, lit};
use serde::Deserialize;

use super::faults;
use crate::Result;
use crate::kit::{Folder, Html, Render, Section, html, number};
use crate::pages::viewer::{self, Viewer};

/// A longer game gets no board to step through, so that the page stays small.
const MOST_PLIES: usize = 600;

/// The tables of release 0.1.0 end with `squares`.
#[derive(Deserialize)]
struct Moment {
    game: u64,
    ply: usize,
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
    also: Option<String>,
    link: Option<String>,
    start_fen: Option<String>,
    moves: Option<String>,
    win_percents: Option<String>,
    peer_pool: Option<String>,
    peer_rating: Option<u32>,
    best_share: Option<f64>,
    played_share: Option<f64>,
}

/// Those of one `member` of a club, or else all.
pub(super) fn section(folder: &Folder, member: Option<&str>) -> Result<Option<Section>> {
    let all = folder.scan("moments")?;
    let moments: Vec<Moment> = folder.rows(match member {
        Some(member) => all.filter(col("member").eq(lit(member))),
        None => all,
    })?;
    let plies = moments.iter().filter_map(|moment| Some(moment.moves.as_ref()?.split(' ').count()));
    let order = moments.iter().any(|it| it.best_share.is_some()).then_some(
        " Those whose better move is easiest to find come first. The shares of players are a model’s \
         estimates, and count that one move, though others may be as good.",
    );
    let section = Section::new("The worst moments")
        .note(html!(
            "The worst few of each kind. The hollow red arrow is the move played, and the green one the better move.{}",
            order
        ))
        .with(plies.max().map(|most| viewer::definitions(most.min(MOST_PLIES) + 1)))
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
        let is_web = |link: &&String| link.starts_with("https://") || link.starts_with("http://");
        let link = (self.link.as_ref().filter(is_web))
            .map(|link| html!(" <a href=\"{}\" rel=noreferrer>Open it on its site</a>.", link));
        Some(html!(
            "{}<p><strong class=bad>{}{}{}</strong> <strong>{}</strong><br>{}{}</p>{}\
             <p class=note>Winning chances {}% → {}%.{} Game {}: {} against {}{}.{}</p>{}",
            // The diagram holds nothing but shapes and the FEN of a parsed position.
            Html::trusted(board.to_string()),
            number,
            self.san,
            glyph,
            faults::label(self.reason),
            self.why,
            better,
            self.peers(),
            number::fixed(self.win_percent_before, 0),
            number::fixed(self.win_percent_after, 0),
            self.also
                .as_ref()
                .map(|moves| format!(" The same episode has more mistakes: {moves}.")),
            self.game,
            self.player,
            self.opponent,
            self.date.as_ref().map(|date| format!(", {}", date.trim_end_matches(['.', '?']))),
            link,
            self.viewer(position.turn()).map(|it| html!(
                "<details><summary>Step through the game</summary>{}</details>",
                it
            )),
        ))
    }

    /// What others of the player's rating would do here.
    fn peers(&self) -> Option<Html> {
        let share = |share: f64| match share {
            ..0.01 => "under 1%".into(),
            _ => format!("about {}", number::percent(share.min(0.99), 0)),
        };
        Some(html!(
            "<p>Of players rated {} in {}, <strong>{}</strong> would find {}, and {} would play {}.</p>",
            self.peer_rating?,
            self.peer_pool.as_ref()?,
            share(self.best_share?),
            self.best_san.as_ref()?,
            share(self.played_share?),
            self.san
        ))
    }

    /// The whole game from the side of `color`, open at the mistake.
    fn viewer(&self, color: Color) -> Option<Html> {
        let mut position: Position = self.start_fen.as_ref()?.parse().ok()?;
        let own = |white: i32| color.pick(white, 100 - white);
        let chances: Vec<_> =
            self.win_percents.as_ref()?.split(' ').map(|it| it.parse().ok().map(own)).collect();
        let (mut positions, mut steps) = (vec![position], vec![html!("The start")]);
        for (text, chances) in self.moves.as_ref()?.split(' ').zip(chances.get(1..)?) {
            let mv = text.parse::<UciMove>().ok()?.to_move(&position).ok()?;
            let (number, dots) = (position.fullmove_number(), position.turn().pick(".", "…"));
            let (san, chances) =
                (San::with_suffix(&position, mv).to_string(), chances.map(|it| format!("{it}%")));
            steps.push(html!("{}{}\u{a0}{} <i>{}</i>", number, dots, san, chances));
            position.play(mv);
            positions.push(position);
        }
        let points =
            chances.iter().enumerate().map(|(ply, chances)| (ply, chances.map(|it| it - 50)));
        let viewer = Viewer {
            positions: &positions,
            bottom: color,
            steps,
            shown: self.ply,
            is_marked: true,
            lines: vec![(format!("Winning chances of {}", self.player), points.collect())],
            edge: 50,
            axis: ["100%", "50%", "0%"].map(String::from),
        };
        (positions.len() <= MOST_PLIES + 1).then(|| viewer.render())
    }
}
