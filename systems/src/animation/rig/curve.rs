//! One channel's keys, interpolated as the glTF specification says.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec4};

use crate::model::source::{Channel, Interpolation, Property};

/// Up to four numbers over time. It holds its first value before its first key, and its last after its last.
#[derive(Clone, Debug)]
pub struct Curve {
    pub interpolation: Interpolation,
    /// Whether the numbers are a quaternion.
    pub turns: bool,
    pub times: Arc<[f32]>,
    /// One for each key, or for a cubic key its in-tangent, value and out-tangent.
    pub values: Arc<[Vec4]>,
}

impl Curve {
    /// Up to four of a channel's components, starting at `first`.
    pub fn new(channel: &Channel, first: usize) -> Self {
        Self {
            interpolation: channel.interpolation,
            turns: channel.property == Property::Rotation,
            times: channel.times.as_slice().into(),
            values: elements(channel, first).collect(),
        }
    }

    /// The value at `time`. A rotation is of unit length.
    pub fn sample(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        let value = if next == 0 || next == self.times.len() || self.times[key] == time {
            self.value(key)
        } else {
            let (from, to, t) = (self.value(key), self.value(next), self.fraction(key, time));
            match self.interpolation {
                Interpolation::Step => from,
                Interpolation::Linear if self.turns => slerp(unit(from), unit(to), t),
                Interpolation::Linear => from + (to - from) * t,
                Interpolation::Cubic => blossom(self.bezier(key), [t; 3]),
            }
        };
        if self.turns { unit(value) } else { value }
    }

    /// Fills `points` so that their convex hull, or for a rotation their cone, holds the curve during `span`.
    pub fn hull(&self, span: Range<f32>, points: &mut Vec<Vec4>) {
        let first = self.times.partition_point(|&key| key < span.start);
        let end = self.times.partition_point(|&key| key <= span.end);
        points.clear();
        points.extend([self.sample(span.start), self.sample(span.end)]);
        points.extend((first..end).map(|key| self.value(key)));
        if self.interpolation == Interpolation::Cubic {
            let segments = first.saturating_sub(1)..end.min(self.times.len() - 1);
            for key in segments.filter(|&key| self.times[key] < self.times[key + 1]) {
                let [a, b] = [span.start, span.end].map(|time| self.fraction(key, time).clamp(0.0, 1.0));
                points.extend([[a, a, b], [a, b, b]].map(|at| blossom(self.bezier(key), at)));
            }
        } else if self.turns {
            let reference = points[0];
            points.iter_mut().for_each(|point| *point = nearer(*point, reference));
        }
    }

    fn value(&self, key: usize) -> Vec4 {
        self.values[if self.interpolation == Interpolation::Cubic { key * 3 + 1 } else { key }]
    }

    fn fraction(&self, key: usize, time: f32) -> f32 {
        (time - self.times[key]) / (self.times[key + 1] - self.times[key])
    }

    /// The Hermite segment after `key`, as Bézier control points.
    fn bezier(&self, key: usize) -> [Vec4; 4] {
        let third = (self.times[key + 1] - self.times[key]) / 3.0;
        let (from, to) = (self.value(key), self.value(key + 1));
        [from, from + self.values[key * 3 + 2] * third, to - self.values[key * 3 + 3] * third, to]
    }
}

/// How many numbers a channel's value has.
pub fn width(channel: &Channel) -> usize {
    channel.values.len()
        / channel.times.len()
        / if channel.interpolation == Interpolation::Cubic { 3 } else { 1 }
}

/// The value that a joint's channel keeps throughout, if it strays no further than exporters' rounding does.
pub fn constant(channel: &Channel) -> Option<Vec4> {
    let cubic = channel.interpolation == Interpolation::Cubic;
    let value = elements(channel, 0).nth(usize::from(cubic))?;
    let holds = |(index, element): (usize, Vec4)| match index % 3 {
        _ if !cubic => alike(channel.property, element, value),
        1 => alike(channel.property, element, value) && element.dot(value) >= 0.0,
        _ => element == Vec4::ZERO,
    };
    let value = if channel.property == Property::Rotation { unit(value) } else { value };
    elements(channel, 0).enumerate().all(holds).then_some(value)
}

/// Whether two values of a property differ by no more than exporters' rounding.
pub fn alike(property: Property, a: Vec4, b: Vec4) -> bool {
    match property {
        Property::Rotation => nearer(a, b).abs_diff_eq(b, 1e-6),
        Property::Scale => (a - b).abs().cmple(b.abs() * 1e-5).all(),
        _ => a.abs_diff_eq(b, b.abs().max_element() * 2e-6),
    }
}

/// Of the two quaternions for one rotation, the one nearer to `reference`.
pub fn nearer(rotation: Vec4, reference: Vec4) -> Vec4 {
    if rotation.dot(reference) < 0.0 { -rotation } else { rotation }
}

fn elements(channel: &Channel, first: usize) -> impl Iterator<Item = Vec4> {
    channel.values.chunks_exact(width(channel)).map(move |element| {
        let component = |index: usize| element.get(first + index).copied().unwrap_or(0.0);
        Vec4::new(component(0), component(1), component(2), component(3))
    })
}

fn unit(rotation: Vec4) -> Vec4 {
    rotation.normalize_or(Quat::IDENTITY.into())
}

/// The shorter arc, not yet of unit length.
fn slerp(from: Vec4, to: Vec4, t: f32) -> Vec4 {
    let to = nearer(to, from);
    let angle = from.dot(to).min(1.0).acos();
    if angle < 1e-3 {
        from + (to - from) * t
    } else {
        from * (angle * (1.0 - t)).sin() + to * (angle * t).sin()
    }
}

/// De Casteljau's construction with a parameter for each round: three equal ones give a point on the curve,
/// and mixed ones the control points of a stretch of it.
fn blossom(mut points: [Vec4; 4], parameters: [f32; 3]) -> Vec4 {
    for (round, t) in parameters.into_iter().enumerate() {
        for index in 0..3 - round {
            points[index] += (points[index + 1] - points[index]) * t;
        }
    }
    points[0]
}
