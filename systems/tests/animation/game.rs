//! A small game to put characters in, and a model whose poses are easy to predict.

use std::f32::consts::FRAC_PI_2;

use becalm_ecs::prelude::*;
use becalm_systems::animation::{Characters, PoseCounts, pose_from_scratch};
use becalm_systems::frame::{Frame, Look, Row};
use becalm_systems::picture::{Instances, WorldTransforms};
use becalm_systems::prelude::*;

pub const TICK: f64 = 1.0 / 60.0;

/// Behind the camera.
pub const OUT_OF_SIGHT: Vec3 = Vec3::new(0.0, 0.0, 5000.0);

/// A `base` at the origin, an `arm` 1 m above it and a `hand` 1 m above that, each a cube of 0.5 m. A `tip`, with
/// no vertices, is 1 m higher still.
pub fn crane_builder() -> ModelBuilder {
    let mut crane = ModelBuilder::new("Crane");
    let base = crane.joint("base", None, Vec3::ZERO);
    let arm = crane.joint("arm", base, Vec3::Y);
    let hand = crane.joint("hand", arm, Vec3::Y * 2.0);
    let tip = crane.joint("tip", hand, Vec3::Y * 3.0);
    for joint in [base, arm, hand] {
        crane.add(joint, Shape::cube(0.5).at(crane.position(joint)));
    }
    let line = |end: Vec3, seconds: f32| [(0.0, Vec3::ZERO), (seconds, end)];
    let arc = |end: Quat| [(0.0, Quat::IDENTITY), (1.0, end)];
    crane.clip("Slide", 1.0).shift_keys(base, line(Vec3::X, 1.0));
    crane.clip("Lift", 2.0).shift_keys(base, line(Vec3::Y * 2.0, 2.0));
    crane.clip("Left", 1.0).shift_keys(base, [(0.0, Vec3::NEG_X)]);
    crane.clip("Right", 1.0).shift_keys(base, [(0.0, Vec3::X)]);
    crane.clip("Bend", 1.0).turn_keys(arm, arc(Quat::from_rotation_z(FRAC_PI_2)));
    crane.clip("Reach", 1.0).shift_keys(hand, line(Vec3::Z, 1.0)).shift_keys(tip, line(Vec3::Z, 1.0));
    crane
        .clip("Wheel", 1.0)
        .shift_keys(base, line(Vec3::X, 1.0))
        .turn_keys(base, arc(Quat::from_rotation_y(FRAC_PI_2)));
    crane.clip("Pause", 1.0).shift_keys(hand, [(0.0, Vec3::X), (0.5, Vec3::X), (1.0, Vec3::Z)]);
    crane.clip("Instant", 0.0).shift_keys(base, [(0.0, Vec3::Z)]);
    crane
}

pub struct Game {
    pub world: World,
    pub threads: Threads,
    pub crane: Handle<Model>,
    schedule: Schedule,
}

impl Game {
    /// A camera that sees 100 m around the origin.
    pub fn new() -> Self {
        let (mut world, schedule) =
            Blueprint::new().add_plugin(becalm_systems::picture::plugin).build().unwrap();
        world.spawn((Camera::default().with_range(1.0, 1000.0), Transform::from_xyz(0.0, 0.0, 300.0)));
        let crane = world.resource_mut::<Assets>().add(crane_builder().build().unwrap());
        Self { world, threads: Threads::single(), crane, schedule }
    }

    /// A crane at the origin, after the frame in which its animator starts.
    pub fn with_crane(animator: Animator) -> (Self, Entity) {
        let mut game = Self::new();
        let crane = game.spawn(Vec3::ZERO, animator);
        game.step(0.0);
        (game, crane)
    }

    pub fn spawn(&mut self, place: Vec3, animator: Animator) -> Entity {
        self.spawn_model(&self.crane.clone(), place, animator)
    }

    pub fn spawn_model(&mut self, model: &Handle<Model>, place: Vec3, animator: Animator) -> Entity {
        let renderer = ModelRenderer::new(model.clone());
        self.world.spawn((
            Transform::from_translation(place),
            renderer,
            animator,
            Pieces::default(),
            Morphs::default(),
        ))
    }

