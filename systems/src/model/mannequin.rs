//! An artist's wooden figure, for when there is no file to show.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, vec2, vec3};

use super::{ClipBuilder, JointId, Model, ModelBuilder, Shape};
use crate::color::Color;

/// A skinned figure 1.8 m tall that faces +Z, in one draw. Its clips are `Idle`, `Walk`, `Run`, `Wave` and `Dance`.
///
/// Its joints are `Hips`, `Spine`, `Chest` and `Head`, and `Shoulder`, `Elbow`, `Hand`, `Hip`, `Knee` and `Foot`,
/// each with `.L` or `.R`. Its `Scarf` is a part that can be hidden.
pub fn mannequin() -> Model {
    mannequin_builder().build().expect("the mannequin's numbers are fixed, and tested")
}

/// The [`mannequin`] before it is compiled, to add to or to take the source of.
pub fn mannequin_builder() -> ModelBuilder {
    let mut builder = ModelBuilder::new("Mannequin");
    let body = Body::new(&mut builder);
    body.idle(&mut builder.clip("Idle", 3.0));
    body.stride(&mut builder.clip("Walk", 1.1), 0.0);
    body.stride(&mut builder.clip("Run", 0.7), 1.0);
    body.wave(&mut builder.clip("Wave", 1.6));
    body.dance(&mut builder.clip("Dance", 2.0));
    builder
}

struct Body {
    hips: JointId,
    spine: JointId,
    chest: JointId,
    head: JointId,
    /// Left, then right.
    sides: [Side; 2],
}

struct Side {
    /// 1 on the figure's left, which is +X.
    sign: f32,
    shoulder: JointId,
    elbow: JointId,
    hip: JointId,
    knee: JointId,
    foot: JointId,
}

fn maple(shape: Shape) -> Shape {
    shape.colored(Color::hex(0xe3b887))
}

fn walnut(shape: Shape) -> Shape {
    shape.colored(Color::hex(0x7a4a2e))
}

fn swing(phase: f32) -> f32 {
    (phase * TAU).sin()
}

