//! The level: a glTF file whose names and extras say where the road runs, what stands where, and who attacks.
//!
//! | in the file | means |
//! |---|---|
//! | the scene's extras | the [`Rules`] |
//! | the children of `Road` | its corners, in order |
//! | the children of `Pads` | where towers can stand |
//! | a node's extras | its [`Dressing`](scenery::Dressing) |

use std::f32::consts::FRAC_PI_2;

use becalm::prelude::*;
use serde::Deserialize;

use crate::waves::Wave;
use crate::{Screen, scenery};

#[derive(Default, Deserialize)]
pub struct Rules {
    pub gold: u32,
    pub lives: u32,
    pub waves: Vec<Wave>,
}

#[derive(Default)]
pub struct Field {
    pub rules: Rules,
    pub road: Vec<Vec3>,
    pub pads: Vec<Vec3>,
}

impl Field {
    pub fn road_length(&self) -> f32 {
        self.road.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
    }

    /// The place so far along the road and `lane` metres off its middle, with +Z ahead. Corners are rounded off.
    pub fn on_road(&self, distance: f32, lane: f32) -> Transform {
        let [behind, ahead] = [-0.9, 0.9].map(|offset| self.road_point(distance + offset));
        let turn = Quat::from_rotation_y((ahead.x - behind.x).atan2(ahead.z - behind.z));
        Transform::from_translation(behind.midpoint(ahead) + turn * Vec3::X * lane).with_rotation(turn)
    }

    fn road_point(&self, mut distance: f32) -> Vec3 {
        let mut point = self.road[0];
        for &corner in &self.road[1..] {
            let stretch = point.distance(corner);
            if distance < stretch {
                return point.lerp(corner, distance.max(0.0) / stretch);
            }
            (point, distance) = (corner, distance - stretch);
        }
        point
    }
}

pub fn plugin(app: &mut App) {
    // One cascade is enough for a field that is all about as far from the camera.
    app.insert_resource(Quality { cascades: 1, ..Quality::default() })
        .insert_resource(Post { bloom: 0.35, bloom_threshold: 1.2, ..Post::default() })
        .init_resource::<Field>()
        .add_startup_system(load)
        .add_system((survey, scenery::dress, frame).chain());
}

fn load(mut assets: ResMut<Assets>, mut commands: Commands) {
    commands.spawn((LevelRoot::new(assets.load("meadow.gltf")),));
    let orbit = OrbitCamera { pitch_limits: [0.6, 1.4], pans_on_ground: true, ..OrbitCamera::default() };
    commands.spawn(orbit.with_camera(Camera::perspective(0.6).with_range(6.0, 400.0)));
}

fn survey(
    mut opened: EventReader<LevelOpened>,
    (hierarchy, places, extras): (Hierarchy, Res<WorldTransforms>, Query<&Extras>),
    (screen, mut next): (Res<State<Screen>>, ResMut<NextState<Screen>>),
    mut field: ResMut<Field>,
) -> Result<()> {
    let Some(&LevelOpened { root }) = opened.read().last() else { return Ok(()) };
    let points_under = |name: &str, least: usize| {
        let nodes = hierarchy.find_under(root, name).into_iter().flat_map(|group| hierarchy.children(group));
        let points: Vec<_> = nodes.map(|node| places.position(node)).collect();
        ensure!(points.len() >= least, "the level needs a node `{name}` with {least} or more children");
        Ok(points)
    };
    let rules = extras.get(root)?.read().context("the level's scene needs the rules as its extras")?;
    *field = Field { rules, road: points_under("Road", 2)?, pads: points_under("Pads", 1)? };
    match screen.get() {
        Screen::Title => next.reenter(),
        _ => next.set(Screen::Title),
    }
    Ok(())
}

/// Fits the field to a canvas of a new size, on its side if that is tall, and keeps the shadows on it.
fn frame(
    canvas: Res<Canvas>,
    mut cameras: Query<&mut OrbitCamera>,
    mut quality: ResMut<Quality>,
    mut fitted: Local<Vec2>,
) -> Result<()> {
    if std::mem::replace(&mut *fitted, canvas.size) != canvas.size {
        let aspect = canvas.size.x / canvas.size.y;
        let (yaw, distance) = match aspect < 1.0 {
            true => (FRAC_PI_2, f32::max(62.0, 33.0 / aspect)),
            false => (0.0, f32::max(37.0, 64.0 / aspect)),
        };
        let camera = cameras.single_mut()?;
        let (target, distance_limits) = (Quat::from_rotation_y(yaw) * Vec3::Z, [18.0, distance * 1.3]);
        *camera = OrbitCamera { target, yaw, pitch: 0.9, distance, distance_limits, ..*camera };
    }
    let reach = cameras.single()?.distance + 16.0;
    if quality.shadow_distance != reach {
        quality.shadow_distance = reach;
    }
    Ok(())
}
