//! Bevy's side of the benchmarks.

#[path = "../../scene.rs"]
mod scene;

use std::time::Duration;

use bevy::animation::{AnimatedBy, AnimationTargetId};
use bevy::app::TaskPoolThreadAssignmentPolicy;
use bevy::camera::RenderTarget;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{DynamicSkinnedMeshBounds, VisibilityClass};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::gltf::{GltfMaterialName, GltfMeshName, GltfSceneName};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::WgpuSettings;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use scene::{Crowd, hundred};

fn main() {
    match scene::from_args() {
        (threads, Some(work)) => crowd(threads, &work),
        (threads, None) => systems(threads),
    }
}

#[derive(Component)]
struct Counter<const TENS: u8, const UNITS: u8>(u32);

fn count<const TENS: u8, const UNITS: u8>(mut counters: Query<&mut Counter<TENS, UNITS>>) {
    for mut counter in &mut counters {
        counter.0 += 1;
    }
}

fn systems(threads: usize) {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    macro_rules! add {
        ($tens:literal, $units:literal) => {
            world.spawn(Counter::<$tens, $units>(0));
            schedule.add_systems(count::<$tens, $units>);
        };
    }
    hundred!(add);
    scene::measure(400, 20, || (0..20).for_each(|_| schedule.run(&mut world)));
}

fn app(threads: usize, work: &Crowd) -> App {
    // By default Bevy keeps half of a small machine for loading. Here every thread computes.
    let compute = TaskPoolThreadAssignmentPolicy {
        min_threads: threads,
        max_threads: threads,
        ..TaskPoolOptions::default().compute
    };
    let backends = if work.gpu { WgpuSettings::default().backends } else { None };
    let plugins = DefaultPlugins
        .set(TaskPoolPlugin { task_pool_options: TaskPoolOptions { compute, ..default() } })
        .set(AssetPlugin { file_path: work.model.parent().unwrap().display().to_string(), ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin {
            render_creation: WgpuSettings { backends, ..default() }.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
    // Spawning a scene copies its components by reflection.
    app.register_type::<(Name, ChildOf, Children, Transform, GlobalTransform, TransformTreeChanged)>()
        .register_type::<(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass, Aabb)>()
        .register_type::<(Mesh3d, MeshMaterial3d<StandardMaterial>, SkinnedMesh, DynamicSkinnedMeshBounds)>()
        .register_type::<(AnimationPlayer, AnimationTargetId, AnimatedBy)>()
        .register_type::<(GltfSceneName, GltfMeshName, GltfMaterialName, GltfExtras)>();
    app.finish();
    app.cleanup();
    app
}

/// The camera, sun and floor. Returns what the camera draws into.
fn stage(world: &mut World, work: &Crowd) -> Handle<Image> {
    let [width, height] = scene::SIZE;
    let target =
        world.add_asset(Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None));
    world.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection { far: work.reach(), ..default() }),
        Tonemapping::ReinhardLuminance,
        RenderTarget::from(target.clone()),
        Transform::from_translation(work.eye().into()).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    world.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { maximum_distance: work.reach(), ..default() }.build(),
        Transform::default().looking_to(Vec3::from(scene::SUN), Vec3::Y),
    ));
    let floor = Mesh3d(world.add_asset(Plane3d::default().mesh().size(work.side(), work.side())));
    let grey = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.5, 0.5, 0.5)));
    world.spawn((floor, grey));
    target
}

fn crowd(threads: usize, work: &Crowd) {
    let mut app = app(threads, work);
    let target = stage(app.world_mut(), work);
    let server = app.world().resource::<AssetServer>().clone();
    let model = server.load::<Gltf>(work.model.file_name().unwrap().display().to_string());
    while !server.is_loaded_with_dependencies(&model) {
        assert!(!server.load_state(&model).is_failed(), "the model did not load");
        app.update();
    }

    let world = app.world_mut();
    let gltf = world.resource::<Assets<Gltf>>().get(&model).unwrap();
    let (root, clip) = (gltf.scenes[0].clone(), gltf.named_animations[work.clip.as_str()].clone());
    let seconds = world.resource::<Assets<AnimationClip>>().get(&clip).unwrap().duration();
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = AnimationGraphHandle(world.add_asset(graph));
    for (place, _) in work.members() {
        let transform = Transform::from_translation(place.into()).with_scale(Vec3::splat(work.scale));
        world.spawn((WorldAssetRoot(root.clone()), transform));
    }
    let mut players = world.query_filtered::<Entity, With<AnimationPlayer>>();
    while players.iter(app.world()).count() < work.count {
        app.update();
    }
    let players: Vec<_> = players.iter(app.world()).collect();
    for (player, (_, phase)) in players.into_iter().zip(work.members()) {
        let mut player = app.world_mut().entity_mut(player);
        player
            .insert(graph.clone())
            .get_mut::<AnimationPlayer>()
            .unwrap()
            .play(node)
            .repeat()
            .seek_to(phase * seconds);
    }

    let frame = |app: &mut App| {
        app.update();
        if let Some(device) = app.world().get_resource::<RenderDevice>() {
            device.poll(PollType::wait_indefinitely()).unwrap();
        }
    };
    scene::measure(work.frames, 1, || frame(&mut app));
    if let Some(path) = work.picture.clone() {
        app.world_mut().spawn(Screenshot::image(target)).observe(save_to_disk(path));
        (0..10).for_each(|_| frame(&mut app));
    }
}
