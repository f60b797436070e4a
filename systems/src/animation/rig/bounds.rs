//! Spheres that hold every vertex of a pose, without posing.
//!
//! A skinned vertex is a weighted mean of where its joints would each put it. So a sphere holds it if it holds, for
//! each joint, the ball of the vertices that follow that joint. Those balls are carried up the skeleton, growing at
//! each joint by what its [`Sway`] allows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3, Vec4};

use super::clip::Clip;
use super::skeleton::{LEVELS, Skeleton};
use super::sway::Sway;
use super::{Rig, RowSource};
use crate::animation::animator::Script;
use crate::animation::kernel::Lanes;
use crate::animation::overrides::Overrides;
use crate::animation::vertices::influences;
use crate::animation::{Piece, Space};
use crate::asset::Mesh;
use crate::sphere::{Sphere, stretch};

/// A clip is measured in stretches this long, so that a limb's swing in each is small.
const STRETCH_SECONDS: f32 = 1.0 / 60.0;
const MAX_STRETCHES: f32 = 400.0;

/// What bounds are made from.
#[derive(Debug)]
pub struct Reach {
    /// For each joint, the vertices that follow it, in its own space.
    balls: Vec<Option<Sphere>>,
    /// For a joint and a morph weight, the furthest that a weight of 1 moves one of those vertices.
    morphs: BTreeMap<(usize, usize), f32>,
    /// For each joint, its rest, all that any clip does to it, and every blend of those.
    sways: Vec<Sway>,
    /// The largest size of each morph weight, at rest or in any clip.
    weights: Vec<f32>,
    /// Holds every blend of clips that is not additive.
    any_blend: OnceLock<Sphere>,
}

impl Reach {
    pub fn new(
        skeleton: &Skeleton,
        rows: &[RowSource],
        meshes: &[Arc<Mesh>],
        clips: &[Clip],
        keys: &[Lanes],
        rest_weights: &[f32],
    ) -> Self {
        let mut followers = vec![Vec::new(); skeleton.joints.len()];
        let mut morphs = BTreeMap::new();
        let inverse_binds: Vec<_> = rows.iter().map(|row| Affine3A::from_mat4(row.inverse_bind)).collect();
        for mesh in meshes {
            for (vertex, shape) in mesh.shape.iter().enumerate() {
                for (row, _) in influences(mesh, vertex) {
                    let joint = skeleton.by_row[row];
                    followers[joint].push(inverse_binds[row].transform_point3(shape.position.into()));
                    let Some(targets) = &mesh.morphs else { continue };
                    let deltas = targets.deltas[vertex..].iter().step_by(mesh.shape.len());
                    for (weight, delta) in (targets.first_weight as usize..).zip(deltas) {
                        if delta.position != [0.0; 3] {
                            let furthest: &mut f32 = morphs.entry((joint, weight)).or_default();
                            *furthest = furthest
                                .max(inverse_binds[row].transform_vector3(delta.position.into()).length());
                        }
                    }
                }
            }
        }

        let mut sways: Vec<_> = skeleton.joints.iter().map(|joint| Sway::fixed(joint.rest)).collect();
        let mut weights: Vec<f32> = rest_weights.iter().map(|weight| weight.abs()).collect();
        let mut points = Vec::new();
        for (joint, sway) in skeleton.joints.iter().zip(&mut sways).filter(|(joint, _)| joint.hot) {
            let Some(place) = joint.place else { continue };
            for clip in clips.iter().filter(|clip| clip.has_channel(place)) {
                let [translation, scale] = [1, 2].map(|property| clip.curve(keys, joint, place, property));
                *sway = sway.union(Sway::shifting(&translation, &scale, 0.0..clip.seconds(), &mut points));
            }
        }
        for clip in clips {
            raise_weights(clip, 0.0..clip.seconds(), &mut weights, &mut points);
        }
        let balls = followers.iter().map(|points| Sphere::around(points.iter().copied())).collect();
        Self { balls, morphs, sways, weights, any_blend: OnceLock::new() }
    }
}

/// What is allowed of one joint.
struct Freedom {
    sway: Sway,
    /// Where in model space it is put, whatever its parent does.
    placed: Option<Vec3>,
    hidden: bool,
}

impl From<Sway> for Freedom {
    fn from(sway: Sway) -> Self {
        Self { sway, placed: None, hidden: false }
    }
}

