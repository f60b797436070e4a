//! A turret of 15 rigid pieces in one boned mesh, and the tweens that build it and blow it up.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use becalm::prelude::*;
use becalm::systems::model::combine;

/// Metres a second squared.
const GRAVITY: f32 = 16.0;
/// The share of its speed that a piece keeps in a bounce.
const SPRING: f32 = 0.4;
const BOUNCES: i32 = 3;

/// What a turret carries on each side of its head.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "each example that shares this file uses its own choice")]
pub enum Gun {
    Twin,
    Mortar,
    Crystal,
}

/// A piece, whose shape is centred on its pivot.
pub struct Part {
    pub name: String,
    pub shape: Shape,
    /// Its pivot in the standing turret.
    pub home: Vec3,
    /// Its pivot's height when it lies on the ground.
    floor: f32,
}

/// A model, and what is needed to move its pieces.
pub struct Turret {
    pub model: Handle<Model>,
    /// By piece index.
    pub parts: Vec<Part>,
}

impl Turret {
    /// The piece that turns to aim. Those after it turn with it.
    pub const HEAD: usize = 10;
    /// Seconds from the first piece's appearance to the last one's landing.
    pub const ASSEMBLY: f64 = 1.5;

    /// Makes the pieces, and loads them as `becalm combine` would write them.
    pub fn new(gun: Gun, paint: Color, assets: &mut Assets) -> Result<Self> {
        let parts = parts(gun, paint);
        let (mut builder, mut head) = (ModelBuilder::new("Turret"), None);
        for (index, part) in parts.iter().enumerate() {
            let joint = builder.joint(&part.name, head, part.home);
            builder.add(joint, part.shape.clone().at(part.home));
            head = head.or((index == Self::HEAD).then_some(joint));
        }
        let combined = combine(&[builder.into_source()])?;
        Ok(Self { model: assets.load_bytes("turret.glb", combined.glb), parts })
    }

    /// Hides every piece, and after `delay` seconds drops them into place one by one.
    pub fn assemble(&self, delay: f64) -> Tween {
        const FALL: f64 = 0.5;
        let mut tween = Tween::new();
        for (index, part) in self.parts.iter().enumerate() {
            let home = Transform::from_translation(part.home);
            let aloft =
                home.with_translation(part.home + Vec3::Y * 2.5).with_rotation(Quat::from_rotation_y(2.0));
            let start = delay + (Self::ASSEMBLY - FALL) * index as f64 / self.parts.len() as f64;
            tween = tween
                .at(0.0)
                .step(0.0, Ease::Linear, move |world, turret, _| {
                    world.get_mut::<Pieces>(turret)?.piece(index).place(Space::Model, aloft).hide();
                    Ok(())
                })
                .at(start)
                .step(0.15, Ease::Out, move |world, turret, grown| {
                    world
                        .get_mut::<Pieces>(turret)?
                        .piece(index)
                        .show()
                        .set_scale(Vec3::splat(grown.max(0.1)));
                    Ok(())
                })
                .and()
                .piece_to(index, Space::Model, home, FALL, Ease::OutBounce);
        }
        tween.step(0.0, Ease::Linear, |world, turret, _| {
            world.get_mut::<Pieces>(turret)?.reset();
            Ok(())
        })
    }

    /// Adds a blast to a timeline, `start` seconds in. Its pieces end flat on the ground.
    pub fn explode(&self, mut tween: Tween, start: f64, random: &mut Random) -> Tween {
        for (index, part) in self.parts.iter().enumerate() {
            let flight = Flight::new(part, random);
            tween =
                tween.at(start).step(flight.seconds().into(), Ease::Linear, move |world, turret, share| {
                    world
                        .get_mut::<Pieces>(turret)?
                        .piece(index)
                        .show()
                        .place(Space::Model, flight.at(share));
                    Ok(())
                });
        }
        tween.at(start).step(0.0, Ease::Linear, |world, turret, _| {
            let at = world.get::<Transform>(turret)?.transform_point(Vec3::Y * 1.2);
            let at = Transform::from_translation(at);
            let smoke =
                Particles::burst(24).with_forces(Vec3::Y * 2.0, 2.5).with_speed(2.0..5.0).with_size(0.8, 2.0);
            let fire = Particles::burst(50).with_speed(3.0..9.0).with_lifetime(0.3..0.8).with_size(0.6, 0.05);
            world.spawn((at, smoke.with_color(Color::hex(0x4a4440).with_alpha(0.7)).then_despawn()));
            world.spawn((at, fire.with_color(Color::hex(0xff8a2b).brightened(2.5)).glowing().then_despawn()));
            Ok(())
        })
    }
}

/// A thrown piece's path. It is a formula of time, so it is the same at any frame rate.
#[derive(Clone, Copy)]
struct Flight {
    from: Vec3,
    to: Vec3,
    /// Upward speed at the start.
    lift: f32,
    /// It tumbles once about this, and so lands the right way up.
    axis: Vec3,
    yaw: f32,
}

