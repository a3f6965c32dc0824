//! Charts with one labelled row for each thing: bars, and points with error bars.
//!
//! Rows run across, so that long names stay level and a phone scrolls down, not sideways.

use std::ops::Range;

use plotters::prelude::{ChartBuilder, Circle, Color, PathElement, Rectangle};
use plotters::style::text_anchor::HPos;

use super::{CHARACTER_PIXELS, Canvas, Colour, Drawn, figure, font, span, svg, text_width, ticks};
use crate::kit::{Html, Render};

const ROW_PIXELS: u32 = 28;
/// The extra height of a row whose label stands above it.
const LABEL_PIXELS: u32 = 14;
const AXIS_PIXELS: u32 = 24;
const GAP_PIXELS: u32 = 12;

/// A bar chart.
#[derive(Debug)]
pub struct Bars(Rows);

impl Bars {
    /// An empty chart. The caption says what the bars measure.
    pub fn new(caption: impl Into<String>) -> Self {
        Self(Rows::new(caption.into()))
    }

    /// Adds a bar from zero to `value`, with `text` at the end of its row.
    pub fn bar(&mut self, label: &str, value: f64, text: impl Into<String>) {
        self.stack(label, [(value, Colour::Blue)], text);
    }

    /// Adds a bar of coloured parts, laid end to end.
    pub fn stack(
        &mut self,
        label: &str,
        parts: impl IntoIterator<Item = (f64, Colour)>,
        text: impl Into<String>,
    ) {
        let mut end = 0.0;
        let marks =
            (parts.into_iter().filter(|part| part.0.is_finite())).map(|(length, colour)| {
                let start = end;
                end += length;
                Mark::Bar([start, end], colour)
            });
        self.0.push(label, marks.collect(), text.into());
    }

    /// Says in the legend what a colour stands for.
    pub fn legend(&mut self, name: &str, colour: Colour) {
        self.0.legend.push((name.to_owned(), colour));
    }
}

/// Estimates as points, with their intervals as error bars.
#[derive(Debug)]
pub struct Intervals(Rows);

impl Intervals {
    /// An empty chart. The caption says what is estimated, and what the intervals are.
    pub fn new(caption: impl Into<String>) -> Self {
        Self(Rows::new(caption.into()))
    }

    /// Adds an estimate, with `text` at the end of its row. An infinite end runs off the chart.
    pub fn point(&mut self, label: &str, value: f64, ends: [f64; 2], text: impl Into<String>) {
        let marks = vec![Mark::Whisker(ends), Mark::Dot(value)];
        self.0.push(label, marks, text.into());
    }

    /// Marks a value to compare with in the row that was added last, and names it in the legend.
    pub fn reference(&mut self, name: &str, value: f64) {
        if let Some(row) = self.0.rows.last_mut() {
            row.marks.insert(0, Mark::Tick(value));
        }
        if self.0.legend.is_empty() {
            self.0.legend.push((name.to_owned(), Colour::Orange));
        }
    }

    /// Draws a line down through all rows, at a value such as zero or an even score.
    pub fn baseline(&mut self, value: f64) {
        self.0.baseline = Some(value);
    }
}

impl Render for Bars {
    fn render(&self) -> Html {
        self.0.render(None)
    }
}

impl Render for Intervals {
    fn render(&self) -> Html {
        self.0.render(Some(AXIS_PIXELS))
    }
}

#[derive(Debug)]
enum Mark {
    Bar([f64; 2], Colour),
    Whisker([f64; 2]),
    Dot(f64),
    Tick(f64),
}

impl Mark {
    fn ends(&self) -> [f64; 2] {
        match *self {
            Self::Bar(ends, _) | Self::Whisker(ends) => ends,
            Self::Dot(value) | Self::Tick(value) => [value; 2],
        }
    }

    fn draw(&self, canvas: &Canvas<'_>, [from, to]: [i32; 2], y: i32) -> Drawn {
        let upright = |x, reach| [(x, y - reach), (x, y + reach)];
        let blue = Colour::Blue.rgb();
        match *self {
            Self::Bar(_, colour) => {
                let corners = [(from.min(to), y - 8), (from.max(to), y + 8)];
                canvas.draw(&Rectangle::new(corners, colour.rgb().filled()))
            }
            Self::Whisker(ends) => {
                let stroke = blue.stroke_width(2);
                for (x, end) in [from, to].into_iter().zip(ends) {
                    if end.is_finite() {
                        canvas.draw(&PathElement::new(upright(x, 4), stroke))?;
                    }
                }
                canvas.draw(&PathElement::new([(from, y), (to, y)], stroke))
            }
            Self::Dot(_) => canvas.draw(&Circle::new((from, y), 4, blue.filled())),
            Self::Tick(_) => {
                let stroke = Colour::Orange.rgb().stroke_width(3);
                canvas.draw(&PathElement::new(upright(from, 9), stroke))
            }
        }
    }
}

