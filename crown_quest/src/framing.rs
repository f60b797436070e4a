//! The camera, which fits the scene into the room that the HUD leaves.

use becalm::prelude::*;

/// What the camera should show, and where on the screen. Each screen sets it.
#[derive(Clone, Copy, Default)]
pub struct Framing {
    /// The middle of the scene.
    pub center: Vec3,
    /// Its width and height as the camera sees them, in metres.
    pub size: Vec2,
    /// Radians that the camera looks down.
    pub pitch: f32,
    /// The free part of the screen, once the HUD is laid out.
    pub room: Option<Rect>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Framing>().add_startup_system(spawn_camera).add_system(fit_camera);
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera::orthographic(1.0), Transform::IDENTITY));
}

fn fit_camera(
    framing: Res<Framing>,
    canvas: Res<Canvas>,
    mut quality: ResMut<Quality>,
    mut cameras: Query<(&mut Camera, &mut Transform)>,
) -> Result<()> {
    let (camera, place) = cameras.single_mut()?;
    let Some(room) = framing.room else {
        // Better the backdrop alone for a frame, than a scene that jumps into place.
        place.translation = Vec3::Y * 1000.0;
        return Ok(());
    };
    let metres_a_pixel = (framing.size / room.size().max(Vec2::ONE)).max_element();
    let aside = (canvas.size / 2.0 - room.center()) * metres_a_pixel;
    let distance = framing.size.max_element();
    place.rotation = Quat::from_rotation_x(-framing.pitch);
    place.translation = framing.center + place.rotation * vec3(aside.x, -aside.y, distance);
    *camera = Camera::orthographic(canvas.size.y * metres_a_pixel).with_range(distance * 0.2, distance * 1.6);
    quality.shadow_distance = camera.far;
    Ok(())
}
