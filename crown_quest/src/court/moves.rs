//! How the court moves. A move is a formula that gives the whole pose at a phase from 0 to 1.

use std::f32::consts::{PI, TAU};

use becalm::prelude::*;

use super::SEAT;
use super::figure::Skeleton;

/// Radians of pitch (the top tips forwards), yaw (turns to their left) and roll (the top tips to their right).
type Angles = Vec3;

#[derive(Clone, Copy)]
pub struct Move {
    pub seconds: f32,
    pose: fn(f32) -> Pose,
}

/// Pairs are left, then right. Their angles are those of the left side, and mirrored for the right.
#[derive(Clone, Copy)]
struct Pose {
    size: f32,
    lift: Vec3,
    hips: Angles,
    chest: Angles,
    head: Angles,
    /// 1 is wide open.
    eyes: f32,
    /// Forward swing and outward lift of the shoulder, then the bend of the elbow.
    arms: [Vec3; 2],
    /// Forward swing of the hip, and the bend of the knee.
    legs: [Vec2; 2],
}

const AT_EASE: Pose = Pose {
    size: 1.0,
    lift: Vec3::ZERO,
    hips: Vec3::ZERO,
    chest: Vec3::ZERO,
    head: Vec3::ZERO,
    eyes: 1.0,
    arms: [vec3(0.1, 0.05, 0.6), vec3(0.15, 0.3, 0.9)],
    legs: [Vec2::ZERO; 2],
};

fn swing(phase: f32) -> f32 {
    (phase * TAU).sin()
}

/// A bounce that touches the ground at each whole phase.
fn hop(phase: f32) -> f32 {
    (phase * PI).sin().abs()
}

/// Rises from 0, holds at 1, and is back at 0 by the end.
fn hold(phase: f32) -> f32 {
    Ease::InOut.apply(phase.min(1.0 - phase) * 5.0)
}

fn blink(phase: f32, at: f32) -> f32 {
    ((phase - at).abs() * 40.0).clamp(0.1, 1.0)
}

pub const IDLE: Move = Move {
    seconds: 4.0,
    pose: |t| Pose {
        chest: vec3(0.025 * swing(2.0 * t), 0.05 * swing(t), 0.02 * swing(t)),
        head: vec3(0.03 * swing(2.0 * t - 0.15), 0.18 * swing(t - 0.05), 0.05 * swing(t + 0.2)),
        eyes: blink(t, 0.3).min(blink(t, 0.85)),
        arms: AT_EASE.arms.map(|arm| arm + 0.05 * swing(2.0 * t - 0.1)),
        ..AT_EASE
    },
};

pub const SEATED: Move = Move {
    seconds: 4.0,
    pose: |t| Pose {
        lift: SEAT - Vec3::Y * 0.31,
        legs: [0.0, 0.5].map(|lag| vec2(1.45, 0.75 + 0.4 * swing(3.0 * t + lag))),
        ..(IDLE.pose)(t)
    },
};

pub const AWAY: Move = Move { seconds: 0.1, pose: |_| Pose { size: 0.001, hips: Vec3::Y * 3.0, ..AT_EASE } };

pub const WAVE: Move = Move {
    seconds: 2.0,
    pose: |t| Pose {
        chest: vec3(0.0, 0.0, 0.14 * hold(t)),
        head: vec3(-0.05, 0.0, 0.14) * hold(t),
        arms: [AT_EASE.arms[0].lerp(vec3(0.2, 1.45 + 0.35 * swing(4.0 * t), 0.3), hold(t)), AT_EASE.arms[1]],
        ..AT_EASE
    },
};

pub const BOW: Move = Move {
    seconds: 2.0,
    pose: |t| Pose {
        chest: Vec3::X * 0.55 * hold(t),
        head: Vec3::X * 0.15 * hold(t),
        eyes: 1.0 - 0.9 * hold(t),
        arms: [
            AT_EASE.arms[0].lerp(vec3(0.7, -0.7, 1.3), hold(t)),
            AT_EASE.arms[1].lerp(vec3(-0.3, 0.8, 0.2), hold(t)),
        ],
        ..AT_EASE
    },
};

pub const CHEER: Move = Move {
    seconds: 1.6,
    pose: |t| Pose {
        lift: Vec3::Y * 0.2 * hop(3.0 * t) * hold(t),
        head: Vec3::X * -0.2 * hold(t),
        arms: AT_EASE.arms.map(|arm| arm.lerp(vec3(0.2, 1.2 + 0.4 * hop(3.0 * t), 0.2), hold(t))),
        legs: [vec2(0.2, 1.0) * hop(3.0 * t) * hold(t); 2],
        ..AT_EASE
    },
};

pub const TWIRL: Move = Move {
    seconds: 1.8,
    pose: |t| Pose {
        lift: Vec3::Y * 0.1 * hop(t),
        hips: Vec3::Y * TAU * Ease::InOut.apply(t),
        arms: AT_EASE.arms.map(|arm| arm.lerp(vec3(0.0, 0.95, 0.1), hold(t))),
        legs: [vec2(0.1, 1.2) * hold(t), Vec2::ZERO],
        ..AT_EASE
    },
};

