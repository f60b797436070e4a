//! The latest measurements of one time.

use std::collections::VecDeque;

/// Milliseconds, in a ring that allocates once.
#[derive(Clone, Debug)]
pub(super) struct Samples(VecDeque<f32>);

impl Samples {
    const KEPT: usize = 1024;

    pub fn push_ms(&mut self, ms: f32) {
        if self.0.len() == Self::KEPT {
            self.0.pop_front();
        }
        self.0.push_back(ms);
    }

    pub fn push_ns(&mut self, ns: i64) {
        self.push_ms(ns as f32 / 1e6);
    }

    /// At most `count`, oldest first.
    pub fn latest(&self, count: usize) -> Vec<f32> {
        self.0.range(self.0.len().saturating_sub(count)..).copied().collect()
    }

    /// To the nearest nanosecond.
    pub fn median(&self) -> Option<f64> {
        let mut sorted = self.latest(Self::KEPT);
        sorted.sort_unstable_by(f32::total_cmp);
        let middle = |index: usize| sorted.get(index / 2).copied().map(f64::from);
        let median = middle(sorted.len())?.midpoint(middle(sorted.len() - 1)?);
        Some((median * 1e6).round() / 1e6)
    }
}

impl Default for Samples {
    fn default() -> Self {
        Self(VecDeque::with_capacity(Self::KEPT))
    }
}

#[cfg(test)]
mod tests {
    use super::Samples;

    #[test]
    fn the_median_is_of_the_latest_samples() {
        let mut samples = Samples::default();
        assert_eq!(samples.median(), None);
        for (ms, median) in [(9.0, 9.0), (1.0, 5.0), (2.0, 2.0)] {
            samples.push_ms(ms);
            assert_eq!(samples.median(), Some(median));
        }
        (0..4000).for_each(|index| samples.push_ms(if index < 3000 { 7.0 } else { 0.25 }));
        assert_eq!(samples.median(), Some(0.25));
    }
}