impl Rig {
    /// Holds every moment of a clip, in model space. It is measured on first use, and then kept.
    ///
    /// # Panics
    /// If there is no such clip.
    pub fn clip_sphere(&self, clip: usize) -> Sphere {
        let clip = &self.clips[clip];
        *clip.sphere.get_or_init(|| self.measure(clip))
    }

    /// Holds every pose that a script and overrides can give, in model space.
    pub(in crate::animation) fn sphere(&self, script: &Script, overrides: &Overrides) -> Sphere {
        let additive = script.additive_clips() as f32;
        if overrides.is_empty() && script.root.is_none() && additive == 0.0 {
            let any_blend =
                || self.enclose(|joint| self.reach.sways[joint].into(), |weight| self.reach.weights[weight]);
            return match script.solo() {
                Some(clip) => self.clip_sphere(clip),
                None if script.voices.is_empty() => self.rest_sphere(),
                None => *self.reach.any_blend.get_or_init(any_blend),
            };
        }

        // An additive clip adds the difference between two of its moments: up to the box's whole size.
        let (playing, widening) = (!script.voices.is_empty(), 1.0 + 2.0 * additive);
        let mut pieces = overrides.pieces.iter().rev().peekable();
        let freedom = |joint: usize| {
            let mut sway =
                if playing { self.reach.sways[joint] } else { Sway::fixed(self.skeleton.joints[joint].rest) };
            (sway.shift, sway.growth) = (sway.shift * widening, sway.growth * widening);
            if let Some(root) = script.root.filter(|root| root.joint == joint) {
                (sway.middle.translation, sway.shift) =
                    root.pin_box(self, sway.middle.translation, sway.shift);
            }
            let mut freedom = Freedom::from(sway);
            while let Some((overridden, piece)) = pieces.next_if(|(overridden, _)| *overridden >= joint) {
                if *overridden == joint {
                    freedom.obey(piece, overrides);
                }
            }
            freedom
        };
        let weight = |weight: usize| match overrides.morph(weight) {
            Some(set) => set.abs(),
            None if playing => self.reach.weights[weight] * widening,
            None => self.rest_morph_weights[weight].abs(),
        };
        self.enclose(freedom, weight)
    }

    fn measure(&self, clip: &Clip) -> Sphere {
        becalm_profiling::scope!("measure clip");
        let joints = &self.skeleton.joints;
        let curves = |joint, place| [0, 1, 2].map(|property| clip.curve(&self.keys, joint, place, property));
        let keyed = |place: &usize| clip.has_channel(*place);
        let curves: Vec<_> = joints
            .iter()
            .map(|joint| joint.place.filter(|_| joint.hot).filter(keyed).map(|place| curves(joint, place)))
            .collect();
        let count = if clip.is_still {
            1.0
        } else {
            (clip.seconds() / STRETCH_SECONDS).ceil().clamp(1.0, MAX_STRETCHES)
        };
        let (mut points, mut weights) = (Vec::new(), Vec::new());
        let mut measure_stretch = |index: u32| {
            let span = clip.seconds() * (index as f32 / count)..clip.seconds() * ((index + 1) as f32 / count);
            weights.clear();
            weights.extend(self.rest_morph_weights.iter().map(|weight| weight.abs()));
            raise_weights(clip, span.clone(), &mut weights, &mut points);
            let sway = |joint: usize| match &curves[joint] {
                Some(curves) => Sway::during(curves, span.clone(), &mut points).into(),
                None => Sway::fixed(joints[joint].rest).into(),
            };
            self.enclose(sway, |weight| weights[weight])
        };
        let spheres: Vec<Sphere> = (0..count as u32).map(&mut measure_stretch).collect();
        tightly_around(&spheres)
    }

