//! Seeded random numbers.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A seeded source of random numbers (PCG-32). A seed gives the same numbers on every platform. Not for secrets.
///
/// Every game has one as a resource. It is seeded from the launch parameter `random-seed`, or else with 0 in a
/// headless run and from the clock in any other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random {
    state: u64,
}

impl Random {
    const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
    /// Stream 54, the one that PCG's published test output uses.
    const INCREMENT: u64 = 54 << 1 | 1;

    /// The sequence that `seed` names.
    pub fn new(seed: u64) -> Self {
        let mut random = Self { state: seed.wrapping_add(Self::INCREMENT) };
        random.u32();
        random
    }

    /// Another source, seeded from this one: for a job, or a system that should not wait for the resource.
    pub fn fork(&mut self) -> Self {
        Self::new(self.u64())
    }

    /// 32 random bits.
    pub fn u32(&mut self) -> u32 {
        let old = self.state;
        self.state = old.wrapping_mul(Self::MULTIPLIER).wrapping_add(Self::INCREMENT);
        ((((old >> 18) ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    /// 64 random bits.
    pub fn u64(&mut self) -> u64 {
        u64::from(self.u32()) << 32 | u64::from(self.u32())
    }

    /// From 0 up to, but never, 1.
    pub fn unit(&mut self) -> f32 {
        (self.u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// Evenly between the range's ends.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.unit()
    }

    /// A whole number from 0 up to, but never, `count`.
    ///
    /// # Panics
    /// If `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "`Random::below(0)` has no number to give");
        ((u128::from(self.u64()) * count as u128) >> 64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// One of the items, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A unit vector, evenly over the sphere.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.range(-1.0..1.0);
        let (sin, cos) = self.range(0.0..std::f32::consts::TAU).sin_cos();
        let radius = (1.0 - y * y).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    }
}
