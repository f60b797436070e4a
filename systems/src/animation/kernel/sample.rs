//! From a key to local transforms.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec3A;

use super::blend::blend;
use super::wide::{self, Vector, Wide, load, splat, unroll};
use super::{Group, LANES, Lanes};
use crate::animation::key::Key;
use crate::animation::rig::{Clip, ClipGroup, GroupLayout, Rig, Track};

/// The least dot product of two neighbouring baked rotations: that of keys a little over 90° apart.
pub const NEAREST_KEYS: f32 = 0.7;

// Slerp is `a + (b − a) t + a S + (b − a)(S + D) / 2`, where `u = 2t − 1`, `h` is half the angle between `a` and
// `b`, `S = cos uh / cos h − 1` and `D = sin uh / sin h − u`. These are minimax fits of `S / (1 − u²)` and
// `D / u (1 − u²)`, by powers of `u²` and then of `|b − a|²` from the first. Down to `NEAREST_KEYS` they are within
// 4e-6, so the result needs no normalizing; and where `a` equals `b`, it is exactly `a`.
const S: [Vec3A; 2] =
    [Vec3A::new(0.125_028_1, 0.023_044_05, 0.006_184_02), Vec3A::new(-4.93e-6, -0.002_535_35, -0.000_964_16)];
const D: [Vec3A; 2] =
    [Vec3A::new(0.041_669_62, 0.004_645_85, 0.000_836_66), Vec3A::new(-5e-7, -0.000_513_83, -0.000_126_94)];

/// A moment of one clip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub time: f32,
    keys: [u32; 2],
    /// How far it is from the one baked key to the other.
    fraction: f32,
    /// What each power of `|b − a|²` adds to slerp: so much of `a`, and so much of `b − a`.
    outward: Vec3A,
    onward: Vec3A,
}

impl Cursor {
    #[inline]
    pub fn new(time: f32, key: usize, next: usize, fraction: f32) -> Self {
        let u = 2.0 * fraction - 1.0;
        let uu = u * u;
        let (s, d) = (S[0] + S[1] * uu, (D[0] + D[1] * uu) * u);
        let (outward, onward) = (s * (1.0 - uu), (s + d) * (0.5 - 0.5 * uu));
        Self { time, keys: [key as u32, next as u32], fraction, outward, onward }
    }
}

/// A [`Group`] in registers.
#[derive(Clone, Copy)]
pub struct Locals<S: Simd> {
    pub rotation: [Wide<S>; 4],
    pub translation: [Wide<S>; 3],
    pub scale: [Wide<S>; 3],
}

impl<S: Simd> Locals<S> {
    #[inline(always)]
    pub fn load(simd: S, group: &Group) -> Self {
        let planes = &group.planes;
        Self {
            rotation: load(simd, planes, 0),
            translation: load(simd, &planes[4..], 0),
            scale: load(simd, &planes[7..], 0),
        }
    }

    #[inline(always)]
    pub fn to_group(self) -> Group {
        let mut planes = [Lanes::default(); Group::PLANES];
        wide::store(self.rotation, &mut planes, 0);
        wide::store(self.translation, &mut planes[4..], 0);
        wide::store(self.scale, &mut planes[7..], 0);
        Group { planes }
    }
}

/// Samples one of the rig's groups.
#[inline(never)]
pub fn sample(rig: &Rig, key: &Key, group: usize, out: &mut Group) {
    dispatch!(Level::new(), simd => *out = blend(simd, rig, key, group).to_group());
}

/// The same for the first so many `joints`, under one pick whose tracks make the whole pose.
#[inline(always)]
pub fn sample_solo<S: Simd, V: Vector<S>>(
    simd: S,
    keys: &[Lanes],
    ClipGroup { tracks, .. }: &ClipGroup,
    layout: &GroupLayout,
    at: &Cursor,
    joints: usize,
    Group { planes }: &mut Group,
) {
    unroll!(part, LANES / V::LEN, {
        let first = part * V::LEN;
        if part == 0 || first < joints {
            wide::store(slerp::<S, V>(simd, keys, tracks[0], at, first), planes, first);
            if layout.translates || layout.scales {
                wide::store(lerp::<S, V>(simd, keys, tracks[1], at, first), &mut planes[4..], first);
            }
            if layout.scales {
                wide::store(lerp::<S, V>(simd, keys, tracks[2], at, first), &mut planes[7..], first);
            }
        }
    });
}

/// One group at one moment of one clip.
#[inline(always)]
pub fn sample_clip<S: Simd>(simd: S, rig: &Rig, clip: &Clip, at: &Cursor, group: usize) -> Locals<S> {
    let (keys, tracks) = (&*rig.keys, &clip.groups[group]);
    let mut locals = Locals {
        rotation: slerp(simd, keys, tracks.tracks[0], at, 0),
        translation: lerp(simd, keys, tracks.tracks[1], at, 0),
        scale: [splat(simd, 1.0); 3],
    };
    if rig.skeleton.groups[group].scales {
        locals.scale = lerp(simd, keys, tracks.tracks[2], at, 0);
    }
    if !tracks.curves.is_empty() {
        let mut group = locals.to_group();
        for (lane, property, curve) in &clip.curves[tracks.curves.start as usize..tracks.curves.end as usize]
        {
            group.set(*lane, *property, curve.sample(at.time));
        }
        locals = Locals::load(simd, &group);
    }
    locals
}

#[inline(always)]
fn slerp<S: Simd, V: Vector<S>>(simd: S, keys: &[Lanes], track: Track, at: &Cursor, first: usize) -> [V; 4] {
    let [from, to] = around(simd, keys, track, at, first);
    let chord = wide::minus(to, from);
    let (x, Cursor { outward, onward, .. }): (V, _) = (wide::dot(chord, chord), at);
    let outward = x.mul_add(outward.z, outward.y).mul_add(x, outward.x) * x;
    let onward = x.mul_add(onward.z, onward.y).mul_add(x, onward.x).mul_add(x, at.fraction);
    wide::plus(wide::plus(from, from, outward), chord, onward)
}

/// Exactly the keys' value where the two are equal.
#[inline(always)]
fn lerp<S: Simd, V: Vector<S>>(simd: S, keys: &[Lanes], track: Track, at: &Cursor, first: usize) -> [V; 3] {
    let [from, to] = around(simd, keys, track, at, first);
    wide::plus(from, wide::minus(to, from), V::splat(simd, at.fraction))
}

/// The keys on either side of a cursor.
#[inline(always)]
fn around<S: Simd, V: Vector<S>, const N: usize>(
    simd: S,
    keys: &[Lanes],
    track: Track,
    at: &Cursor,
    first: usize,
) -> [[V; N]; 2] {
    let (from, to) = (track.at(at.keys[0] as usize), track.at(at.keys[1] as usize));
    [load(simd, &keys[from..from + N], first), load(simd, &keys[to..to + N], first)]
}
