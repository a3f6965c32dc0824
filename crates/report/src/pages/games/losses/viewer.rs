//! A board that steps through a game, beside the graph of its scores, with no script.
//!
//! Each position has a radio button, which lies over its stretch of the graph. The checked one sets
//! `--ply` for the board, and the texts of its two neighbours serve as the buttons back and forth.

use std::fmt::Write;

use plylab_diagram::Replay;

use super::{game::Game, parting::centipawns};
use crate::kit::{Html, html};

const STYLE: &str = include_str!("viewer.css");
/// The graph's edge, in centipawns.
const EDGE: i32 = 500;

/// What the viewers of a section share, given their most positions.
pub(super) fn definitions(positions: usize) -> Html {
    // A rule for each digit, and not for each position.
    let rule = |child: String, property: String| {
        format!(".viewer:has(.plies>:nth-child({child})>:checked){{{property}}}")
    };
    let units = (0..10).map(|unit| rule(format!("10n+{}", unit + 1), format!("--units:{unit}")));
    // A page may have several such sections, so a later rule for fewer tens must not win.
    let tens = (0..positions).step_by(10).map(|ten| {
        rule(format!("n+{}):nth-child(-n+{}", ten + 1, ten + 10), format!("--tens:{ten}"))
    });
    let rules: String = units.chain(tens).collect();
    Html::trusted(format!("<style>{STYLE}{rules}</style>{}", Replay::definitions()))
}

/// It opens at the position at the place `shown`, which is marked in the graph if `is_marked`.
pub(super) fn viewer(game: &Game, names: [&str; 2], shown: usize, is_marked: bool) -> Html {
    let step = |place: usize| {
        let text = match place.checked_sub(1) {
            Some(ply) => html!("{} <i>{}</i>", game.moves[ply], game.score_text(ply)),
            None => html!("The opening"),
        };
        let checked = (place == shown).then_some(" checked");
        html!("<label><input type=radio name=p{}><b>{}</b></label>", checked, text)
    };
    html!(
        "<form class=viewer method=dialog>{}<div><div class=legend>\
         <span><i style=\"background:var(--blue)\"></i>{}</span>\
         <span><i style=\"background:var(--orange)\"></i>{}</span></div>\
         <div class=course><small>+{5}</small><small>0</small><small>−{5}</small>{}\
         <div class=plies role=radiogroup aria-label=Moves>{}</div></div></div></form>\n",
        // The diagram holds nothing but shapes.
        Html::trusted(Replay::new(&game.positions, game.color).to_string()),
        names[0],
        names[1],
        graph(game, is_marked.then_some(shown)),
        (0..game.positions.len()).map(step).collect::<Html>(),
        EDGE / 100,
    )
}

/// A position's place is its `x`, and a score stands at the position after its move.
fn graph(game: &Game, marked: Option<usize>) -> Html {
    let width = game.positions.len();
    let mut paths = html!("<path stroke=var(--muted) stroke-width=1 d=\"M-1 0H{}\"/>", width);
    paths.push(marked.map(|x| {
        html!("<path stroke=var(--red) stroke-dasharray=4 d=\"M{}-{1}V{1}\"/>", x, 2 * EDGE)
    }));
    for (first, colour) in game.first_moves().into_iter().zip(["blue", "orange"]) {
        let (mut line, mut is_drawing) = (String::new(), false);
        for (ply, score) in game.scores.iter().enumerate().skip(first).step_by(2) {
            if let Some(y) = score.map(|score| -centipawns(score, EDGE)) {
                // `h0` makes a dot of a score whose neighbours are missing.
                let (start, end) = if is_drawing { ("L", "") } else { ("M", "h0") };
                _ = write!(line, "{start}{} {y}{end}", ply + 1);
            }
            is_drawing = score.is_some();
        }
        paths.push(html!("<path stroke=var(--{}) d=\"{}\"/>", colour, line));
    }
    let top = EDGE + EDGE / 20;
    html!(
        "<svg viewBox=\"-.5 -{} {} {}\" preserveAspectRatio=none role=img \
         aria-label=\"The scores of both players\">{}</svg>",
        top,
        width,
        2 * top,
        paths
    )
}
