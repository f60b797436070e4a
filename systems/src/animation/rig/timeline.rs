//! The key times that a clip's baked channels share.

use glam::Vec4;

use crate::animation::kernel::{Cursor, NEAREST_KEYS};
use crate::model::source::{Channel, Property};

/// Strictly rising times, never none, with an index that finds any moment in a step or two.
#[derive(Debug)]
pub struct Timeline {
    /// From each key to the next. The last goes on for ever.
    stretches: Box<[Stretch]>,
    /// For each of some equal slices of time, the key in force at its start.
    slices: Box<[u32]>,
    slices_per_second: f32,
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    start: f32,
    end: f32,
    per_second: f32,
}

impl Timeline {
    /// The key times of all channels, or of the longest alone if together they are far more.
    pub fn new<'a>(channels: impl Iterator<Item = &'a Channel> + Clone) -> Self {
        let longest = channels.clone().map(|channel| &channel.times[..]).max_by_key(|times| times.len());
        let longest = longest.unwrap_or(&[0.0]);
        let mut all = longest.to_vec();
        all.extend(channels.clone().flat_map(halfway_times));
        all.extend(channels.filter(|channel| channel.times != longest).flat_map(|channel| &channel.times));
        all.sort_unstable_by(f32::total_cmp);
        all.dedup();
        let times = if all.len() <= 4 * longest.len() + 64 { &all } else { longest };

        let ends = times[1..].iter().chain(&[f32::INFINITY]);
        let stretch = |(&start, &end): (&f32, &f32)| Stretch {
            start,
            end,
            per_second: (end - start).recip().min(f32::MAX),
        };
        let count = 2 * times.len();
        let slices_per_second = count as f32 / (times[times.len() - 1] - times[0]).max(f32::EPSILON);
        let key_at = |time: f32| times.partition_point(|&key| key <= time) as u32 - 1;
        Self {
            stretches: times.iter().zip(ends).map(stretch).collect(),
            slices: (0..count).map(|slice| key_at(times[0] + slice as f32 / slices_per_second)).collect(),
            slices_per_second,
        }
    }

    pub fn times(&self) -> impl ExactSizeIterator<Item = f32> + Clone {
        self.stretches.iter().map(|stretch| stretch.start)
    }

    /// Whether baking a channel onto it loses nothing, in memory proportional to the channel's own.
    pub fn fits(&self, channel: &Channel) -> bool {
        let mut rest = self.times();
        self.stretches.len() <= 16 * channel.times.len() + 128
            && halfway_times(channel).all(|time| self.stretches[self.bisect(time)].start == time)
            && channel.times.iter().all(|&time| rest.any(|key| key == time))
    }

    /// The keys around `time`.
    #[inline]
    pub fn cursor(&self, time: f32) -> Cursor {
        let (stretches, first) = (&*self.stretches, self.stretches[0].start);
        let held = if time > first { time } else { first };
        let slice = (((held - first) * self.slices_per_second) as i32 as usize).min(self.slices.len() - 1);
        let mut key = self.slices[slice] as usize;
        key += usize::from(stretches[key].end <= held);
        if !stretches.get(key).is_some_and(|stretch| stretch.start <= held && held < stretch.end) {
            key = self.bisect(held);
        }
        let fraction = (held - stretches[key].start) * stretches[key].per_second;
        Cursor::new(time, key, (key + 1).min(stretches.len() - 1), fraction)
    }

    #[cold]
    fn bisect(&self, time: f32) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= time).saturating_sub(1)
    }
}

/// The middle of each stretch in which a linear channel turns too far for the kernel, and needs another key.
fn halfway_times(channel: &Channel) -> impl Iterator<Item = f32> {
    let rotations = if channel.property == Property::Rotation { channel.values.as_chunks().0 } else { &[] };
    let is_far = |keys: &[[f32; 4]]| {
        let [from, to] = [keys[0], keys[1]].map(|key| Vec4::from(key).normalize_or_zero());
        from.dot(to).abs() < NEAREST_KEYS
    };
    let stretches = rotations.windows(2).zip(channel.times.windows(2));
    stretches.filter(move |(keys, _)| is_far(keys)).map(|(_, times)| times[0].midpoint(times[1]))
}