    pub fn add(&mut self, model: Model) -> Handle<Model> {
        self.world.resource_mut::<Assets>().add(model)
    }

    /// Runs a frame, and says whether it would be drawn.
    pub fn step(&mut self, seconds: f64) -> bool {
        let before = self.frame().version;
        self.world.resource_mut::<Time>().advance(seconds);
        self.schedule.run(&mut self.world, &self.threads).unwrap();
        self.frame().version != before
    }

    /// Runs frames at 60 Hz, and counts those that would be drawn.
    pub fn ticks(&mut self, count: usize) -> usize {
        (0..count).filter(|_| self.step(TICK)).count()
    }

    pub fn frame(&self) -> &Frame {
        self.world.resource()
    }

    pub fn counts(&self) -> (u32, u32, u32) {
        let PoseCounts { drawn, skipped, held } = self.world.resource::<Characters>().counts();
        (drawn, skipped, held)
    }

    pub fn deadline(&self) -> Option<f64> {
        self.world.resource::<Time>().wake().deadline_in
    }

    pub fn get<T: Send + Sync + 'static>(&mut self, entity: Entity) -> &mut T {
        self.world.get_mut(entity).unwrap()
    }

    pub fn animator(&mut self, entity: Entity) -> &mut Animator {
        self.get(entity)
    }

    pub fn clip_time(&self, entity: Entity) -> f32 {
        self.world.get::<Animator>(entity).unwrap().time(self.world.resource())
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.world.resource::<WorldTransforms>().position(entity)
    }

    /// A joint, relative to its entity.
    pub fn joint(&mut self, entity: Entity, name: &str) -> Affine3A {
        let name = name.to_owned();
        self.world.run(move |joints: Joints| joints.in_model(entity, &name)).unwrap().unwrap()
    }

    /// Asserts where a crane's piece is relative to its entity: in the table, and as gameplay reads it.
    #[track_caller]
    pub fn assert_piece(&mut self, crane: Entity, name: &str, expected: Vec3) {
        let piece = ["base", "arm", "hand"].iter().position(|piece| *piece == name).unwrap();
        let (rows, _) = self.drawn_pose(crane).expect("the crane is drawn");
        assert_near(Affine3A::from(rows[piece]).translation.into(), expected);
        assert_near(self.joint(crane, name).translation.into(), expected);
    }

    /// The rows and morph weights that the vertex shader would find for an entity, which must have a place of its own.
    pub fn drawn_pose(&self, entity: Entity) -> Option<(&[Row], &[f32])> {
        let instances = self.world.resource::<Instances>();
        let slot = instances.slot_of(entity).filter(|&slot| instances.is_seen(slot))?;
        let (rig, rows) = (&instances.model(slot).rig, self.frame().table.rows());
        let mut drawn = self.frame().camera.list.instances.iter().map(|&row| row as usize);
        let row = drawn.find(|&row| rows[row] == instances.world(slot).into())?;
        let look: Look = bytemuck::cast(rows[row + 1]);
        let weights = rig.rest_morph_weights().len();
        let weights =
            if weights == 0 { &[] } else { &bytemuck::cast_slice(&rows[look.morphs as usize..])[..weights] };
        Some((&rows[look.pose as usize..][..rig.rest_rows().len()], weights))
    }

    /// Asserts that a drawn entity's rows are exactly those of a pose made from scratch.
    #[track_caller]
    pub fn assert_fresh(&self, entity: Entity) {
        let Some((rows, weights)) = self.drawn_pose(entity) else { return };
        let instances = self.world.resource::<Instances>();
        let model = instances.model(instances.slot_of(entity).unwrap());
        let rest = || (model.rig.rest_rows().into(), model.rig.rest_morph_weights().into());
        let fresh = pose_from_scratch(&self.world, entity, model).unwrap_or_else(rest);
        let numbers = bytemuck::cast_slice::<Row, f32>;
        assert_eq!((numbers(rows), weights), (numbers(&fresh.0), &*fresh.1));
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} is not {expected}");
}