#[derive(Debug)]
struct Row {
    label: String,
    marks: Vec<Mark>,
    text: String,
}

#[derive(Debug, Default)]
struct Rows {
    caption: String,
    legend: Vec<(String, Colour)>,
    baseline: Option<f64>,
    rows: Vec<Row>,
}

/// Where things go at one width.
struct Layout {
    /// The room beside the marks for labels and texts, or `None` when they stand above the marks.
    gutters: Option<(u32, u32)>,
    row_height: u32,
    axis_height: Option<u32>,
}

impl Rows {
    fn new(caption: String) -> Self {
        Self { caption, ..Self::default() }
    }

    fn push(&mut self, label: &str, mut marks: Vec<Mark>, text: String) {
        marks.retain(|mark| !mark.ends().iter().any(|end| end.is_nan()));
        let label = label.to_owned();
        self.rows.push(Row { label, marks, text });
    }

    fn render(&self, axis_height: Option<u32>) -> Html {
        let room = |text: fn(&Row) -> &str| {
            let widths = self.rows.iter().map(|row| text_width(text(row)));
            widths.max().unwrap_or(0) + GAP_PIXELS
        };
        let (left, right) = (room(|row| &row.label), room(|row| &row.text));
        figure(&self.caption, &self.legend, |width| {
            let gutters = (left + right <= width / 2).then_some((left, right));
            let layout = Layout {
                gutters,
                row_height: ROW_PIXELS + gutters.map_or(LABEL_PIXELS, |_| 0),
                axis_height,
            };
            let rows = self.rows.len().max(1) as u32;
            let height = rows * layout.row_height + axis_height.unwrap_or(0);
            svg((width, height), |canvas| self.draw(canvas, &layout))
        })
    }

    fn range(&self, margin: f64) -> Range<f64> {
        let marks = self.rows.iter().flat_map(|row| &row.marks);
        span(marks.flat_map(Mark::ends).chain(self.baseline), margin)
    }

    fn draw(&self, canvas: &Canvas<'_>, layout: &Layout) -> Drawn {
        let (width, height) = canvas.dim_in_pixel();
        let (left, right) = layout.gutters.unwrap_or((0, 0));
        let range = self.range(layout.axis_height.map_or(0.0, |_| 0.06));
        let chart = ChartBuilder::on(canvas)
            .margin_left(left)
            .margin_right(right)
            .build_cartesian_2d(range.clone(), 0.0..1.0)?;
        let x = |value: f64| (chart.backend_coord(&(value.clamp(range.start, range.end), 0.0))).0;

        let bottom = (height - layout.axis_height.unwrap_or(0)) as i32;
        let upright = |value, colour: Colour| {
            let ends = [(x(value), 0), (x(value), bottom)];
            canvas.draw(&PathElement::new(ends, colour.rgb()))
        };
        if layout.axis_height.is_some() {
            for (value, label) in ticks(&range, (width - left - right) / 45, 0.0) {
                upright(value, Colour::Rule)?;
                let half = text_width(&label) as i32 / 2;
                let at = (x(value).min(width as i32 - half).max(half), bottom + 12);
                canvas.draw_text(&label, &font(Colour::Muted, HPos::Center), at)?;
            }
        }
        if let Some(value) = self.baseline {
            upright(value, Colour::Muted)?;
        }

        for (number, row) in (1..).zip(&self.rows) {
            let y = (number * layout.row_height - ROW_PIXELS / 2) as i32;
            for mark in &row.marks {
                mark.draw(canvas, mark.ends().map(x), y)?;
            }
            let text_y = layout.gutters.map_or(y - 18, |_| y);
            let room = width.saturating_sub(text_width(&row.text) + GAP_PIXELS);
            let label = shortened(&row.label, (room / CHARACTER_PIXELS) as usize);
            canvas.draw_text(&label, &font(Colour::Ink, HPos::Left), (0, text_y))?;
            let end = (width as i32 - 1, text_y);
            canvas.draw_text(&row.text, &font(Colour::Muted, HPos::Right), end)?;
        }
        Ok(())
    }
}

fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    let start = text.chars().take(most.saturating_sub(1));
    start.chain(['…']).collect()
}