/// Pitch tips the top forwards, and so swings a hanging limb back. Roll lifts the left arm outwards.
fn angles(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

impl Body {
    fn new(builder: &mut ModelBuilder) -> Self {
        let up = |height| Vec3::Y * height;
        let hips = builder.joint("Hips", None, up(0.92));
        let spine = builder.joint("Spine", hips, up(1.05));
        let chest = builder.joint("Chest", spine, up(1.22));
        let head = builder.joint("Head", chest, up(1.48));
        let scarf = builder.joint("Scarf", chest, up(1.45));

        let radii = [0.0, 0.09, 0.14, 0.16, 0.157, 0.14, 0.128, 0.14, 0.168, 0.188, 0.188, 0.155, 0.085, 0.0];
        let heights = [0.81, 0.82, 0.85, 0.9, 0.96, 1.02, 1.08, 1.14, 1.21, 1.28, 1.35, 1.41, 1.445, 1.45];
        let torso =
            Shape::lathe(radii.into_iter().zip(heights).map(|(radius, height)| vec2(radius, height)), 20);
        let belt = Shape::torus(0.135, 0.022).at(up(1.05));
        builder.skin(
            "Torso",
            &[hips, spine, chest],
            maple(torso).and(walnut(belt)).scaled(vec3(1.0, 1.0, 0.72)),
        );

        let skull = Shape::sphere(0.135).scaled(vec3(0.95, 1.15, 1.0)).at(vec3(0.0, 1.645, 0.01));
        let nose = Shape::limb(vec3(0.0, 1.65, 0.125), 0.012, vec3(0.0, 1.62, 0.145), 0.018);
        let eyes = Shape::sphere(0.016).scaled(vec3(1.0, 1.5, 0.6)).at(vec3(0.05, 1.67, 0.133)).paired();
        builder.add(head, maple(skull.and(nose)).and(eyes.colored(Color::hex(0x2a1c14))));
        builder.add(head, walnut(Shape::capsule(0.05, 0.06).at(up(1.48))));
        let tail = Shape::limb(vec3(0.04, 1.44, 0.085), 0.028, vec3(0.075, 1.28, 0.135), 0.02);
        builder.add(scarf, Shape::torus(0.075, 0.032).at(up(1.455)).and(tail).colored(Color::hex(0x1f8a8c)));

        let sides =
            [(1.0, "L"), (-1.0, "R")].map(|(sign, suffix)| Side::new(builder, chest, hips, sign, suffix));
        Self { hips, spine, chest, head, sides }
    }

    fn idle(&self, clip: &mut ClipBuilder) {
        clip.turn(self.spine, |t| angles(0.0, 0.0, 0.015 * swing(t)))
            .turn(self.chest, |t| angles(0.025 * swing(t + 0.25), 0.0, 0.0))
            .turn(self.head, |t| angles(0.03 * swing(2.0 * t), 0.2 * swing(t), 0.0));
        for side in &self.sides {
            clip.turn(side.shoulder, |t| angles(0.03 * swing(t), 0.0, side.sign * 0.025 * swing(t + 0.25)))
                .turn(side.elbow, |t| angles(-0.18 - 0.04 * swing(t), 0.0, 0.0));
        }
    }

    /// `effort` is 0 for a walk and 1 for a run.
    fn stride(&self, clip: &mut ClipBuilder, effort: f32) {
        let mix = |walk: f32, run: f32| walk + (run - walk) * effort;
        // A walker is highest over the standing leg, and a runner between steps.
        clip.shift(self.hips, |t| Vec3::Y * (mix(-0.025, -0.02) + mix(0.025, -0.04) * swing(2.0 * t + 0.25)))
            .turn(self.hips, |t| angles(mix(0.0, 0.08), -0.1 * swing(t), 0.0))
            .turn(self.spine, |t| angles(mix(0.03, 0.12), 0.1 * swing(t), 0.0))
            .turn(self.chest, |t| angles(0.0, mix(0.08, 0.2) * swing(t), 0.0))
            .turn(self.head, |t| angles(mix(0.0, -0.14), mix(-0.08, -0.2) * swing(t), 0.0));
        for side in &self.sides {
            let forward = |t: f32| side.sign * swing(t);
            let lifting = |t: f32| (0.5 + 0.5 * forward(t + 0.3)).powi(2);
            clip.turn(side.hip, |t| angles(mix(-0.12, -0.35) - mix(0.42, 0.75) * forward(t), 0.0, 0.0))
                .turn(side.knee, |t| angles(mix(0.05, 0.25) + mix(0.95, 1.6) * lifting(t), 0.0, 0.0))
                .turn(side.foot, |t| angles(mix(-0.1, -0.25) * forward(t), 0.0, 0.0))
                .turn(side.shoulder, |t| angles(mix(0.4, 0.8) * forward(t), 0.0, 0.0))
                .turn(side.elbow, |t| angles(mix(-0.3, -1.45) + 0.2 * forward(t), 0.0, 0.0));
        }
    }

    fn wave(&self, clip: &mut ClipBuilder) {
        let [left, right] = &self.sides;
        clip.turn(self.spine, |t| angles(0.0, 0.0, -0.06 + 0.015 * swing(3.0 * t)))
            .turn(self.head, |t| angles(-0.05, 0.0, 0.1 + 0.03 * swing(t)))
            .turn(left.elbow, |_| angles(-0.2, 0.0, 0.0))
            .turn(right.shoulder, |t| angles(-0.2, 0.0, -1.9 + 0.08 * swing(3.0 * t + 0.1)))
            .turn(right.elbow, |t| angles(0.0, 0.0, -0.8 + 0.45 * swing(3.0 * t)));
    }

    fn dance(&self, clip: &mut ClipBuilder) {
        let dip = |t: f32| 0.5 - 0.5 * swing(4.0 * t + 0.25);
        // The legs fold evenly, so the hips sink by this much with the feet on the floor.
        let fold = |t: f32| 0.15 + 0.35 * dip(t);
        clip.shift(self.hips, |t| Vec3::Y * 0.8 * (fold(t).cos() - 1.0))
            .turn(self.hips, |t| angles(0.0, 0.25 * swing(t), 0.0))
            .turn(self.spine, |t| angles(0.08 * dip(t), -0.2 * swing(t), 0.12 * swing(2.0 * t)))
            .turn(self.chest, |t| angles(0.0, -0.25 * swing(t), 0.1 * swing(2.0 * t - 0.1)))
            .turn(self.head, |t| angles(0.2 * dip(t - 0.04) - 0.1, 0.0, -0.15 * swing(2.0 * t - 0.15)));
        for side in &self.sides {
            let raised = |t: f32| 0.5 + 0.5 * side.sign * swing(t);
            clip.turn(side.hip, |t| angles(-fold(t), 0.0, side.sign * 0.08))
                .turn(side.knee, |t| angles(2.0 * fold(t), 0.0, 0.0))
                .turn(side.foot, |t| angles(-fold(t), 0.0, side.sign * -0.08))
                .turn(side.shoulder, |t| angles(-0.3, 0.0, side.sign * (0.4 + 2.0 * raised(t))))
                .turn(side.elbow, |t| angles(-1.5 + 1.1 * raised(t) - 0.3 * dip(t), 0.0, 0.0));
        }
    }
}

impl Side {
    fn new(builder: &mut ModelBuilder, chest: JointId, hips: JointId, sign: f32, suffix: &str) -> Self {
        let at = |x: f32, y, z| vec3(sign * x, y, z);
        let mut joint =
            |name: &str, parent, position| builder.joint(format!("{name}.{suffix}"), parent, position);
        let (arm, leg) = (
            [at(0.215, 1.36, 0.0), at(0.25, 1.11, 0.0), at(0.285, 0.86, 0.0)],
            [at(0.09, 0.88, 0.0), at(0.095, 0.48, 0.0), at(0.1, 0.08, 0.0)],
        );
        let shoulder = joint("Shoulder", chest, arm[0]);
        let elbow = joint("Elbow", shoulder, arm[1]);
        let hand = joint("Hand", elbow, arm[2]);
        let hip = joint("Hip", hips, leg[0]);
        let knee = joint("Knee", hip, leg[1]);
        let foot = joint("Foot", knee, leg[2]);

        builder.skin(
            format!("Arm.{suffix}"),
            &[shoulder, elbow, hand],
            maple(Shape::limb(arm[0], 0.056, arm[2], 0.034)),
        );
        builder.skin(
            format!("Leg.{suffix}"),
            &[hip, knee, foot],
            maple(Shape::limb(leg[0], 0.082, leg[2], 0.042)),
        );
        for (joint, radius) in [(shoulder, 0.066), (elbow, 0.051), (hand, 0.039), (knee, 0.069)] {
            builder.add(joint, walnut(Shape::sphere(radius).at(builder.position(joint))));
        }
        let palm = Shape::sphere(0.05).scaled(vec3(0.6, 1.4, 1.0)).at(at(0.293, 0.775, 0.0));
        let thumb = Shape::limb(at(0.287, 0.81, 0.03), 0.018, at(0.28, 0.77, 0.062), 0.014);
        builder.add(hand, maple(palm.and(thumb)));
        builder.add(
            foot,
            walnut(Shape::rounded_cuboid(vec3(0.11, 0.085, 0.25), 0.04).at(at(0.1, 0.0425, 0.055))),
        );
        Self { sign, shoulder, elbow, hip, knee, foot }
    }
}
