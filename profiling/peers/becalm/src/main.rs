//! Becalm's side of the benchmarks, on its public API and default settings.

#[path = "../../scene.rs"]
mod scene;

use becalm::Harness;
use becalm::prelude::*;
use scene::{Crowd, hundred};

fn main() -> Result<()> {
    match scene::from_args() {
        (threads, Some(work)) => crowd(threads, &work),
        (threads, None) => systems(threads),
    }
}

struct Counter<const TENS: u8, const UNITS: u8>(u32);

fn count<const TENS: u8, const UNITS: u8>(mut counters: Query<&mut Counter<TENS, UNITS>>) {
    for counter in &mut counters {
        counter.0 += 1;
    }
}

fn systems(threads: usize) -> Result<()> {
    let mut blueprint = Blueprint::new();
    macro_rules! add {
        ($tens:literal, $units:literal) => {
            blueprint.add_system(count::<$tens, $units>).world_mut().spawn((Counter::<$tens, $units>(0),));
        };
    }
    hundred!(add);
    let ((mut world, mut schedule), threads) = (blueprint.build()?, Threads::new(threads));
    scene::measure(400, 20, || (0..20).for_each(|_| schedule.run(&mut world, &threads).unwrap()));
    Ok(())
}

fn crowd(threads: usize, work: &Crowd) -> Result<()> {
    let mut app = App::new("Crowd");
    app.set_options(Options { threads: Some(threads), size: Some(scene::SIZE), ..Options::default() })
        .insert_resource(Quality { shadow_distance: work.reach(), ..Quality::default() })
        .insert_resource(Sky::Flat(Color::hex(0x2b2c2f)));
    let world = app.world_mut();
    let assets = world.resource_mut::<Assets>();
    let model = assets.load_bytes("model.glb", std::fs::read(&work.model)?);
    let floor =
        assets.add(Model::from(Shape::plane(Vec2::splat(work.side())).colored(Color::srgb(0.5, 0.5, 0.5))));
    world.spawn((ModelRenderer::new(floor),));
    world.spawn((Sun::new(scene::SUN.into()),));
    world.spawn((
        Camera::default().with_range(0.1, work.reach()),
        Transform::from_translation(work.eye().into()).looking_at(Vec3::ZERO),
    ));
    for (place, phase) in work.members() {
        world.spawn((
            ModelRenderer::new(model.clone()),
            Transform::from_translation(place.into()).with_scale(Vec3::splat(work.scale)),
            Animator::playing(work.clip.as_str()).with_phase(phase),
        ));
    }

    let mut game = if work.gpu { Harness::new(&mut app)? } else { Harness::without_gpu(&mut app)? };
    game.steps(5)?;
    scene::measure(work.frames, 1, || _ = game.step().unwrap());
    let skinned = game.report().skinned;
    ensure!(
        skinned.drawn as usize == work.count,
        "not every character was posed in the last frame: {skinned:?}"
    );
    work.picture.iter().try_for_each(|path| game.save_screenshot(path))
}
