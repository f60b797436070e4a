//! A script switches off the `Animator` of a root, when it lives on a child. Becalm says so, once.

use becalm::prelude::*;
use becalm::systems::model::mannequin;

struct King(Entity);

fn crown_king(mut assets: ResMut<Assets>, mut commands: Commands) {
    let king = commands.spawn((Name::new("King"), Transform::IDENTITY));
    let body = ModelRenderer::new(assets.add(mannequin()));
    commands.spawn_child(king, (Name::new("King_Mesh"), body, Animator::playing("Dance")));
    commands.spawn((Camera::default(), Transform::from_xyz(0.0, 1.0, 4.0)));
    commands.insert_resource(King(king));
}

/// Like most scripts, it does not look at the outcome.
fn freeze_king(king: Res<King>, mut commands: Commands) {
    commands.set_field(king.0, "Animator", "enabled", false);
}

/// Runs 100 frames, which print one warning.
pub fn main() -> Result<()> {
    App::new("Missed call")
        .set_options(Options { no_gpu: true, frames: Some(100), ..Options::default() })
        .expect_resource::<King>()
        .add_startup_system(crown_king)
        .add_system(freeze_king)
        .run()
}
