//! Five turrets of 15 pieces assemble, explode and bounce. Then they lie still, and nothing more is drawn.
//!
//! Each is one boned mesh, so all 75 pieces share their draws. Tap, or press Space, to see it again.

#[cfg(test)]
mod tests;
#[path = "../battle/turret.rs"]
mod turret;

use becalm::prelude::*;
use turret::{Gun, Turret};

/// The turret that they are all copies of.
struct Design(Turret);

fn main() -> Result<()> {
    App::new("Towers").add_plugin(towers).run()
}

fn towers(app: &mut App) {
    app.insert_resource(Quality { cascades: 2, shadow_distance: 40.0, ..Quality::default() })
        .expect_resource::<Design>()
        .add_startup_system(set_the_scene)
        .add_system(perform);
}

fn set_the_scene(mut assets: ResMut<Assets>, mut commands: Commands) -> Result<()> {
    commands
        .spawn(OrbitCamera::new(Vec3::Y * 1.5, 14.0).with_angles(0.25, 0.5).with_camera(Camera::default()));
    commands.spawn((Sun::new(vec3(0.6, -1.0, -0.5)),));
    let ground = Shape::cylinder(11.0, 0.4).at(Vec3::Y * -0.2).colored(Color::hex(0x6f9f52));
    commands.spawn((ModelRenderer::new(assets.add(Model::from(ground))).without_casting(),));

    let turret = Turret::new(Gun::Twin, Color::hex(0xe5533d), &mut assets)?;
    for x in [-6.0, -3.0, 0.0, 3.0, 6.0] {
        let renderer = ModelRenderer::new(turret.model.clone());
        commands.spawn((Transform::from_xyz(x, 0.0, 0.0), renderer, Pieces::default()));
    }
    commands.insert_resource(Design(turret));
    Ok(())
}

/// Starts the show once the model has loaded, and again when the player asks.
fn perform(
    (input, assets, design): (Res<Input>, Res<Assets>, Res<Design>),
    turrets: Query<Entity, With<Pieces>>,
    mut random: ResMut<Random>,
    mut has_begun: Local<bool>,
    mut commands: Commands,
) {
    let Design(design) = &*design;
    let is_wanted = !*has_begun || input.pressed(Key::Space) || !input.taps().is_empty();
    if !is_wanted || assets.get(&design.model).is_none() {
        return;
    }
    *has_begun = true;
    for (rank, turret) in turrets.iter().enumerate() {
        let delay = rank as f64 * 0.25;
        let show = design.explode(design.assemble(delay), delay + Turret::ASSEMBLY + 1.0, &mut random);
        commands.insert(turret, (show,));
    }
}
