//! With every clock a week ahead, each frame moves things as far as it does at the start.

use becalm::prelude::*;
use becalm::systems::frame::Frame;

use crate::scene::{cube, live};

const WEEK: f64 = 7.0 * 86_400.0;
/// Whatever loops here does so in this many seconds.
const LOOP: f64 = 2.0;
const FRAMES: u32 = 150;

/// The numbers that a frame shows of an entity.
type Probe = fn(&World, Entity) -> Vec<f32>;

/// How far each number moves in each frame, after the host's clock has gone `ahead`.
fn strides(ahead: f64, is_old: bool, spawn: fn(&mut World) -> Entity, probe: Probe) -> Vec<Vec<f32>> {
    let mut app = cube();
    app.add_fixed_system(|time: Res<Time>, mut runners: Query<&mut Transform, With<Interpolated>>| {
        runners
            .iter_mut()
            .for_each(|runner| runner.translation.x = (time.elapsed() * std::f64::consts::PI).sin() as f32);
    });
    let mut game = live(app, Options::default());
    let old = is_old.then(|| spawn(game.world_mut()));
    // One long step stands for all those of the wait.
    game.world_mut().resource_mut::<Time>().set_fixed_step(ahead);
    game.step(0.0).and_then(|_| game.step(ahead)).unwrap();
    game.world_mut().resource_mut::<Time>().set_fixed_step(0.05);
    let entity = old.unwrap_or_else(|| spawn(game.world_mut()));
    let shown = (1..=FRAMES).map(|frame| {
        game.step(ahead + f64::from(frame) / 60.0).unwrap();
        probe(game.world(), entity)
    });
    let shown: Vec<_> = shown.collect();
    assert!(game.world().resource::<Time>().elapsed() > ahead);
    shown.windows(2).map(|pair| pair[0].iter().zip(&pair[1]).map(|(from, to)| to - from).collect()).collect()
}

/// Compares what was spawned after the wait, and with `loops` also what ran all through it.
#[track_caller]
fn check(loops: bool, tolerance: f32, spawn: fn(&mut World) -> Entity, probe: Probe) {
    for is_old in [false, true].into_iter().filter(|is_old| loops || !is_old) {
        let [early, late] = [LOOP, LOOP + WEEK].map(|ahead| strides(ahead, is_old, spawn, probe));
        let moving =
            early.iter().filter(|strides| strides.iter().any(|stride| stride.abs() > 10.0 * tolerance));
        assert!(moving.count() >= FRAMES as usize / 3, "it hardly moves");
        for (frame, (early, late)) in early.iter().zip(&late).enumerate() {
            let error = early.iter().zip(late).map(|(early, late)| (early - late).abs()).fold(0.0, f32::max);
            assert!(early.len() == late.len() && error <= tolerance, "frame {frame} is off by {error}");
        }
    }
}

fn position(world: &World, entity: Entity) -> Vec<f32> {
    world.resource::<WorldTransforms>().position(entity).to_array().into()
}

fn dancer(world: &mut World) -> Entity {
    let model = world.resource_mut::<Assets>().add(mannequin());
    world.spawn((ModelRenderer::new(model), Animator::playing("Dance"), Transform::IDENTITY))
}

/// The rows that the GPU gets. Those that hold no matrix stay the same, and any that is no number counts as 0.
fn rows(world: &World, _: Entity) -> Vec<f32> {
    let words = world.resource::<Frame>().table.rows().iter().flat_map(|row| row.0);
    words.map(f32::from_bits).map(|number| if number.is_finite() { number } else { 0.0 }).collect()
}

#[test]
fn clips() {
    check(true, 1e-5, dancer, rows);
}

#[test]
fn clips_at_a_pose_rate() {
    let spawn = |world: &mut World| {
        world.insert_resource(PoseRate(Some(30.0)));
        dancer(world)
    };
    check(true, 1e-5, spawn, rows);
}

#[test]
fn crossfades() {
    let spawn = |world: &mut World| {
        let dancer = dancer(world);
        let fade = Tween::new().wait(0.31).step(0.0, Ease::Linear, |world, dancer, _| {
            world.get_mut::<Animator>(dancer)?.crossfade("Run", 1.0);
            Ok(())
        });
        world.insert(dancer, (fade,)).map(|()| dancer).unwrap()
    };
    check(false, 1e-5, spawn, rows);
}

#[test]
fn tweens() {
    let spawn = |world: &mut World| {
        let there = Tween::new().move_to(Vec3::X, LOOP / 2.0, Ease::Sine);
        world.spawn((Transform::IDENTITY, there.move_to(Vec3::ZERO, LOOP / 2.0, Ease::Linear).forever()))
    };
    check(true, 1e-6, spawn, position);
}

#[test]
fn particles() {
    let spawn = |world: &mut World| {
        let stream = Particles::stream(7.3).with_speed(0.2..0.5).with_lifetime(9.0..9.0);
        world.spawn((Transform::IDENTITY, stream.with_forces(Vec3::NEG_Y * 0.1, 0.2)))
    };
    let places: Probe =
        |world, _| world.resource::<Frame>().sprites.quads.iter().flat_map(|quad| quad.position).collect();
    check(false, 1e-6, spawn, places);
}

#[test]
fn glides_between_fixed_steps() {
    check(false, 1e-6, |world| world.spawn((Transform::IDENTITY, Interpolated::default())), position);
}

/// A shader has 32 bits for it, so the tolerance is that of the hour that it has reached: 1% of a frame.
#[test]
fn shader_time() {
    let spawn = |world: &mut World| {
        let text = "fn backdrop(at: Backdrop) -> vec3f { return vec3f(fract(globals.time)); }";
        world.insert_resource(Sky::Backdrop(Shader::new("clock.wgsl", text).unwrap().into()));
        world.spawn(())
    };
    check(true, 0.01 / 60.0, spawn, |world, _| vec![world.resource::<Frame>().globals["time"].x]);
}