    /// Carries every ball to the top. `freedom` is asked about joints from the last to the first.
    fn enclose(&self, mut freedom: impl FnMut(usize) -> Freedom, weight: impl Fn(usize) -> f32) -> Sphere {
        let joints = &self.skeleton.joints;
        // For each level: what hangs on the joint there, and the largest radius of the placed joints below it.
        let mut below = [(None, 0.0_f32); LEVELS];
        let (mut all, mut places, mut placed_radius) = (None, None, 0.0_f32);
        for (index, joint) in joints.iter().enumerate().rev().filter(|(_, joint)| joint.hot) {
            let Freedom { sway, placed, hidden } = freedom(index);
            let (mut ball, mut loose) = std::mem::take(&mut below[joint.level]);
            if hidden {
                merge(&mut all, Sphere::default());
            } else if let Some(own) = self.reach.balls[index] {
                let morphs = self.reach.morphs.range((index, 0)..(index + 1, 0));
                let morphed: f32 = morphs.map(|(&(_, morph), furthest)| weight(morph) * furthest).sum();
                merge(&mut ball, Sphere { radius: own.radius + morphed, ..own });
            }
            if let Some(center) = placed {
                merge(&mut places, Sphere { center, radius: 0.0 });
                loose = ball.take().map_or(loose, |ball| loose.max(ball.center.length() + ball.radius));
            }
            let (above, loose_above) = match joint.parent {
                Some(parent) => {
                    let (ball, loose) = &mut below[joints[parent].level];
                    (ball, loose)
                }
                None => (&mut all, &mut placed_radius),
            };
            *loose_above = loose_above.max(loose * sway.stretch());
            if let Some(ball) = ball {
                merge(above, sway.carry(ball));
            }
        }
        if let Some(places) = places {
            merge(&mut all, Sphere { radius: places.radius + placed_radius, ..places });
        }
        padded(all.unwrap_or_default())
    }
}

impl Freedom {
    /// Any rotation is allowed of a turned joint, so that a head that looks about keeps one sphere.
    fn obey(&mut self, piece: &Piece, overrides: &Overrides) {
        let sway = &mut self.sway;
        self.hidden = piece.hidden;
        if let Some(scale) = piece.scale {
            (sway.middle.scale, sway.growth) = (scale, Vec3::ZERO);
        }
        if piece.is_turned() {
            sway.steadiness = 0.0;
        }
        if let Some((space @ (Space::Model | Space::World), _)) = piece.rotation {
            // Its axes keep their lengths but not their parent's shear, and an uneven world scale bends them.
            let world = &overrides.world;
            let bend = if space == Space::World {
                stretch(&world.matrix3) * stretch(&overrides.to_model.matrix3)
            } else {
                1.0
            };
            (sway.middle.scale, sway.growth) = (Vec3::splat(sway.stretch() * bend), Vec3::ZERO);
        }
        match piece.position {
            Some((Space::Parent, position)) => (sway.middle.translation, sway.shift) = (position, Vec3::ZERO),
            Some((Space::Model, position)) => self.placed = Some(position),
            Some((Space::World, position)) => {
                self.placed = Some(overrides.to_model.transform_point3(position))
            }
            None => {}
        }
    }
}

/// Nearly the smallest sphere that holds some others, by Bădoiu and Clarkson's steps towards the furthest point.
fn tightly_around(spheres: &[Sphere]) -> Sphere {
    let mut best = spheres.iter().copied().reduce(Sphere::union).unwrap_or_default();
    let mut center = best.center;
    for step in 0..40 {
        let reaches = spheres.iter().map(|sphere| (sphere.center.distance(center) + sphere.radius, sphere));
        let Some((radius, furthest)) = reaches.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        if radius < best.radius {
            best = Sphere { center, radius };
        }
        center += (furthest.center - center).normalize_or_zero() * radius / (step + 10) as f32;
    }
    best
}

/// A little larger, for the rounding in a pose.
pub fn padded(sphere: Sphere) -> Sphere {
    Sphere { radius: sphere.radius * 1.0002 + sphere.center.length() * 1e-5, ..sphere }
}

fn merge(into: &mut Option<Sphere>, sphere: Sphere) {
    *into = Some(into.map_or(sphere, |held| held.union(sphere)));
}

/// Raises each of `weights` to the largest size that a clip gives it during `span`.
fn raise_weights(clip: &Clip, span: Range<f32>, weights: &mut [f32], points: &mut Vec<Vec4>) {
    for (range, curve) in &clip.morphs {
        curve.hull(span.clone(), points);
        let largest = points.iter().fold(Vec4::ZERO, |largest, point| largest.max(point.abs()));
        for (weight, largest) in weights[range.clone()].iter_mut().zip(largest.to_array()) {
            *weight = weight.max(largest);
        }
    }
}
