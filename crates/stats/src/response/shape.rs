//! The ways in which a response may fall off from its peak.

/// The loss at a distance `t` from the peak is `t² (1 + |t| / width)^power`, with a power for each
/// side: -2 levels off, -1 ends as a line, 0 is a parabola, and 1 and 2 are cliffs.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    powers: [i8; 2],
    width: f64,
}

const fn shape(below: i8, above: i8, width: f64) -> Shape {
    Shape { powers: [below, above], width }
}

/// All are equally likely beforehand.
pub(super) const SHAPES: [Shape; 13] = [
    shape(0, 0, 1.0),
    shape(-1, -1, 4.0),
    shape(-2, -2, 6.0),
    shape(1, -1, 20.0),
    shape(-1, 1, 20.0),
    shape(1, -1, 8.0),
    shape(-1, 1, 8.0),
    shape(2, -2, 8.0),
    shape(-2, 2, 8.0),
    shape(0, -1, 2.0),
    shape(-1, 0, 2.0),
    shape(2, -2, 4.0),
    shape(-2, 2, 4.0),
];

impl Shape {
    #[inline]
    pub(super) fn loss(self, t: f64) -> f64 {
        let bend = 1.0 + t.abs() / self.width;
        let factor = match self.powers[usize::from(t > 0.0)] {
            ..=-2 => 1.0 / (bend * bend),
            -1 => 1.0 / bend,
            0 => 1.0,
            1 => bend,
            2.. => bend * bend,
        };
        t * t * factor
    }
}
