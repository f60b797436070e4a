//! The kinds of enemy: their numbers and their models. Each faces +Z, and has the clip `Walk`.

use std::f32::consts::{PI, TAU};

use becalm::prelude::*;
use serde::Deserialize;

use crate::scenery::cut;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Slime,
    Beetle,
    Golem,
    /// Once its fuse has burnt down, it blows up beside a tower.
    Bomb,
}

pub struct Traits {
    pub health: u32,
    /// Taken off every hit.
    pub armour: u32,
    /// Metres a second.
    pub speed: f32,
    pub bounty: u32,
    /// The lives that it takes if it gets through.
    pub harm: u32,
    pub height: f32,
    pub color: u32,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Slime, Self::Beetle, Self::Golem, Self::Bomb];

    pub fn traits(self) -> Traits {
        let (health, armour, speed, bounty, harm, height, color) = match self {
            Self::Slime => (30, 0, 2.3, 5, 1, 1.1, 0xe957a5),
            Self::Beetle => (20, 0, 3.9, 4, 1, 0.8, 0x4a78f0),
            Self::Golem => (150, 5, 1.6, 18, 3, 2.0, 0x7c7490),
            Self::Bomb => (55, 0, 2.7, 9, 2, 1.5, 0x2b2b36),
        };
        Traits { health, armour, speed, bounty, harm, height, color }
    }

    pub fn model(self) -> Result<Model> {
        let mut builder = ModelBuilder::new(format!("{self:?}"));
        let body = builder.joint("Body", None, Vec3::ZERO);
        let build = match self {
            Self::Slime => slime,
            Self::Beetle => beetle,
            Self::Golem => golem,
            Self::Bomb => bomb,
        };
        build(&mut builder, body, self.traits().color);
        builder.build()
    }
}

fn swing(phase: f32) -> f32 {
    (phase * TAU).sin()
}

fn ball(radius: f32, color: u32) -> Shape {
    let profile = (0..=6_u8).map(|ring| (f32::from(ring) * PI / 6.0).sin_cos());
    Shape::lathe(profile.map(|(sin, cos)| vec2(sin.max(0.0), -cos) * radius), 10).colored(Color::hex(color))
}

fn eyes(at: Vec3, radius: f32) -> Shape {
    ball(radius, 0xffffff).and(ball(radius * 0.55, 0x14141c).at(vec3(0.0, 0.2, 0.6) * radius)).at(at).paired()
}

fn slime(builder: &mut ModelBuilder, body: JointId, color: u32) {
    let blob = ball(0.42, color).scaled(vec3(1.0, 0.85, 1.0)).at(Vec3::Y * 0.33);
    let wet = Material { roughness: 0.25, ..Material::default() };
    builder.add(body, blob.and(eyes(vec3(0.15, 0.53, 0.27), 0.11)).with_material(wet));
    builder
        .clip("Walk", 0.6)
        .shift(body, |t| Vec3::Y * 0.35 * swing(t).max(0.0))
        .scale(body, |t| Vec3::ONE + vec3(-0.14, 0.25, -0.14) * swing(t));
}

