//! From a key to local transforms.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask32x8};
use glam::Vec4;

use super::blend::blend;
use super::wide::{self, Wide, load, splat};
use super::{Group, Lanes};
use crate::animation::key::Key;
use crate::animation::rig::{Clip, GroupLayout, Rig, Track};

/// Bends a fraction `t` so that a normalized straight line between two quaternions follows the arc at an even
/// pace: by `u (u² − 1) Σ BEND[k][i] u²ᵏ eⁱ⁺¹`, where `u = 2t − 1` and `e` is 1 less their dot product. It is a
/// minimax fit of `(tan uh / tan h − u) / 2`, with `h` half their angle, and is within 1e-5 radians of slerp.
const BEND: [Vec4; 4] = [
    Vec4::new(0.082_748_4, 0.020_302_8, -0.002_395_5, 0.006_625_8),
    Vec4::new(0.000_955_6, 0.012_533_3, 0.010_060_6, 0.003_238_2),
    Vec4::new(-0.002_238_4, 0.011_909_1, -0.015_678_9, 0.011_772_1),
    Vec4::new(0.000_377_5, -0.000_225_4, -0.003_998, 0.006_637_6),
];

/// A moment of one clip.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    pub time: f32,
    keys: [u32; 2],
    /// How far it is from the one baked key to the other.
    fraction: f32,
    /// What each power of `e` adds to the fraction; see [`BEND`].
    bend: Vec4,
}

impl Cursor {
    #[inline]
    pub fn new(time: f32, key: usize, next: usize, fraction: f32) -> Self {
        let u = 2.0 * fraction - 1.0;
        let uu = u * u;
        let bend = (BEND[0] + BEND[1] * uu + (BEND[2] + BEND[3] * uu) * (uu * uu)) * (u * (uu - 1.0));
        Self { time, keys: [key as u32, next as u32], fraction, bend }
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
pub fn sample(rig: &Rig, key: &Key, first: usize, pose: &mut [Group]) -> bool {
    match key.solo() {
        Some(pick) => {
            dispatch!(Level::new(), simd => sample_solo(simd, rig, &rig.clips[pick.clip], &pick.cursor, first, pose))
        }
        None => dispatch!(Level::new(), simd => sample_blend(simd, rig, key, first, pose)),
    }
}

#[inline(always)]
fn sample_solo<S: Simd>(
    simd: S,
    rig: &Rig,
    clip: &Clip,
    at: &Cursor,
    first: usize,
    pose: &mut [Group],
) -> bool {
    let mut changed = 0;
    for (group, out) in (first..).zip(pose) {
        changed |= commit(sample_clip(simd, rig, clip, at, group), &rig.skeleton.groups[group], out);
    }
    changed != 0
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
    let (layout, tracks) = (&rig.skeleton.groups[group], &clip.groups[group]);
    let fraction = splat(simd, at.fraction);

    let [from, to] = around(simd, rig, tracks.tracks[0], at);
    let e = splat(simd, 1.0) - wide::dot(from, to);
    let bend = e.mul_add(at.bend.w, at.bend.z).mul_add(e * e, e.mul_add(at.bend.y, at.bend.x));
    let rotation = wide::normalize(wide::lerp(from, to, bend.mul_add(e, fraction)));
    let [from, to] = around(simd, rig, tracks.tracks[1], at);
    let mut locals =
        Locals { rotation, translation: wide::lerp(from, to, fraction), scale: [splat(simd, 1.0); 3] };
    if layout.scales {
        let [from, to] = around(simd, rig, tracks.tracks[2], at);
        locals.scale = wide::lerp(from, to, fraction);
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

/// The keys on either side of a cursor.
#[inline(always)]
fn around<S: Simd, const N: usize>(simd: S, rig: &Rig, track: Track, at: &Cursor) -> [[Wide<S>; N]; 2] {
    let (from, to) = (track.at(at.keys[0] as usize), track.at(at.keys[1] as usize));
    [load(simd, &rig.keys[from..from + N]), load(simd, &rig.keys[to..to + N])]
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
    out.changed = changed.to_bitmask() as u8;
    out.changed
}

#[inline(always)]
fn replace<S: Simd, const N: usize>(new: [Wide<S>; N], planes: &mut [Lanes]) -> mask32x8<S> {
    let old: [Wide<S>; N] = load(new[0].simd, planes);
    let mut differs = new[0].simd_ne(old[0]);
    for plane in 1..N {
        differs |= new[plane].simd_ne(old[plane]);
    }
    wide::store(new, planes);
    differs
}