pub const BRANDISH: Move = Move {
    seconds: 1.8,
    pose: |t| Pose {
        chest: vec3(-0.1, 0.2, -0.14) * hold(t),
        head: vec3(-0.2, -0.4, -0.05) * hold(t),
        arms: [AT_EASE.arms[0], AT_EASE.arms[1].lerp(vec3(0.2, 1.35 + 0.2 * swing(3.0 * t), 0.3), hold(t))],
        ..AT_EASE
    },
};

pub const GIGGLE: Move = Move {
    seconds: 1.8,
    pose: |t| Pose {
        lift: Vec3::Y * 0.035 * hop(8.0 * t) * hold(t),
        chest: vec3(-0.12, 0.0, 0.07 * swing(2.0 * t)) * hold(t),
        head: vec3(-0.22 + 0.08 * hop(8.0 * t), 0.0, 0.1 * swing(2.0 * t)) * hold(t),
        eyes: 1.0 - 0.8 * hold(t),
        ..AT_EASE
    },
};

pub const JIG: Move = Move {
    seconds: 1.8,
    pose: |t| Pose {
        lift: Vec3::Y * 0.09 * hop(4.0 * t),
        hips: vec3(0.0, 0.25 * swing(t), 0.1 * swing(2.0 * t)),
        head: vec3(-0.08, -0.15 * swing(t), -0.16 * swing(2.0 * t - 0.1)),
        arms: [1.0, -1.0].map(|side| vec3(0.25, 0.8 - 0.55 * side * swing(2.0 * t), 0.6)),
        legs: [1.0, -1.0].map(|side| vec2(1.1, 0.5) * (side * swing(2.0 * t)).max(0.0)),
        ..AT_EASE
    },
};

pub const SWAY: Move = Move {
    seconds: 2.4,
    pose: |t| Pose {
        lift: vec3(0.1 * swing(2.0 * t), 0.04 * hop(4.0 * t + 0.5), 0.0),
        hips: vec3(0.0, 0.45 * swing(t), -0.08 * swing(2.0 * t)),
        chest: Vec3::Z * -0.1 * swing(2.0 * t - 0.08),
        head: Vec3::Z * -0.12 * swing(2.0 * t - 0.16),
        eyes: blink(t, 0.6),
        arms: [1.0, -1.0].map(|side| vec3(0.15, 0.95 - 0.4 * side * swing(2.0 * t - 0.1), 0.3)),
        ..AT_EASE
    },
};

pub const MARCH: Move = Move {
    seconds: 2.0,
    pose: |t| Pose {
        lift: Vec3::Y * 0.05 * hop(6.0 * t),
        hips: Vec3::Y * 0.6 * swing(t),
        head: vec3(-0.12, -0.3 * swing(t), 0.06 * swing(3.0 * t)),
        arms: [1.0, -1.0].map(|side| vec3(0.2 - 0.6 * side * swing(3.0 * t), 0.4, 0.9)),
        legs: [1.0, -1.0].map(|side| vec2(1.2, 1.2) * (side * swing(3.0 * t)).max(0.0)),
        ..AT_EASE
    },
};

impl Move {
    pub(super) fn record(self, clip: &mut ClipBuilder, body: &Skeleton) {
        let pose = self.pose;
        let turn = |angles: Angles| Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
        clip.shift(body.hips, |t| pose(t).lift)
            .scale(body.hips, |t| Vec3::splat(pose(t).size))
            .turn(body.hips, |t| turn(pose(t).hips))
            .turn(body.chest, |t| turn(pose(t).chest))
            .turn(body.head, |t| turn(pose(t).head))
            .scale(body.eyes, |t| Vec3::ONE.with_y(pose(t).eyes))
            // A hat leaves the head a little at the top of a jump.
            .shift(body.hat, |t| Vec3::Y * (pose(t).lift.y * 0.25).max(0.0));
        for (side, outwards) in [1.0, -1.0].into_iter().enumerate() {
            let ([shoulder, elbow, hand], [hip, knee, _]) = (body.arms[side], body.legs[side]);
            let upper = |t| turn(vec3(-pose(t).arms[side].x, 0.0, outwards * pose(t).arms[side].y));
            let lower = |t| Quat::from_rotation_x(-pose(t).arms[side].z);
            // The wrist undoes the arm, so that what it holds leans away from the head.
            let lean = |t| Quat::from_rotation_z(-outwards * (0.12 + 0.15 * pose(t).arms[side].y));
            clip.turn(shoulder, upper)
                .turn(elbow, lower)
                .turn(hand, |t| (upper(t) * lower(t)).inverse() * lean(t))
                .turn(hip, |t| Quat::from_rotation_x(-pose(t).legs[side].x))
                .turn(knee, |t| Quat::from_rotation_x(pose(t).legs[side].y));
        }
    }
}
