//! Lines over a numeric axis, with bands of uncertainty and horizontal bounds.

use plotters::prelude::{ChartBuilder, Circle, Color, PathElement, Polygon};
use plotters::style::text_anchor::HPos;

use super::{Canvas, Colour, Drawn, figure, font, span, svg, text_width, ticks};
use crate::kit::{Html, Render};

/// A line with no more points than this shows each of them as a dot.
const MOST_DOTS: usize = 30;

type Point = (f64, f64);

/// A line chart. Lines take the series colours in turn; two or more get a legend.
#[derive(Debug, Default)]
pub struct Lines {
    caption: String,
    x_label: String,
    lines: Vec<(String, Vec<Point>)>,
    bands: Vec<(Colour, Vec<Point>)>,
    bounds: Vec<(String, f64, Colour)>,
    x_names: Vec<(f64, String)>,
}

impl Lines {
    /// An empty chart. The caption says what the vertical axis measures.
    pub fn new(caption: impl Into<String>, x_label: impl Into<String>) -> Self {
        Self { caption: caption.into(), x_label: x_label.into(), ..Self::default() }
    }

    /// Adds a line through `(x, y)` points in order of `x`. A long one is thinned to the pixels.
    #[must_use]
    pub fn line(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().filter(is_finite).collect();
        self.lines.push((name.to_owned(), points));
        self
    }

    /// Shades the `(x, [low, high])` intervals around the line that was added last.
    #[must_use]
    pub fn band(mut self, intervals: impl IntoIterator<Item = (f64, [f64; 2])>) -> Self {
        let (lows, highs): (Vec<_>, Vec<_>) = intervals
            .into_iter()
            .map(|(x, [low, high])| ((x, low), (x, high)))
            .filter(|(low, high)| is_finite(low) && is_finite(high))
            .unzip();
        let outline = lows.into_iter().chain(highs.into_iter().rev()).collect();
        let colour = Colour::of_series(self.lines.len().saturating_sub(1));
        self.bands.push((colour, outline));
        self
    }

    /// Adds a labelled horizontal line.
    #[must_use]
    pub fn bound(mut self, label: &str, y: f64, colour: Colour) -> Self {
        if y.is_finite() {
            self.bounds.push((label.to_owned(), y, colour));
        }
        self
    }

    /// Marks the horizontal axis with these names, such as months, as many as fit.
    #[must_use]
    pub fn x_names(mut self, names: impl IntoIterator<Item = (f64, String)>) -> Self {
        self.x_names = names.into_iter().collect();
        self
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        let lines = self.lines.iter().flat_map(|(_, points)| points);
        lines.chain(self.bands.iter().flat_map(|(_, outline)| outline))
    }

    fn draw(&self, canvas: &Canvas<'_>) -> Drawn {
        let (width, height) = canvas.dim_in_pixel();
        let xs = span(self.points().map(|point| point.0), 0.01);
        let bounds = self.bounds.iter().map(|bound| bound.1);
        let ys = span(self.points().map(|point| point.1).chain(bounds), 0.1);
        let y_ticks = ticks(&ys, 7, 0.0);
        let gutter = y_ticks.iter().map(|(_, label)| text_width(label)).max();
        let mut chart = ChartBuilder::on(canvas)
            .margin_left(gutter.unwrap_or(0) + 10)
            .margin_right(20)
            .margin_top(8)
            .margin_bottom(42)
            .build_cartesian_2d(xs.clone(), ys.clone())?;
        let across = |y| [(xs.start, y), (xs.end, y)];

        for (y, label) in y_ticks {
            chart.draw_series([PathElement::new(across(y), Colour::Rule.rgb())])?;
            let (left, level) = chart.backend_coord(&(xs.start, y));
            canvas.draw_text(&label, &font(Colour::Muted, HPos::Right), (left - 6, level))?;
        }
        let centred = font(Colour::Muted, HPos::Center);
        let is_whole = self.points().all(|point| point.0.fract() == 0.0);
        let x_ticks = match &self.x_names[..] {
            [] => ticks(&xs, width / 65, if is_whole { 1.0 } else { 0.0 }),
            names => names.to_vec(),
        };
        let mut free_from = i32::MIN;
        for (x, label) in x_ticks {
            let (middle, bottom) = chart.backend_coord(&(x, ys.start));
            let half = text_width(&label) as i32 / 2;
            let middle = middle.min(width as i32 - half).max(half);
            if middle - half >= free_from {
                canvas.draw_text(&label, &centred, (middle, bottom + 12))?;
                free_from = middle + half + 10;
            }
        }
        canvas.draw_text(&self.x_label, &centred, (width as i32 / 2, height as i32 - 10))?;

        for (colour, outline) in &self.bands {
            chart.draw_series([Polygon::new(&outline[..], colour.rgb().mix(0.16))])?;
        }
        for (index, (_, points)) in self.lines.iter().enumerate() {
            let colour = Colour::of_series(index).rgb();
            let path = thinned(points, width as usize / 2);
            chart.draw_series([PathElement::new(path, colour.stroke_width(2))])?;
            if points.len() <= MOST_DOTS {
                chart.draw_series(points.iter().map(|&at| Circle::new(at, 3, colour.filled())))?;
            }
        }
        for (label, y, colour) in &self.bounds {
            chart.draw_series([PathElement::new(across(*y), colour.rgb())])?;
            let (left, level) = chart.backend_coord(&(xs.start, *y));
            canvas.draw_text(label, &font(*colour, HPos::Left), (left + 4, level - 9))?;
        }
        Ok(())
    }
}

impl Render for Lines {
    fn render(&self) -> Html {
        let legend: Vec<_> = (self.lines.iter().enumerate())
            .filter(|_| self.lines.len() > 1)
            .map(|(index, (name, _))| (name.clone(), Colour::of_series(index)))
            .collect();
        figure(&self.caption, &legend, |width| {
            svg((width, 200 + width / 7), |canvas| self.draw(canvas))
        })
    }
}

fn is_finite(point: &Point) -> bool {
    point.0.is_finite() && point.1.is_finite()
}

/// Keeps both ends, and the lowest and highest point of each of about `stretches` stretches.
fn thinned(points: &[Point], stretches: usize) -> Vec<Point> {
    let mut kept: Vec<Point> = points.first().copied().into_iter().collect();
    for stretch in points.chunks(points.len() / stretches + 1) {
        let mut extremes = [stretch[0]; 2];
        for &point in stretch {
            if point.1 < extremes[0].1 {
                extremes[0] = point;
            } else if point.1 > extremes[1].1 {
                extremes[1] = point;
            }
        }
        extremes.sort_by(|a, b| a.0.total_cmp(&b.0));
        kept.extend(extremes);
    }
    kept.extend(points.last());
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_ends_and_a_spike() {
        let mut points: Vec<Point> = (0..100_000).map(|x| (f64::from(x), 0.0)).collect();
        points[54_321].1 = -7.0;
        let kept = thinned(&points, 100);
        assert!(kept.len() <= 202);
        for index in [0, 54_321, 99_999] {
            assert!(kept.contains(&points[index]));
        }
    }
}
