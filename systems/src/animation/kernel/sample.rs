//! From a key to local transforms.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use glam::Vec3A;

use super::blend::blend;
use super::wide::{self, Wide, load, splat};
use super::{Group, Lanes};
use crate::animation::key::Key;
use crate::animation::rig::{Clip, GroupLayout, Rig, Track};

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
            rotation: load(simd, planes),
            translation: load(simd, &planes[4..]),
            scale: load(simd, &planes[7..]),
        }
    }

    #[inline(always)]
    pub fn to_group(self) -> Group {
        let mut planes = [Lanes::default(); Group::PLANES];
        wide::store(self.rotation, &mut planes);
        wide::store(self.translation, &mut planes[4..]);
        wide::store(self.scale, &mut planes[7..]);
        Group { changed: 0, planes }
    }
}

/// Samples the rig's groups from `first` on into `pose`, and says whether any joint changed.
///
/// `pose` must have begun as those groups' rest: planes that no clip moves are never written.
#[inline]
pub fn sample(rig: &Rig, key: &Key, first: usize, pose: &mut [Group]) -> bool {
    match key.solo().filter(|pick| rig.clips[pick.clip].is_baked(first + pose.len())) {
        Some(pick) => {
            dispatch!(Level::new(), simd => sample_solo(simd, rig, &rig.clips[pick.clip], &pick.cursor, first, pose))
        }
        None => dispatch!(Level::new(), simd => sample_blend(simd, rig, key, first, pose)),
    }
}

/// Stores each property as it comes, which keeps all of it in registers.
#[inline(always)]
fn sample_solo<S: Simd>(
    simd: S,
    rig: &Rig,
    clip: &Clip,
    at: &Cursor,
    first: usize,
    pose: &mut [Group],
) -> bool {
    let (keys, mut any) = (&*rig.keys, 0);
    for ((out, layout), tracks) in
        pose.iter_mut().zip(&rig.skeleton.groups[first..]).zip(&clip.groups[first..])
    {
        let mut changed = replace(slerp(simd, keys, tracks.tracks[0], at), &mut out.planes);
        if layout.translates {
            changed |= replace(lerp(simd, keys, tracks.tracks[1], at), &mut out.planes[4..]);
        }
        if layout.scales {
            changed |= replace(lerp(simd, keys, tracks.tracks[2], at), &mut out.planes[7..]);
        }
        out.changed = lanes_set(changed);
        any |= out.changed;
    }
    any != 0
}

#[inline(always)]
fn sample_blend<S: Simd>(simd: S, rig: &Rig, key: &Key, first: usize, pose: &mut [Group]) -> bool {
    let mut changed = 0;
    for (group, out) in (first..).zip(pose) {
        changed |= commit(blend(simd, rig, key, group), &rig.skeleton.groups[group], out);
    }
    changed != 0
}

/// One group at one moment of one clip.
#[inline(always)]
pub fn sample_clip<S: Simd>(simd: S, rig: &Rig, clip: &Clip, at: &Cursor, group: usize) -> Locals<S> {
    let (keys, tracks) = (&*rig.keys, &clip.groups[group]);
    let mut locals = Locals {
        rotation: slerp(simd, keys, tracks.tracks[0], at),
        translation: lerp(simd, keys, tracks.tracks[1], at),
        scale: [splat(simd, 1.0); 3],
    };
    if rig.skeleton.groups[group].scales {
        locals.scale = lerp(simd, keys, tracks.tracks[2], at);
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
fn slerp<S: Simd>(simd: S, keys: &[Lanes], track: Track, at: &Cursor) -> [Wide<S>; 4] {
    let [from, to] = around(simd, keys, track, at);
    let chord = wide::minus(to, from);
    let (x, Cursor { outward, onward, .. }) = (wide::dot(chord, chord), at);
    let outward = x.mul_add(outward.z, outward.y).mul_add(x, outward.x) * x;
    let onward = x.mul_add(onward.z, onward.y).mul_add(x, onward.x).mul_add(x, at.fraction);
    wide::plus(wide::plus(from, from, outward), chord, onward)
}

/// Exactly the keys' value where the two are equal.
#[inline(always)]
fn lerp<S: Simd>(simd: S, keys: &[Lanes], track: Track, at: &Cursor) -> [Wide<S>; 3] {
    let [from, to] = around(simd, keys, track, at);
    wide::plus(from, wide::minus(to, from), splat(simd, at.fraction))
}

/// The keys on either side of a cursor.
#[inline(always)]
fn around<S: Simd, const N: usize>(simd: S, keys: &[Lanes], track: Track, at: &Cursor) -> [[Wide<S>; N]; 2] {
    let (from, to) = (track.at(at.keys[0] as usize), track.at(at.keys[1] as usize));
    [load(simd, &keys[from..from + N]), load(simd, &keys[to..to + N])]
}

/// Stores the planes that clips can move, and notes which lanes now differ.
#[inline(always)]
fn commit<S: Simd>(locals: Locals<S>, layout: &GroupLayout, out: &mut Group) -> u8 {
    let mut changed = replace(locals.rotation, &mut out.planes);
    if layout.translates {
        changed |= replace(locals.translation, &mut out.planes[4..]);
    }
    if layout.scales {
        changed |= replace(locals.scale, &mut out.planes[7..]);
    }
    out.changed = lanes_set(changed);
    out.changed
}

/// Stores planes, and returns the bits in which any of them differs from what was there.
#[inline(always)]
fn replace<S: Simd, const N: usize>(new: [Wide<S>; N], planes: &mut [Lanes]) -> u32x8<S> {
    let old: [Wide<S>; N] = load(new[0].simd, planes);
    let mut differs = u32x8::splat(new[0].simd, 0);
    for plane in 0..N {
        differs |= new[plane].bitcast::<u32x8<S>>() ^ old[plane].bitcast::<u32x8<S>>();
    }
    wide::store(new, planes);
    differs
}

/// A bit for each lane that is not zero.
#[inline(always)]
fn lanes_set<S: Simd>(bits: u32x8<S>) -> u8 {
    !bits.simd_eq(0).to_bitmask() as u8
}
