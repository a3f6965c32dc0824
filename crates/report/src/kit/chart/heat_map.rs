//! A number for each square of the board.

use plotters::prelude::{Color, Rectangle};
use plotters::style::text_anchor::HPos;

use super::{Canvas, Colour, Drawn, font, svg};
use crate::kit::{Html, Render, html, number};

const SQUARE_PIXELS: i32 = 34;
const EDGE_PIXELS: i32 = 16;

/// The strongest tint, which still leaves the number on it readable in both colour schemes.
const MOST_OPACITY: f64 = 0.6;

/// An 8 by 8 map from White's side, blue above zero and orange below. Numbers are shown whole.
#[derive(Debug)]
pub struct HeatMap {
    caption: String,
    values: [f64; 64],
    scale: f64,
}

impl HeatMap {
    /// A map of values in the order a1, b1 … h8. A NaN leaves its square empty.
    pub fn new(caption: impl Into<String>, values: [f64; 64]) -> Self {
        let finite = values.iter().filter(|value| value.is_finite());
        Self {
            caption: caption.into(),
            values,
            scale: finite.fold(0.0, |most, value| value.abs().max(most)),
        }
    }

    /// Sets the size of value that gets the strongest colour, so that several maps can share it.
    #[must_use]
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    fn draw(&self, canvas: &Canvas<'_>) -> Drawn {
        let half = SQUARE_PIXELS / 2;
        let left = |file: i32| EDGE_PIXELS + file * SQUARE_PIXELS;
        let top = |rank: i32| (7 - rank) * SQUARE_PIXELS;
        for (square, &value) in (0..).zip(&self.values) {
            let (x, y) = (left(square % 8), top(square / 8));
            let corners = [(x, y), (x + SQUARE_PIXELS - 1, y + SQUARE_PIXELS - 1)];
            canvas.draw(&Rectangle::new(corners, Colour::Card.rgb().filled()))?;
            if value.is_finite() {
                let colour = if value < 0.0 { Colour::Orange } else { Colour::Blue };
                let strength = (value.abs() / self.scale.max(1.0)).min(1.0);
                let opacity = (100.0 * MOST_OPACITY * strength).round() / 100.0;
                canvas.draw(&Rectangle::new(corners, colour.rgb().mix(opacity).filled()))?;
                let style = font(Colour::Ink, HPos::Center);
                canvas.draw_text(&number::fixed(value, 0), &style, (x + half, y + half))?;
            }
        }
        let style = font(Colour::Muted, HPos::Center);
        for (index, (file, rank)) in (0..).zip(('a'..='h').zip('1'..='8')) {
            let below = (left(index) + half, top(-1) + EDGE_PIXELS / 2);
            canvas.draw_text(&file.to_string(), &style, below)?;
            canvas.draw_text(&rank.to_string(), &style, (5, top(index) + half))?;
        }
        Ok(())
    }
}

impl Render for HeatMap {
    fn render(&self) -> Html {
        let side = (8 * SQUARE_PIXELS + EDGE_PIXELS) as u32;
        html!(
            "<figure class=\"chart board\"><figcaption>{}</figcaption>{}</figure>\n",
            self.caption,
            svg((side, side), |canvas| self.draw(canvas))
        )
    }
}
