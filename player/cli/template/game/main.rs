//! Walk about, and collect the gems.

use becalm::prelude::*;
use serde::Deserialize;

/// Metres a second.
const SPEED: f32 = 4.0;
/// How near a gem must be to be collected, in metres.
const REACH: f32 = 0.7;

/// The content of `assets/level.json`.
#[derive(Deserialize)]
struct Layout {
    gems: Vec<Vec2>,
}

// Any type can be a resource, of which there is one...
struct Level {
    layout: Handle<Json<Layout>>,
    gem: Handle<Model>,
    /// Where the gems were when they were last laid out.
    laid: Vec<Vec2>,
}

#[derive(Default)]
struct Score(usize);

// ...or a component, of which each entity may have one.
struct Hero {
    /// Where the player last tapped.
    goal: Option<Vec3>,
}

struct Gem;

fn main() -> Result<()> {
    App::new("{name}").add_plugin(game).run()
}

fn game(app: &mut App) {
    app.init_resource::<Score>()
        .expect_resource::<Level>()
        .add_startup_system(set_the_scene)
        .add_system(lay_gems)
        .add_system(walk)
        .add_system(collect)
        .add_system(show_score);
}

fn set_the_scene(mut commands: Commands, mut assets: ResMut<Assets>) {
    commands.spawn((Camera::default(), Transform::from_xyz(0.0, 9.0, 11.0).looking_at(Vec3::ZERO)));
    commands.spawn((Sun::new(vec3(0.5, -1.0, -0.4)),));

    let lawn = assets.add(Model::from(Shape::plane(Vec2::splat(14.0)).colored(Color::hex(0x6fae5c))));
    commands.spawn((ModelRenderer::new(lawn).without_casting(),));

    // For a model of your own, put it in `assets/` and call `assets.load("hero.glb")`.
    let hero = ModelRenderer::new(assets.add(mannequin()));
    commands.spawn((Hero { goal: None }, Transform::IDENTITY, hero, Animator::default()));

    let gem = assets.add(Model::from(Shape::sphere(0.35).colored(Color::hex(0xffc933))));
    commands.insert_resource(Level { layout: assets.load("level.json"), gem, laid: Vec::new() });
}

/// Starts the level when its file has loaded, and again whenever it is edited.
fn lay_gems(
    assets: Res<Assets>,
    mut level: ResMut<Level>,
    mut score: ResMut<Score>,
    gems: Query<Entity, With<Gem>>,
    mut commands: Commands,
) {
    let Some(layout) = assets.get(&level.layout).filter(|layout| layout.gems != level.laid) else { return };
    gems.iter().for_each(|gem| commands.despawn(gem));
    for place in &layout.gems {
        let transform = Transform::from_xyz(place.x, 0.5, place.y);
        commands.spawn((Gem, transform, ModelRenderer::new(level.gem.clone())));
    }
    level.laid = layout.gems.clone();
    score.0 = 0;
}

fn walk(
    input: Res<Input>,
    time: Res<Time>,
    view: Res<Viewpoint>,
    mut heroes: Query<(&mut Hero, &mut Transform, &mut Animator)>,
) {
    let keys =
        vec3(input.axis(Key::ArrowLeft, Key::ArrowRight), 0.0, input.axis(Key::ArrowUp, Key::ArrowDown));
    for (hero, transform, animator) in &mut heroes {
        if let Some(tap) = input.taps().last() {
            hero.goal = view.ray(tap.position).hit_ground(0.0);
        }
        hero.goal.take_if(|goal| keys != Vec3::ZERO || goal.distance(transform.translation) < 0.01);

        let way = hero.goal.map_or(keys, |goal| goal - transform.translation);
        if way == Vec3::ZERO {
            // With nothing moving, the game stops drawing by itself.
            animator.fade_out(0.2);
        } else {
            animator.crossfade("Run", 0.15);
            transform.translation += way.clamp_length_max(SPEED * time.delta());
            transform.rotation = Quat::from_rotation_y(way.x.atan2(way.z));
        }
    }
}

fn collect(
    heroes: Query<&Transform, With<Hero>>,
    gems: Query<(Entity, &Transform), With<Gem>>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    for (gem, place) in &gems {
        if heroes.iter().any(|hero| (hero.translation - place.translation).with_y(0.0).length() < REACH) {
            commands.despawn(gem);
            score.0 += 1;
        }
    }
}

fn show_score(mut hud: ResMut<Hud>, score: Res<Score>, mut level: ResMut<Level>) {
    hud.panel("Score").anchor(Anchor::Top).show(|ui| {
        ui.text(format_args!("{} of {} gems", score.0, level.laid.len()));
        if score.0 > 0 && score.0 == level.laid.len() && ui.button("Play again").clicked() {
            level.laid.clear();
        }
    });
}

#[test]
fn walking_to_a_gem_collects_it() -> Result<()> {
    let mut play = becalm::Harness::without_gpu(App::new("Test").add_plugin(game))?;
    play.key_down(Key::ArrowUp).run_until(5.0, |world| world.resource::<Score>().0 == 1)?;
    play.key_up(Key::ArrowUp).settle(5.0)?;
    assert!(play.hud().shows("1 of 5 gems"));
    Ok(())
}
