//! What the game shows.
//!
//! | `scene` | shows |
//! |---|---|
//! | `still`, the default | one mannequin that stands still |
//! | `deadlines` | the same, ticking only for deadlines |
//! | `crowd` | `count` mannequins that run |

use becalm::prelude::*;

pub struct Floor;

pub fn plugin(app: &mut App) {
    app.add_startup_system(set_the_scene);
}

fn set_the_scene(
    options: Res<Options>,
    mut assets: ResMut<Assets>,
    mut quality: ResMut<Quality>,
    mut rest: ResMut<Rest>,
    mut commands: Commands,
) -> Result<()> {
    // A software GPU pays for every texel.
    *quality = Quality { cascades: 1, cascade_size: 256, shadow_distance: 12.0, ..Quality::default() };
    commands.spawn((Camera::default(), Transform::from_xyz(0.0, 2.5, 4.5).looking_at(Vec3::Y * 0.5)));
    commands.spawn((Sun::new(vec3(0.6, -1.0, -0.3)),));
    let floor = assets.add(Model::from(Shape::plane(Vec2::splat(12.0))));
    commands.spawn((Floor, ModelRenderer::new(floor).with_tint(Color::hex(0x40a040)).without_casting()));

    let figure = ModelRenderer::new(assets.add(mannequin()));
    let scene = options.params.get("scene").map_or("still", String::as_str);
    if scene == "crowd" {
        for index in 0..options.param("count")?.unwrap_or(3_u16) {
            let place =
                Transform::from_xyz(f32::from(index % 3) * 1.2 - 1.2, 0.0, f32::from(index / 3) * -0.5);
            commands.spawn((
                place,
                figure.clone(),
                Animator::playing("Run").with_time(f32::from(index) * 0.13),
            ));
        }
    } else {
        commands.spawn((figure, Animator::default()));
    }
    if scene == "deadlines" {
        *rest = Rest::Deadlines;
    }
    Ok(())
}
