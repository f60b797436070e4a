//! Whack a mole.

use becalm::prelude::*;
use serde::{Deserialize, Serialize};

fn main() -> Result<()> {
    App::new("Moles").add_plugin(game).run()
}

fn game(app: &mut App) {
    app.add_plugin(garden);
    app.add_plugin(popping);
    app.add_plugin(whacking);
    app.add_plugin(rounds);
}

struct Mole {
    /// Where it hides, under the lawn.
    burrow: Vec3,
}

fn garden(app: &mut App) {
    app.add_startup_system(plant);
}

fn plant(mut assets: ResMut<Assets>, mut commands: Commands) {
    commands.spawn((Camera::default(), Transform::from_xyz(0.0, 7.0, 7.0).looking_at(Vec3::ZERO)));
    commands.spawn((Sun::default(),));

    let lawn = Shape::plane(Vec2::splat(40.0)).colored(Color::hex(0x6fae5c));
    commands.spawn((ModelRenderer::new(assets.add(Model::from(lawn))).without_casting(),));

    let rim = Shape::torus(0.6, 0.14).colored(Color::hex(0x7a5335));
    let hole = assets.add(Model::from(rim.and(Shape::cylinder(0.6, 0.02).colored(Color::BLACK))));
    let body = Shape::capsule(0.42, 0.9).colored(Color::hex(0x8a7468));
    let nose = Shape::sphere(0.11).at(vec3(0.0, 0.52, 0.42)).colored(Color::hex(0xff8fa3));
    let eyes = Shape::sphere(0.05).at(vec3(0.15, 0.68, 0.31)).paired().colored(Color::BLACK);
    let mole = assets.add(Model::from(body.and(nose).and(eyes)));

    for x in [-2.0, 0.0, 2.0] {
        for z in [-2.0, 0.0, 2.0] {
            let burrow = vec3(x, -1.0, z);
            commands.spawn((Transform::from_xyz(x, 0.0, z), ModelRenderer::new(hole.clone())));
            commands.spawn((
                Mole { burrow },
                Transform::from_translation(burrow),
                ModelRenderer::new(mole.clone()),
            ));
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Screen {
    Playing,
    TimeUp,
}

struct Beat(Timer);

fn popping(app: &mut App) {
    app.add_state(Screen::Playing)
        .insert_resource(Beat(Timer::repeating(0.6)))
        .add_system(pop.run_if(in_state(Screen::Playing)));
}

fn pop(
    time: Res<Time>,
    mut beat: ResMut<Beat>,
    mut random: ResMut<Random>,
    hiding: Query<(Entity, &Mole), Without<Tween>>,
    mut commands: Commands,
) {
    if beat.0.tick(&time)
        && let Some(&(entity, mole)) = random.pick(&Vec::from_iter(&hiding))
    {
        let peek = Tween::new().move_to(mole.burrow + Vec3::Y * 1.2, 0.25, Ease::OutBack).wait(0.7).move_to(
            mole.burrow,
            0.2,
            Ease::In,
        );
        commands.insert(entity, (peek,));
    }
}

#[derive(Default)]
struct Score(u32);

struct Whacked(Vec3);

struct Bonk(Handle<Sound>);

fn whacking(app: &mut App) {
    let bonk = Sound::from_fn(0.2, |t| (t * 2000.0).sin() * (-25.0 * t).exp());
    let bonk = app.world_mut().resource_mut::<Assets>().add(bonk);
    app.insert_resource(Bonk(bonk))
        .init_resource::<Score>()
        .add_system(whack.run_if(in_state(Screen::Playing)))
        .add_system(celebrate);
}

fn whack(
    input: Res<Input>,
    picker: Picker,
    mut moles: Query<(&Mole, &mut Transform)>,
    mut score: ResMut<Score>,
    mut whacked: EventWriter<Whacked>,
    mut commands: Commands,
) {
    for hit in input.taps().iter().filter_map(|tap| picker.pick_at(tap.position)) {
        if let Some((mole, place)) = moles.find_mut(hit.entity)
            && place.translation != mole.burrow
        {
            commands.remove::<Tween>(hit.entity);
            place.translation = mole.burrow;
            score.0 += 1;
            whacked.send(Whacked(hit.point));
        }
    }
}

fn celebrate(
    mut whacked: EventReader<Whacked>,
    bonk: Res<Bonk>,
    mut audio: ResMut<Audio>,
    mut commands: Commands,
) {
    for &Whacked(point) in whacked.read() {
        let stars = Particles::burst(30).with_size(0.3, 0.1).with_color(Color::hex(0xffd23f));
        commands.spawn((Transform::from_translation(point), stars.then_despawn()));
        audio.play(&bonk.0);
    }
}

const ROUND_SECONDS: f64 = 30.0;

struct Round(Timer);

#[derive(Default, Serialize, Deserialize)]
struct Best(u32);

impl Save for Best {
    const NAME: &str = "best";
}

fn rounds(app: &mut App) {
    app.add_plugin(autosave::<Best>)
        .insert_resource(Round(Timer::once(ROUND_SECONDS)))
        .on_enter(Screen::Playing, begin)
        .add_system(count_down.run_if(in_state(Screen::Playing)))
        .add_system(show_result.run_if(in_state(Screen::TimeUp)));
}

fn begin(time: Res<Time>, mut round: ResMut<Round>, mut score: ResMut<Score>) {
    round.0.restart(&time);
    score.0 = 0;
}

fn count_down(
    time: Res<Time>,
    score: Res<Score>,
    mut round: ResMut<Round>,
    mut best: ResMut<Best>,
    mut hud: ResMut<Hud>,
    mut next: ResMut<NextState<Screen>>,
) {
    if round.0.tick(&time) {
        best.0 = best.0.max(score.0);
        next.set(Screen::TimeUp);
    }
    hud.panel("Score").anchor(Anchor::Top).show(|ui| {
        ui.text(format_args!("Score {}, {} s left", score.0, round.0.remaining(&time).ceil()));
    });
}

fn show_result(
    score: Res<Score>,
    best: Res<Best>,
    mut hud: ResMut<Hud>,
    mut next: ResMut<NextState<Screen>>,
) {
    hud.panel("Result").modal().show(|ui| {
        ui.heading(format_args!("Score {}, best {}", score.0, best.0));
        if ui.button("Play again").primary().clicked() {
            next.set(Screen::Playing);
        }
    });
}

#[test]
fn a_whack_scores_and_the_game_rests_after_the_round() -> Result<()> {
    let mut play = becalm::Harness::without_gpu(App::new("Test").add_plugin(game))?;
    let head = |world: &World| {
        let mut moles = world.iter::<(&Mole, &Transform)>().map(|(_, place)| place.translation);
        world.resource::<Viewpoint>().world_to_screen(moles.find(|at| at.y > 0.0)? + Vec3::Y * 0.5)
    };
    play.run_until(2.0, |world| head(world).is_some())?;
    let target = head(play.world()).context("no mole is up")?;
    play.tap(target).run_for(ROUND_SECONDS + 2.0)?;
    assert!(play.hud().shows("Score 1, best 1"));
    assert_eq!(play.run_for(10.0)?.drawn, 0);

    play.click("Play again")?.steps(3)?;
    assert!(play.hud().shows("Score 0, 30 s left"));
    Ok(())
}

#[test]
fn the_tutorial_is_this_very_code() {
    let page = include_str!("../../docs/tutorial.md");
    let blocks: Vec<_> = page.split("```").filter_map(|block| block.strip_prefix("rust\n")).collect();
    let (code, _) = include_str!("tutorial.rs").split_once("\n#[test]\nfn the_tutorial_is").unwrap();
    assert_eq!(blocks.join("\n"), code, "edit docs/tutorial.md and this file together");
}
