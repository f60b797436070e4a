//! The model viewer: a crowd of one model on a floor, under a sun, with an orbit camera.
//!
//! | launch parameter | meaning | default |
//! |---|---|---|
//! | `model` | the file to load | the mannequin |
//! | `count` | how many copies | 1 |
//! | `clip` | the name or index of a clip to loop | none: they stand still |
//! | `pose-rate` | the most poses a second | every frame |

mod layout;

use becalm_systems::asset::{Decoders, LoadState};
use becalm_systems::model::mannequin;

use self::layout::Layout;
use crate::prelude::*;

/// The most copies that the viewer stands.
pub const MAX_COUNT: u32 = 1_000_000;

/// The resource that says what to show. Launch parameters override its fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Crowd {
    /// The file to load, or `None` for the mannequin.
    pub model: Option<String>,
    /// How many copies.
    pub count: u32,
    /// The name or index of a clip, which each copy loops from a phase of its own.
    pub clip: Option<String>,
    /// The most poses a second.
    pub pose_rate: Option<f32>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { model: None, count: 1, clip: None, pose_rate: None }
    }
}

/// The model, and the crowd of it that stands now.
struct Stage {
    model: Handle<Model>,
    /// The model as it was when the crowd was stood, so that an edit of its file stands it again.
    stood: Option<(std::sync::Arc<Model>, Layout)>,
    copies: Vec<Entity>,
}

/// Shows the [`Crowd`]. The game fails if the model does not load or has no such clip.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Crowd>()
        .insert_resource(Decoders::all())
        .expect_resource::<Stage>()
        .add_startup_system(open_model)
        .add_system(stand_crowd)
        .add_system(
            fit_shadows
                .in_phase(Phase::Picture)
                .after(crate::input::orbit_camera)
                .before(becalm_systems::picture::track_instances),
        );
}

/// Runs the viewer alone.
pub fn main() -> Result<()> {
    App::new("Becalm viewer").add_plugin(plugin).run()
}

fn open_model(
    options: Res<Options>,
    mut crowd: ResMut<Crowd>,
    mut assets: ResMut<Assets>,
    mut pose_rate: ResMut<PoseRate>,
    mut commands: Commands,
) -> Result<()> {
    crowd.model = options.param("model")?.or(crowd.model.take());
    crowd.count = options.param("count")?.unwrap_or(crowd.count);
    crowd.clip = options.param("clip")?.or(crowd.clip.take());
    crowd.pose_rate = options.param("pose-rate")?.or(crowd.pose_rate);
    let model = match &crowd.model {
        Some(path) => assets.load(path),
        None => assets.add(mannequin()),
    };
    commands.insert_resource(Stage { model, stood: None, copies: Vec::new() });
    commands.spawn((Name::new("Sun"), Sun::new(vec3(0.55, -1.0, -0.6))));
    *pose_rate = PoseRate(crowd.pose_rate);
    Ok(())
}

fn stand_crowd(
    crowd: Res<Crowd>,
    canvas: Res<Canvas>,
    assets: Res<Assets>,
    mut stage: ResMut<Stage>,
    mut commands: Commands,
) -> Result<()> {
    let Stage { model: handle, stood, copies } = &mut *stage;
    let Some(model) = assets.get(handle) else {
        return match assets.state(handle) {
            LoadState::Failed(why) => Err(anyhow!("{why}")),
            _ => Ok(()),
        };
    };
    if stood.as_ref().is_some_and(|(stood, _)| std::sync::Arc::ptr_eq(stood, model)) {
        return Ok(());
    }
    ensure!(
        (1..=MAX_COUNT).contains(&crowd.count),
        "the count must be from 1 to {MAX_COUNT}, not {}",
        crowd.count
    );
    let clip = crowd.clip.as_deref().map(|clip| model.rig.find_clip(clip)).transpose()?;
    let layout = Layout::new(model, clip, crowd.count);

    copies.drain(..).for_each(|copy| commands.despawn(copy));
    for index in 0..crowd.count {
        let (place, renderer) = (layout.place(index), ModelRenderer::new(handle.clone()));
        copies.push(match clip {
            Some(clip) => {
                let phase = (f64::from(index) * GOLDEN_RATIO).fract() as f32;
                commands.spawn((place, renderer, Animator::playing(clip).with_phase(phase)))
            }
            None if model.rig.clips().is_empty() => commands.spawn((place, renderer)),
            None => commands.spawn((place, renderer, Animator::default())),
        });
    }
    if stood.replace((model.clone(), layout)).is_none() {
        let floor = Shape::plane(layout.floor_size()).colored(Color::hex(0x7d8c76));
        commands.run(|world| {
            let floor = world.resource_mut::<Assets>().add(Model::from(floor));
            world.spawn((Name::new("Floor"), ModelRenderer::new(floor).without_casting()));
        });
        let (orbit, camera, transform) =
            layout.orbit(Camera::default(), canvas.size).with_camera(Camera::default());
        commands.spawn((Name::new("Camera"), orbit, camera, transform));
    }
    Ok(())
}

/// Steps of this size round a circle never repeat, and keep neighbours far apart.
const GOLDEN_RATIO: f64 = std::f64::consts::GOLDEN_RATIO;

/// Spends the cascades on the depths at which there is something, wherever the camera goes.
fn fit_shadows(
    stage: Res<Stage>,
    mut cameras: Query<(&Transform, &mut Camera), Changed<OrbitCamera>>,
    mut quality: ResMut<Quality>,
) {
    let Some((_, layout)) = &stage.stood else { return };
    for (transform, camera) in &mut cameras {
        let [nearest, farthest] = layout.depths(transform);
        quality.shadow_distance = farthest.max(1.0);
        camera.near = (nearest * 0.9).max(0.05);
        camera.far = quality.shadow_distance * 2.0;
    }
}