impl Flight {
    fn new(part: &Part, random: &mut Random) -> Self {
        let way = Quat::from_rotation_y(random.range(0.0..TAU)) * Vec3::X;
        Self {
            from: part.home,
            // Each sinks in a little, so that no two tops are level and flicker.
            to: (part.home + way * random.range(1.0..2.2 + 0.8 * part.home.y))
                .with_y(part.floor - random.range(0.0..0.04)),
            lift: random.range(3.0..5.0) + 2.0 * part.home.y,
            axis: Vec3::Y.cross(way),
            yaw: random.range(-3.0..3.0),
        }
    }

    /// Each arc's seconds, and the speed at which it lands.
    fn arcs(self) -> impl Iterator<Item = (f32, f32)> {
        let impact = (self.lift.powi(2) + 2.0 * GRAVITY * (self.from.y - self.to.y)).sqrt();
        (0..=BOUNCES).map(move |bounce| {
            let speed = impact * SPRING.powi(bounce);
            ((speed + if bounce == 0 { self.lift } else { speed }) / GRAVITY, speed)
        })
    }

    fn seconds(self) -> f32 {
        self.arcs().map(|(seconds, _)| seconds).sum()
    }

    fn at(self, share: f32) -> Transform {
        let mut to_landing = -share * self.seconds();
        let height = self.arcs().find_map(|(seconds, speed)| {
            to_landing += seconds;
            (to_landing >= 0.0).then(|| to_landing * (speed - GRAVITY * to_landing / 2.0))
        });
        let along = share * (2.0 - share);
        Transform::from_translation(self.from.lerp(self.to, along).with_y(self.to.y + height.unwrap_or(0.0)))
            .with_rotation(
                Quat::from_axis_angle(self.axis, TAU * Ease::Out.apply(share))
                    * Quat::from_rotation_y(self.yaw * along),
            )
    }
}

/// From the ground up. The guns point along +Z.
fn parts(gun: Gun, paint: Color) -> Vec<Part> {
    let [pale, stone, dark, iron, brass] = [0xe6ddcb, 0xc4b9a4, 0x8d8577, 0x3c4350, 0xf0c04a].map(Color::hex);
    let drum = |bottom: f32, top: f32, height: f32| {
        let half = height / 2.0;
        Shape::lathe([vec2(0.0, -half), vec2(bottom, -half), vec2(top, half), vec2(0.0, half)], 8).faceted()
    };
    let barrel = |radius: f32, length: f32, pitch: f32| {
        let muzzle = drum(radius * 1.3, radius * 1.3, 0.12).at(Vec3::Y * length / 2.0).colored(brass);
        drum(radius, radius, length).colored(iron).and(muzzle).rotated(Quat::from_rotation_x(pitch))
    };
    let (weapon, mount, weapon_floor) = match gun {
        Gun::Twin => (barrel(0.1, 0.9, FRAC_PI_2), vec3(0.19, 2.0, 0.6), 0.13),
        Gun::Mortar => (barrel(0.19, 0.7, 0.6), vec3(0.27, 2.3, 0.32), 0.42),
        Gun::Crystal => {
            let gem = Shape::lathe([vec2(0.0, -0.4), vec2(0.2, -0.1), vec2(0.0, 0.6)], 5).faceted();
            (gem.colored(paint.lerp(Color::WHITE, 0.4)), vec3(0.42, 2.4, 0.0), 0.3)
        }
    };
    let merlons = Shape::cuboid(vec3(0.32, 0.24, 0.16)).at(Vec3::Z * 0.74).around(8);
    let pennant = Shape::prism([vec2(0.0, 0.1), vec2(0.5, 0.25), vec2(0.0, 0.4)], 0.03).colored(paint);

    let mut parts = Vec::new();
    let mut add = |name: &str, shape, home, floor| parts.push(Part { name: name.into(), shape, home, floor });
    add("Plinth", drum(0.95, 0.85, 0.26).colored(dark), Vec3::Y * 0.13, 0.13);
    add("Wall.1", drum(0.68, 0.63, 0.4).colored(stone), Vec3::Y * 0.46, 0.2);
    for corner in 0..4_u8 {
        let turn = Quat::from_rotation_y(FRAC_PI_4 + FRAC_PI_2 * f32::from(corner));
        let buttress = drum(0.2, 0.11, 0.6).colored(pale);
        add(&format!("Buttress.{}", corner + 1), buttress, turn * vec3(0.0, 0.56, 0.66), 0.3);
    }
    add("Wall.2", drum(0.61, 0.57, 0.4).colored(pale), Vec3::Y * 0.86, 0.2);
    add("Wall.3", drum(0.59, 0.59, 0.3).colored(paint), Vec3::Y * 1.21, 0.15);
    add("Deck", drum(0.62, 0.9, 0.26).colored(stone), Vec3::Y * 1.49, 0.13);
    add("Parapet", merlons.colored(pale), Vec3::Y * 1.74, 0.12);
    add("Head", drum(0.5, 0.42, 0.6).colored(paint), Vec3::Y * 1.92, 0.3);
    add("Gun.L", weapon.clone(), mount, weapon_floor);
    add("Gun.R", weapon, mount * vec3(-1.0, 1.0, 1.0), weapon_floor);
    add("Hatch", drum(0.36, 0.12, 0.2).colored(brass), Vec3::Y * 2.32, 0.1);
    add("Flag", drum(0.025, 0.025, 0.8).colored(iron).and(pennant), vec3(0.0, 2.65, -0.25), 0.4);
    parts
}
