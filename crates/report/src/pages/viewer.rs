//! A board that steps through a game, beside the graph of its scores, with no script.
//!
//! Each position has a radio button, which lies over its stretch of the graph. The checked one sets
//! `--ply` for the board, and the texts of its two neighbours serve as the buttons back and forth.

use std::fmt::Write;

use plylab_diagram::Replay;
use plylab_rules::{Color, Position};

use crate::kit::{Html, Render, html};

const STYLE: &str = include_str!("viewer.css");
const COLOURS: [&str; 2] = ["blue", "orange"];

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

/// The places of some positions, each with its value if it has one.
type Points = Vec<(usize, Option<i32>)>;

pub(super) struct Viewer<'a> {
    pub(super) positions: &'a [Position],
    pub(super) bottom: Color,
    /// The text of each position.
    pub(super) steps: Vec<Html>,
    /// The place of the position that it opens at, which the graph marks if `is_marked`.
    pub(super) shown: usize,
    pub(super) is_marked: bool,
    /// One or two, with their names.
    pub(super) lines: Vec<(String, Points)>,
    /// The graph goes from minus this to this, and has these labels from the top down.
    pub(super) edge: i32,
    pub(super) axis: [String; 3],
}

impl Render for Viewer<'_> {
    fn render(&self) -> Html {
        let steps = self.steps.iter().enumerate().map(|(place, text)| {
            let checked = (place == self.shown).then_some(" checked");
            html!("<label><input type=radio name=p{}><b>{}</b></label>", checked, text)
        });
        let legend = (self.lines.iter().zip(COLOURS)).map(|((name, _), colour)| {
            html!("<span><i style=\"background:var(--{})\"></i>{}</span>", colour, name)
        });
        html!(
            "<form class=viewer method=dialog>{}<div><div class=legend>{}</div>\
             <div class=course>{}{}\
             <div class=plies role=radiogroup aria-label=Moves>{}</div></div></div></form>\n",
            // The diagram holds nothing but shapes.
            Html::trusted(Replay::new(self.positions, self.bottom).to_string()),
            legend.collect::<Html>(),
            self.axis.iter().map(|label| html!("<small>{}</small>", label)).collect::<Html>(),
            self.graph(),
            steps.collect::<Html>(),
        )
    }
}

impl Viewer<'_> {
    /// A position's place is its `x`.
    fn graph(&self) -> Html {
        let width = self.positions.len();
        let mut paths = html!("<path stroke=var(--muted) stroke-width=1 d=\"M-1 0H{}\"/>", width);
        paths.push(self.is_marked.then(|| {
            html!(
                "<path stroke=var(--red) stroke-dasharray=4 d=\"M{}-{1}V{1}\"/>",
                self.shown,
                2 * self.edge
            )
        }));
        for ((_, points), colour) in self.lines.iter().zip(COLOURS) {
            let (mut line, mut is_drawing) = (String::new(), false);
            for &(x, value) in points {
                if let Some(value) = value {
                    // `h0` makes a dot of a score whose neighbours are missing.
                    let (start, end) = if is_drawing { ("L", "") } else { ("M", "h0") };
                    _ = write!(line, "{start}{x} {}{end}", -value);
                }
                is_drawing = value.is_some();
            }
            paths.push(html!("<path stroke=var(--{}) d=\"{}\"/>", colour, line));
        }
        let top = self.edge + self.edge / 20;
        html!(
            "<svg viewBox=\"-.5 -{} {} {}\" preserveAspectRatio=none role=img \
             aria-label=\"The scores through the game\">{}</svg>",
            top,
            width,
            2 * top,
            paths
        )
    }
}
