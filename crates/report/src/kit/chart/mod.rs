//! Charts, drawn by plotters as inline SVG. Values that are not finite are left out.

mod heat_map;
mod lines;
mod rows;

use std::ops::Range;

use plotters::coord::Shift;
use plotters::drawing::DrawingAreaErrorKind;
use plotters::prelude::{DrawingArea, FontFamily, IntoDrawingArea, RGBColor, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontStyle, TextStyle};

pub use heat_map::HeatMap;
pub use lines::Lines;
pub use rows::{Bars, Intervals};

use super::{Html, html, number};

const WIDE_PIXELS: u32 = 760;
const NARROW_PIXELS: u32 = 350;

/// plotters' size for text of 12 pixels, and a generous width for one character of it.
const FONT_SIZE: f64 = 12.0 * 1.24;
const CHARACTER_PIXELS: u32 = 7;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A colour of the page, which has a light and a dark form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are those of the style sheet")]
pub enum Colour {
    Blue,
    Orange,
    Green,
    Red,
    Purple,
    Muted,
    Ink,
    Rule,
    Card,
}

impl Colour {
    const ALL: [Self; 9] = [
        Self::Blue,
        Self::Orange,
        Self::Green,
        Self::Red,
        Self::Purple,
        Self::Muted,
        Self::Ink,
        Self::Rule,
        Self::Card,
    ];

    /// The colour for the series at this place, from 0. There are six, and then they repeat.
    pub fn of_series(index: usize) -> Self {
        Self::ALL[index % 6]
    }

    /// plotters knows only RGB, so it draws with this stand-in, which [`svg`] then replaces.
    fn rgb(self) -> RGBColor {
        RGBColor(0, 1, self as u8)
    }

    fn css(self) -> String {
        format!("var(--{self:?})").to_lowercase()
    }
}

fn font(colour: Colour, anchor: HPos) -> TextStyle<'static> {
    FontDesc::new(FontFamily::SansSerif, FONT_SIZE, FontStyle::Normal)
        .color(&colour.rgb())
        .pos(Pos::new(anchor, VPos::Center))
}

fn text_width(text: &str) -> u32 {
    text.chars().count() as u32 * CHARACTER_PIXELS
}

fn svg(size: (u32, u32), draw: impl FnOnce(&Canvas<'_>) -> Drawn) -> Html {
    let mut markup = String::new();
    let drawn = draw(&SVGBackend::with_string(&mut markup, size).into_drawing_area());
    if let Err(cause) = drawn {
        return html!("<p>The chart cannot be drawn: {}</p>", cause.to_string());
    }
    // plotters escapes quotes in text, so these match attributes only.
    for colour in Colour::ALL {
        let stand_in = format!("\"#0001{:02X}\"", colour as u8);
        markup = markup.replace(&stand_in, &format!("\"{}\"", colour.css()));
    }
    for needless in [
        " opacity=\"1\"",
        " stroke=\"none\"",
        " font-family=\"sans-serif\"",
        " xmlns=\"http://www.w3.org/2000/svg\"",
    ] {
        markup = markup.replace(needless, "");
    }
    Html::trusted(markup)
}

/// A chart drawn for a wide and a narrow screen; the style sheet shows one of them.
fn figure(caption: &str, legend: &[(String, Colour)], draw: impl Fn(u32) -> Html) -> Html {
    let entries = legend.iter().map(|(name, colour)| {
        html!("<span><i style=\"background:{}\"></i>{}</span>", colour.css(), name)
    });
    html!(
        "<figure class=chart><figcaption>{}</figcaption><div class=legend>{}</div>\
         <div class=wide>{}</div><div class=narrow>{}</div></figure>\n",
        caption,
        entries.collect::<Html>(),
        draw(WIDE_PIXELS),
        draw(NARROW_PIXELS)
    )
}

/// The range that holds the finite `values`, with `margin` of its length added at both ends.
/// It is never empty, which plotters cannot draw.
fn span(values: impl IntoIterator<Item = f64>, margin: f64) -> Range<f64> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (low, high) =
        finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low > high {
        return 0.0..1.0;
    }
    let size = low.abs().max(high.abs()).max(1.0);
    let padding = if high - low > 1e-9 * size { margin * (high - low) } else { 0.1 * size };
    low - padding..high + padding
}

/// At most `most` + 1 round values within `range`, and their labels.
fn ticks(range: &Range<f64>, most: u32, least_step: f64) -> Vec<(f64, String)> {
    let rough = ((range.end - range.start) / f64::from(most.max(2))).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| *step >= rough)
        .unwrap_or(10.0 * power);
    let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let first = (range.start / step).ceil();
    (0..=most.max(2))
        .map(|index| (first + f64::from(index)) * step)
        .take_while(|value| *value <= range.end)
        .map(|value| match value {
            10_000.0.. if decimals == 0 => (value, number::count(value as u64)),
            _ => (value, number::fixed(value, decimals)),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::Render;

    #[test]
    fn ticks_are_round_and_show_the_decimals_that_differ() {
        let labels = |range, least| -> Vec<_> {
            let ticks = ticks(&range, 4, least).into_iter();
            ticks.map(|(_, label)| label).collect()
        };
        assert_eq!(labels(-3.2..3.2, 0.0), ["−2", "0", "2"]);
        assert_eq!(labels(0.0912..0.0945, 0.0), ["0.092", "0.093", "0.094"]);
        assert_eq!(labels(0.0..1.0, 1.0), ["0", "1"]);
    }

    #[test]
    fn odd_data_and_hostile_labels_draw_cleanly() {
        const LABEL: &str = "<img src=x> \"#000100\"";
        for values in [&[][..], &[0.0], &[5.0, 5.0], &[f64::NAN, f64::INFINITY, -1e12]] {
            let (mut bars, mut intervals) = (Bars::new(LABEL), Intervals::new(LABEL));
            for &value in values {
                bars.bar(LABEL, value, LABEL);
                intervals.point(LABEL, value, [value - 1.0, f64::INFINITY], LABEL);
            }
            let points = values.iter().map(|&value| (value, value));
            let lines = Lines::new(LABEL, LABEL).line(LABEL, points);
            let squares = std::array::from_fn(|n| values.get(n).copied().unwrap_or(0.0));
            let heat_map = HeatMap::new(LABEL, squares);
            for chart in [&bars as &dyn Render, &intervals, &lines, &heat_map] {
                let markup = chart.render().to_string();
                assert!(markup.contains("</svg>") && markup.contains("&lt;img"));
                for unwanted in ["<img", "NaN", "\"#0001"] {
                    assert!(!markup.contains(unwanted), "{unwanted} in {markup}");
                }
            }
        }
    }
}
