//! A tween, a timer, particles, a bar, a billboard, labels and gizmos. After three hops it all comes to rest.
//!
//! Tap to hop again.

use becalm::prelude::*;

const HOPS: u32 = 3;

struct Hopper {
    beat: Timer,
    hops_left: u32,
}

fn set_the_scene(mut assets: ResMut<Assets>, mut commands: Commands) -> Result<()> {
    commands.spawn(OrbitCamera::new(Vec3::Y * 2.0, 9.0).with_angles(0.0, 0.2).with_camera(Camera::default()));
    commands.spawn((Sun::default(),));
    let floor = Shape::cylinder(4.5, 0.2).at(Vec3::Y * -0.1).colored(Color::hex(0x39435a));
    commands.spawn((ModelRenderer::new(assets.add(Model::from(floor))).without_casting(),));

    let cube = Shape::rounded_cuboid(Vec3::ONE, 0.15).at(Vec3::Y * 0.5).colored(Color::hex(0xff7a6b));
    commands.spawn((
        Hopper { beat: Timer::repeating(1.2), hops_left: HOPS },
        Transform::IDENTITY,
        ModelRenderer::new(assets.add(Model::from(cube))),
        Bar::above(1.3),
        Label::above(1.65, "Hopper"),
        Particles::burst(0)
            .with_cone(Vec3::Y, 1.3)
            .with_speed(3.0..5.0)
            .with_color(Color::hex(0xffcc44))
            .glowing(),
    ));

    let ring = (0..64 * 64).flat_map(|texel| {
        let off_ring =
            (vec2((texel % 64) as f32, (texel / 64) as f32).distance(Vec2::splat(31.5)) - 24.0).abs();
        [120, 255, 200, ((6.0 - off_ring) * 255.0) as u8]
    });
    let ring = assets.add(Texture::from_rgba([64, 64], ring.collect())?);
    commands.spawn((Transform::from_xyz(2.5, 0.7, 0.0), Billboard::new(ring, Vec2::ONE)));

    let ascii = ['!'..='@', 'A'..='`', 'a'..='~'].map(String::from_iter).join("\n");
    commands.spawn((Label { height: 0.5, ..Label::above(3.9, ascii) },));
    Ok(())
}

fn hop(
    time: Res<Time>,
    input: Res<Input>,
    mut hoppers: Query<(Entity, &mut Hopper, &mut Bar, &Transform)>,
    mut commands: Commands,
) {
    for (entity, hopper, bar, place) in &mut hoppers {
        if !input.taps().is_empty() {
            hopper.hops_left = HOPS;
        }
        // A timer that is not ticked books no frame.
        if hopper.hops_left > 0 && hopper.beat.tick(&time) {
            hopper.hops_left -= 1;
            let hop = Tween::new()
                .move_to(Vec3::Y * 1.5, 0.35, Ease::Out)
                .move_to(Vec3::ZERO, 0.3, Ease::In)
                .at(0.0)
                .rotate_to(place.rotation * Quat::from_rotation_y(2.0), 0.65, Ease::InOut);
            commands.insert(entity, (hop,));
        }
        bar.value = hopper.hops_left as f32 / HOPS as f32;
    }
}

fn land(mut landings: EventReader<TweenFinished>, mut emitters: Query<&mut Particles>) -> Result<()> {
    for &TweenFinished(hopper) in landings.read() {
        emitters.get_mut(hopper)?.throw(120);
    }
    Ok(())
}

fn guides(mut gizmos: ResMut<Gizmos>) {
    gizmos.circle(Vec3::Y * 0.01, Vec3::Y, 1.2, Color::WHITE);
    gizmos.axes(Transform::from_xyz(-2.8, 0.01, 0.0), 1.0);
}

fn main() -> Result<()> {
    App::new("Effects").add_startup_system(set_the_scene).add_system((hop, land, guides)).run()
}
