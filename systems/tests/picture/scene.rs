//! A small scene for the other modules to edit.

use std::sync::Arc;

use becalm_ecs::prelude::*;
use becalm_systems::frame::{Frame, View};
use becalm_systems::picture::{self, Instances};
use becalm_systems::prelude::*;
use becalm_systems::shader::Shader;

/// Behind the camera, and downwind of the sun.
pub const NOWHERE: Vec3 = Vec3::new(300.0, 0.0, 300.0);
/// Far above the picture, where the sun throws a shadow on the origin.
pub const OVERHEAD: Vec3 = Vec3::new(0.0, 40.0, 0.0);

/// A camera ten metres from the origin, a sun straight above, and a cube that has yet to be placed.
pub struct Scene {
    pub world: World,
    pub camera: Entity,
    pub sun: Entity,
    pub cube: Handle<Model>,
    pub threads: Threads,
    schedule: Schedule,
}

impl Scene {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// The same, with a game's own systems.
    pub fn with(game: impl FnOnce(&mut Blueprint)) -> Self {
        let (mut world, schedule) =
            Blueprint::new().add_plugin(picture::plugin).add_plugin(game).build().unwrap();
        let camera = world.spawn((Name::new("Eye"), Camera::default(), Transform::from_xyz(0.0, 0.0, 10.0)));
        let sun = world.spawn((Name::new("Sun"), Sun::new(Vec3::NEG_Y)));
        let cube = world.resource_mut::<Assets>().add(Model::from(Shape::cube(1.0)));
        Self { world, camera, sun, cube, threads: Threads::single(), schedule }
    }

    /// Runs a frame of `seconds`, and says whether it must be drawn.
    pub fn step_by(&mut self, seconds: f64) -> bool {
        let before = self.frame().version;
        self.world.resource_mut::<Time>().advance(seconds);
        self.schedule.run(&mut self.world, &self.threads).unwrap();
        self.frame().version != before
    }

    pub fn step(&mut self) -> bool {
        self.step_by(1.0 / 60.0)
    }

    /// Runs a frame, and checks that the next one is still.
    #[track_caller]
    pub fn settle(&mut self) {
        self.step();
        assert!(!self.step(), "still awake: {:?}", self.causes());
    }

    pub fn frame(&self) -> &Frame {
        self.world.resource()
    }

    pub fn causes(&self) -> Vec<String> {
        self.world.resource::<Awake>().last().iter().map(ToString::to_string).collect()
    }

    pub fn add<T: becalm_systems::asset::Asset>(&mut self, asset: T) -> Handle<T> {
        self.world.resource_mut::<Assets>().add(asset)
    }

    pub fn place(&mut self, model: &Handle<Model>, at: Vec3) -> Entity {
        self.world.spawn((ModelRenderer::new(model.clone()), Transform::from_translation(at)))
    }

    pub fn cube(&mut self, at: Vec3) -> Entity {
        self.place(&self.cube.clone(), at)
    }

    /// A cube in a material of its own.
    pub fn cube_in(&mut self, material: Material, at: Vec3) -> (Entity, Handle<Material>) {
        let (cube, material) = (self.cube(at), self.add(material));
        self.edit::<ModelRenderer>(cube).material = Some(material.clone());
        (cube, material)
    }

    pub fn edit<T: Send + Sync + 'static>(&mut self, entity: Entity) -> &mut T {
        self.world.get_mut(entity).unwrap()
    }

    pub fn set<T: 'static>(&mut self) -> &mut T {
        self.world.resource_mut()
    }

    pub fn edit_material(&mut self, material: &Handle<Material>, edit: impl FnOnce(&mut Material)) {
        self.set::<Assets>().edit(material, edit).unwrap();
    }

    pub fn is_seen(&self, entity: Entity) -> bool {
        let instances = self.world.resource::<Instances>();
        instances.slot_of(entity).is_some_and(|slot| instances.is_seen(slot))
    }

    /// Where the camera's instances are, in drawing order.
    pub fn drawn(&self) -> Vec<Vec3> {
        positions(self.frame(), &self.frame().camera)
    }

    pub fn cascade_versions(&self) -> Vec<u64> {
        self.frame().cascades.iter().map(|cascade| cascade.version).collect()
    }
}

/// Where a view's instances are, in drawing order.
pub fn positions(frame: &Frame, view: &View) -> Vec<Vec3> {
    let position = |row: &u32| Affine3A::from(frame.table.rows()[*row as usize]).translation.into();
    view.list.instances.iter().map(position).collect()
}

/// A point in a view's clip space.
pub fn clip(view: &View, point: Vec3) -> Vec3 {
    (view.eye.clip_from_view * view.eye.view_from_world).project_point3(point)
}

/// A material whose colour is a WGSL expression over the globals `time` and `glow`.
pub fn shaded(name: &str, color: &str) -> Material {
    let text = format!(
        "struct Globals {{ time: f32, glow: f32 }}
         fn surface(given: Surface) -> Surface {{ var out = given; out.emissive = vec3f({color}); return out; }}"
    );
    let shader = Some(Arc::new(Shader::new("test.wgsl", &text).unwrap()));
    Material { name: name.into(), shader, ..Material::default() }
}

/// A model with the parts `Body` and `Hat`.
pub fn hatted() -> Model {
    let mut builder = ModelBuilder::new("Hatted");
    let body = builder.joint("Body", None, Vec3::ZERO);
    let hat = builder.joint("Hat", body, Vec3::Y);
    builder.add(body, Shape::cube(1.0)).add(hat, Shape::cube(0.5).at(Vec3::Y));
    builder.build().unwrap()
}
