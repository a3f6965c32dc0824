//! The ratio of two estimates.

use crate::Estimate;

const BISECTIONS: u32 = 200;

impl Estimate {
    /// This estimate divided by an independent one, or `None` unless that is clearly above zero.
    ///
    /// The interval holds each ratio `r` for which `self − r × whole` may be zero. That is
    /// Fieller's interval, with each margin taken on the side that matters, so the two intervals
    /// need not be symmetric.
    pub fn share_of(&self, whole: &Self) -> Option<Self> {
        let is_finite = |estimate: &Self| estimate.ci95.iter().all(|end| end.is_finite());
        if whole.ci95[0] <= 0.0 || !is_finite(self) || !is_finite(whole) {
            return None;
        }
        let value = self.value / whole.value;
        let is_plausible = |ratio: f64, side: usize| {
            let other_side = if ratio >= 0.0 { 1 - side } else { side };
            let own_margin = self.ci95[side] - self.value;
            let margin = own_margin.hypot(ratio * (whole.ci95[other_side] - whole.value));
            (self.value - ratio * whole.value).abs() <= margin
        };
        let farthest = self.ci95[0].abs().max(self.ci95[1].abs()) / whole.ci95[0];
        let ci95 = [(0, -farthest), (1, farthest)].map(|(side, mut outside)| {
            let mut inside = value;
            for _ in 0..BISECTIONS {
                let middle = f64::midpoint(inside, outside);
                *(if is_plausible(middle, side) { &mut inside } else { &mut outside }) = middle;
            }
            inside
        });
        Some(Self { value, ci95 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_interval_of_a_share_covers_it_95_times_in_100() {
        let mut rng = Rng::new(1);
        for part in [-20.0, 5.0, 150.0] {
            let mut draw = |mean, error| Estimate::normal(mean + error * rng.normal(), error);
            let mut covers =
                || draw(part, 10.0).share_of(&draw(200.0, 30.0)).unwrap().covers(part / 200.0);
            let covered = (0..4000).filter(|_| covers()).count();
            assert!((3755..=3845).contains(&covered), "{covered} of 4000 at {part}");
        }
    }

    #[test]
    fn there_is_no_share_of_what_may_be_nothing() {
        assert!(Estimate::normal(5.0, 1.0).share_of(&Estimate::normal(10.0, 6.0)).is_none());
    }
}
