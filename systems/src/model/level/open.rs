//! Spawning a level's entities.

use std::sync::Arc;

use becalm_ecs::prelude::*;
use glam::Vec3;

use super::{Level, LevelEntity};
use crate::animation::{Animator, AttachedTo};
use crate::asset::{Assets, Handle};
use crate::model::Light;
use crate::model::source::SourceScene;
use crate::scene::{ModelRenderer, Transform};

/// Opens a level as this entity's children, as soon as it has loaded, and again when its file changes.
///
/// ```
/// # use becalm_ecs::prelude::*;
/// # use becalm_systems::prelude::*;
/// fn start(mut assets: ResMut<Assets>, mut commands: Commands) {
///     commands.spawn((LevelRoot::new(assets.load("castle.glb")),));
/// }
///
/// fn open_gate(mut opened: EventReader<LevelOpened>, hierarchy: Hierarchy, mut commands: Commands) {
///     for gate in opened.read().filter_map(|level| hierarchy.find_under(level.root, "Gate")) {
///         commands.set_active(gate, false);
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LevelRoot {
    level: Handle<Level>,
    part: Part,
    at_origin: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Part {
    DefaultScene,
    Scene(String),
    Subtree(String),
}

impl LevelRoot {
    /// The file's default scene.
    pub fn new(level: Handle<Level>) -> Self {
        Self { level, part: Part::DefaultScene, at_origin: false }
    }

    /// The scene with this name.
    pub fn scene(level: Handle<Level>, name: &str) -> Self {
        Self { part: Part::Scene(name.to_owned()), ..Self::new(level) }
    }

    /// The first node with this name, and all below it. It keeps its place relative to its parent.
    pub fn subtree(level: Handle<Level>, name: &str) -> Self {
        Self { part: Part::Subtree(name.to_owned()), ..Self::new(level) }
    }

    /// The same, with its top nodes moved to this entity's origin: for a file that is a shelf of props.
    pub fn at_origin(self) -> Self {
        Self { at_origin: true, ..self }
    }
}

/// The event that says that a level's entities are in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelOpened {
    /// The entity with the [`LevelRoot`].
    pub root: Entity,
}

/// What a root has open.
struct Opened {
    request: LevelRoot,
    level: Arc<Level>,
    tops: Vec<Entity>,
}

/// Adds the system that opens levels.
pub fn plugin(app: &mut impl Setup) {
    app.add_system(open_levels.run_if(may_need_opening).lazy().in_phase(Phase::Picture));
}

fn may_need_opening(
    touched: Touched<LevelRoot>,
    roots: Query<&LevelRoot>,
    assets: Res<Assets>,
    mut seen: Local<u64>,
) -> bool {
    let since = std::mem::replace(&mut *seen, assets.version());
    !touched.is_empty()
        || (!roots.is_empty() && assets.changed_since(since).any(|id| assets.by_id::<Level>(id).is_some()))
}

/// The picture system that gives each [`LevelRoot`] its entities. An unknown name warns, and lists the right ones.
pub fn open_levels(world: &mut World) -> Result<()> {
    let assets = world.resource::<Assets>();
    let due: Vec<_> = (world.iter::<(Entity, &LevelRoot, Option<&Opened>)>())
        .filter_map(|(root, request, opened)| {
            let level = assets.get(&request.level)?;
            let is_open =
                opened.is_some_and(|opened| opened.request == *request && Arc::ptr_eq(&opened.level, level));
            (!is_open).then(|| (root, request.clone(), level.clone()))
        })
        .collect();
    for (root, request, level) in due {
        // One root may lie within another's old entities.
        if !world.has::<LevelRoot>(root) {
            continue;
        }
        for top in world.remove::<Opened>(root).into_iter().flat_map(|opened| opened.tops) {
            // The game may have despawned it already.
            let _ = world.despawn(top);
        }
        let tops = match level.choose(&request.part) {
            Ok(scene) => level.spawn(world, root, &scene, request.at_origin)?,
            Err(error) => {
                tracing::warn!("{error}");
                Vec::new()
            }
        };
        world.insert(root, (Opened { request, level, tops },))?;
    }
    Ok(())
}

impl Level {
    fn choose(&self, part: &Part) -> Result<SourceScene> {
        let unknown = |kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>| {
            let some = known.take(40).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
            let more = if known.next().is_some() { ", and more" } else { "" };
            anyhow!("the level `{}` has no {kind} `{name}`; it has {some}{more}", self.name)
        };
        match part {
            Part::DefaultScene => Ok(self.shown.clone()),
            Part::Scene(name) => (self.scenes.iter().find(|scene| scene.name == *name).cloned())
                .ok_or_else(|| unknown("scene", name, &mut self.scenes())),
            Part::Subtree(name) => {
                let is_it = |entity: &LevelEntity| entity.name == *name && entity.joint.is_none();
                let top = self.entities.iter().position(|entity| entity.as_ref().is_some_and(is_it));
                let top = top.ok_or_else(|| unknown("subtree", name, &mut self.names()))?;
                Ok(SourceScene { roots: vec![top], ..SourceScene::default() })
            }
        }
    }

    /// Returns the entities directly under `root`.
    fn spawn(
        &self,
        world: &mut World,
        root: Entity,
        scene: &SourceScene,
        at_origin: bool,
    ) -> Result<Vec<Entity>> {
        let mut tops = Vec::new();
        let mut waiting: Vec<(usize, Entity)> = scene.roots.iter().rev().map(|&node| (node, root)).collect();
        while let Some((node, parent)) = waiting.pop() {
            let Some(template) = &self.entities[node] else { continue };
            let mut transform = template.transform;
            if at_origin && parent == root {
                transform.translation = Vec3::ZERO;
            }
            let entity = template.spawn(world, parent, transform)?;
            tops.extend((parent == root).then_some(entity));
            waiting.extend(self.children[node].iter().rev().map(|&child| (child, entity)));
        }
        if let Some(extras) = &scene.extras {
            world.insert(root, (extras.clone(),))?;
        }
        world.send(LevelOpened { root });
        Ok(tops)
    }
}

impl LevelEntity {
    fn spawn(&self, world: &mut World, parent: Entity, transform: Transform) -> Result<Entity> {
        fn give<T: Send + Sync + 'static>(
            world: &mut World,
            entity: Entity,
            component: Option<T>,
        ) -> Result<()> {
            Ok(component.map_or(Ok(()), |component| world.insert(entity, (component,)))?)
        }
        let entity = world.spawn((transform,));
        world.set_parent(entity, parent)?;
        give(world, entity, (!self.name.is_empty()).then(|| Name::new(&self.name)))?;
        give(world, entity, self.model.clone().map(ModelRenderer::new))?;
        give(world, entity, self.is_animated.then(Animator::default))?;
        give(world, entity, self.joint.as_ref().map(AttachedTo::joint))?;
        give(world, entity, self.fixtures.camera)?;
        give(world, entity, self.fixtures.extras.clone())?;
        match self.fixtures.light {
            Some(Light::Sun(light)) => world.insert(entity, (light,))?,
            Some(Light::Point(light)) => world.insert(entity, (light,))?,
            Some(Light::Spot(light)) => world.insert(entity, (light,))?,
            None => {}
        }
        Ok(entity)
    }
}
