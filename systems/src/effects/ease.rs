//! The shapes of a tween's progress.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

/// How a tween speeds up and slows down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    /// At one speed.
    Linear,
    /// Gathers speed, like a fall.
    In,
    /// Starts fast and settles.
    Out,
    /// Starts and stops gently.
    #[default]
    InOut,
    /// Half a cosine wave, for swaying to and fro.
    Sine,
    /// Draws back before it goes.
    InBack,
    /// Overshoots, and comes back.
    OutBack,
    /// Lands, and bounces three times.
    OutBounce,
    /// Overshoots, and rings like a spring.
    OutElastic,
}

impl Ease {
    /// The progress at `t` of the time. It is exactly 0 up to the start, and exactly 1 from the end on.
    pub fn apply(self, t: f32) -> f32 {
        if t <= 0.0 || t >= 1.0 {
            return t.clamp(0.0, 1.0);
        }
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => 1.0 - (1.0 - t).powi(3),
            Self::InOut => t * t * (3.0 - 2.0 * t),
            Self::Sine => 0.5 - 0.5 * (PI * t).cos(),
            Self::InBack => t * t * (2.7 * t - 1.7),
            Self::OutBack => 1.0 - Self::InBack.apply(1.0 - t),
            Self::OutBounce => {
                // In units of the first fall, each hop lasts half as long as the one before.
                let since = t * 2.75;
                let hops = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125_f32)];
                1.0 - hops
                    .map(|(peak, half)| half * half - (since - peak).powi(2))
                    .into_iter()
                    .fold(0.0, f32::max)
            }
            Self::OutElastic => 1.0 - (1.0 - t).powi(4) * (3.0 * TAU * t).cos(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Ease::*;

    #[test]
    fn every_ease_runs_from_zero_to_one_without_a_jump() {
        for ease in [Linear, In, Out, InOut, Sine, InBack, OutBack, OutBounce, OutElastic] {
            let values: Vec<_> = (0..=1000).map(|step| ease.apply(step as f32 / 1000.0)).collect();
            assert_eq!((values[0], values[1000]), (0.0, 1.0));
            assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?} jumps");
        }
    }
}
