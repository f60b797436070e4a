//! Whole frames of the runtime that a window and a page drive, on one thread and up to the renderer.

use std::sync::Arc;

use becalm::host::{Host, HostEvent};
use becalm::pacer::{Next, TICK};
use becalm::prelude::*;
use becalm::runtime::Runtime;
use becalm::systems::asset::Files;
use becalm::systems::frame::Frame;
use divan::Bencher;

const REFRESH: f64 = 1.0 / 60.0;

fn main() {
    divan::main();
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, done: Box<dyn FnOnce(std::io::Result<Vec<u8>>) + Send>) {
        done(Err(std::io::ErrorKind::NotFound.into()));
    }
}

/// A game with a sun, and a camera that sees `count` places two metres apart, which `fill` gets in turn.
fn field(count: usize, mut fill: impl FnMut(&mut World, Transform)) -> App {
    let mut app = App::new("Bench");
    let (world, side) = (app.world_mut(), count.isqrt() + 1);
    let reach = side as f32;
    world.spawn((
        Camera::default(),
        Transform::from_xyz(0.0, 2.0 * reach, 3.0 * reach).looking_at(Vec3::ZERO),
    ));
    world.spawn((Sun::default(),));
    for index in 0..count {
        let at = vec3((index % side) as f32, 0.0, (index / side) as f32) * 2.0 - vec3(reach, 0.0, reach);
        fill(world, Transform::from_translation(at));
    }
    app
}

/// A [`field`] of copies of a model, each with a bundle more.
fn models<B: Bundle>(count: usize, model: Model, more: impl Fn(Transform) -> B) -> App {
    let (mut model, mut handle) = (Some(model), None);
    field(count, |world, place| {
        let handle = handle.get_or_insert_with(|| world.resource_mut::<Assets>().add(model.take().unwrap()));
        let entity = world.spawn((ModelRenderer::new(handle.clone()), place));
        world.insert(entity, more(place)).unwrap();
    })
}

fn ball() -> Model {
    Model::from(Shape::sphere(0.5))
}

/// Times warm frames `period` apart, and checks that they draw or rest as `is_moving` says.
fn frames(bencher: Bencher, app: App, period: f64, is_moving: bool) {
    let (options, threads) = (Options::default(), Threads::single());
    let host = Host { options, threads, files: Arc::new(NoFiles), waker: Arc::new(|| ()) };
    let (mut game, mut now) = (Runtime::new(app, host).unwrap(), 0.0);
    game.handle(HostEvent::Resized { size: [1280.0, 720.0], pixel_ratio: 1.0 });
    let mut frame = || {
        now += period;
        let next = game.step(now).unwrap();
        game.commands().for_each(drop);
        game.present(None).unwrap();
        (next, game.world().resource::<Frame>().version)
    };
    (0..if is_moving { 4 } else { 40 }).for_each(|_| _ = frame());
    let (_, before) = frame();
    bencher.bench_local(&mut frame);
    let ((_, last), (next, after)) = (frame(), frame());
    assert_eq!([after > before, after > last, next == Next::Frame], [is_moving; 3]);
}

#[divan::bench(args = [100, 100_000])]
fn idle_tick_with_props(bencher: Bencher, count: usize) {
    frames(bencher, models(count, ball(), |_| ()), TICK, false);
}

#[divan::bench(args = [100, 100_000])]
fn idle_tick_with_still_characters(bencher: Bencher, count: usize) {
    let mut still = Animator::playing("Idle");
    still.pause();
    frames(bencher, models(count, mannequin(), |_| (still.clone(),)), TICK, false);
}

#[divan::bench(args = [100, 100_000])]
fn idle_tick_with_interpolated_props(bencher: Bencher, count: usize) {
    frames(bencher, models(count, ball(), |_| (Interpolated::default(),)), TICK, false);
}

#[divan::bench(args = [100, 100_000])]
fn idle_tick_with_bars_and_spent_emitters(bencher: Bencher, count: usize) {
    frames(bencher, models(count, ball(), |_| (Bar::above(1.0), Particles::burst(0))), TICK, false);
}

/// So many are in flight from 100 streams, and each lives for a second.
#[divan::bench(args = [10_000, 100_000])]
fn particles(bencher: Bencher, count: usize) {
    let stream =
        Particles::stream(count as f32 / 100.0).with_lifetime(1.0..1.0).with_forces(Vec3::NEG_Y, 1.0);
    let mut app = field(100, |world, place| _ = world.spawn((stream.clone(), place)));
    // The first frames are long, which fills the streams.
    app.add_system(|mut time: ResMut<Time>| {
        let scale = if time.frame() < 2 { 60.0 } else { 1.0 };
        time.set_scale(scale);
    });
    frames(bencher, app, REFRESH, true);
}

/// Each moves a prop.
#[divan::bench(args = [1_000, 10_000])]
fn tweens(bencher: Bencher, count: usize) {
    let hop =
        |place: Transform| (Tween::new().move_to(place.translation + Vec3::Y, 1.0, Ease::Sine).forever(),);
    frames(bencher, models(count, ball(), hop), REFRESH, true);
}

/// All of them move.
#[divan::bench(args = [1_000, 10_000])]
fn billboards(bencher: Bencher, count: usize) {
    let mut texture = None;
    let mut app = field(count, |world, place| {
        let white = || world.resource_mut::<Assets>().add(Texture::from_rgba([1, 1], vec![255; 4]).unwrap());
        let billboard = Billboard::new(texture.get_or_insert_with(white).clone(), Vec2::ONE);
        world.spawn((billboard, place));
    });
    app.add_system(|time: Res<Time>, mut all: Query<&mut Transform, With<Billboard>>| {
        all.iter_mut().for_each(|place| place.translation.y = time.elapsed().fract() as f32);
    });
    frames(bencher, app, REFRESH, true);
}

/// All of them move.
#[divan::bench(args = [1_000, 10_000])]
fn gizmo_lines(bencher: Bencher, count: usize) {
    let mut feet = Vec::new();
    let mut app = field(count, |_, place| feet.push(place.translation));
    app.add_system(move |time: Res<Time>, mut gizmos: ResMut<Gizmos>| {
        let up = Vec3::Y * time.elapsed().fract() as f32;
        feet.iter().for_each(|&foot| gizmos.line(foot, foot + up, Color::WHITE));
    });
    frames(bencher, app, REFRESH, true);
}