fn beetle(builder: &mut ModelBuilder, body: JointId, color: u32) {
    let chitin = Material { metallic: 0.5, roughness: 0.35, ..Material::default() };
    let wings = ball(0.24, color).scaled(vec3(1.0, 0.95, 1.7)).at(vec3(0.1, 0.33, -0.08)).paired();
    let horn = cut(&[(0.07, 0.0), (0.0, 0.4)], 4, 0xffe9a8).rotated(Quat::from_rotation_x(0.7));
    let head = ball(0.18, 0x222a55).and(horn.at(Vec3::Y * 0.1)).and(eyes(vec3(0.1, 0.06, 0.1), 0.06));
    builder.add(body, wings.and(head.at(vec3(0.0, 0.28, 0.36))).with_material(chitin.clone()));
    // An insect walks on two tripods in turn.
    let tripods = [1.0, -1.0].map(|side: f32| {
        let leg = |x: f32, z: f32| {
            let shin = Shape::cuboid(vec3(0.4, 0.05, 0.06)).rotated(Quat::from_rotation_z(-0.6 * x));
            shin.at(vec3(0.33 * x, 0.14, z)).colored(Color::hex(0x222a55))
        };
        let tripod = builder.joint(format!("Legs{side:+}"), body, Vec3::ZERO);
        let legs = leg(side, 0.2).and(leg(-side, -0.04)).and(leg(side, -0.28));
        builder.add(tripod, legs.with_material(chitin.clone()));
        (tripod, side)
    });
    let mut walk = builder.clip("Walk", 0.27);
    walk.turn(body, |t| Quat::from_rotation_y(0.1 * swing(t)));
    for (tripod, side) in tripods {
        walk.shift(tripod, |t| Vec3::Z * 0.1 * side * swing(t));
    }
}

fn golem(builder: &mut ModelBuilder, body: JointId, color: u32) {
    let chest = cut(&[(0.26, 0.55), (0.52, 1.2), (0.36, 1.42)], 6, color).scaled(vec3(1.0, 1.0, 0.8));
    let head = cut(&[(0.2, 1.35), (0.24, 1.62), (0.14, 1.74)], 6, 0x9a92ad).at(Vec3::Z * 0.14);
    let glare = Shape::cuboid(vec3(0.1, 0.07, 0.1)).at(vec3(0.09, 1.57, 0.32)).paired();
    builder.add(body, chest.and(head).and(glare.colored(Color::hex(0xffd23f))));
    let sides = [1.0, -1.0].map(|side: f32| {
        let shoulder = builder.joint(format!("Arm{side:+}"), body, vec3(0.58 * side, 1.25, 0.0));
        let hip = builder.joint(format!("Leg{side:+}"), body, vec3(0.22 * side, 0.65, 0.0));
        let arm = cut(&[(0.16, 0.35), (0.23, 0.55), (0.13, 0.85), (0.22, 1.3)], 5, 0x625b75);
        let moss = cut(&[(0.24, 1.3), (0.1, 1.45)], 5, 0x6cae45);
        builder.add(shoulder, arm.and(moss).at(Vec3::X * 0.6 * side));
        builder.add(hip, cut(&[(0.21, 0.0), (0.14, 0.7)], 5, 0x625b75).at(Vec3::X * 0.22 * side));
        (shoulder, hip, side)
    });
    let mut walk = builder.clip("Walk", 1.1);
    walk.turn(body, |t| Quat::from_rotation_z(0.08 * swing(t + 0.25)));
    for (shoulder, hip, side) in sides {
        walk.turn(shoulder, |t| Quat::from_rotation_x(0.6 * side * swing(t)))
            .turn(hip, |t| Quat::from_rotation_x(-0.55 * side * swing(t)));
    }
}

fn bomb(builder: &mut ModelBuilder, body: JointId, color: u32) {
    let casing = ball(0.42, color).at(Vec3::Y * 0.56).and(cut(&[(0.13, 0.92), (0.13, 1.06)], 6, 0xf0c04a));
    let feet = ball(0.14, 0xff8a2b).scaled(vec3(1.0, 0.8, 1.6)).at(vec3(0.2, 0.1, 0.05)).paired();
    builder.add(body, casing.and(feet).and(eyes(vec3(0.14, 0.7, 0.32), 0.1)));
    let spark = builder.joint("Spark", body, Vec3::Y * 1.18);
    let fire = Material { emissive: Color::hex(0xff7a1f).brightened(6.0), ..Material::default() };
    builder.add(spark, ball(0.12, 0xffffff).at(Vec3::Y * 1.18).with_material(fire));
    builder
        .clip("Walk", 0.45)
        .turn(body, |t| Quat::from_rotation_z(0.2 * swing(t)))
        .scale(spark, |t| Vec3::splat(1.0 + 0.35 * swing(2.0 * t)));
}
