//! Finds the stretches of a level that move as one model: skeletons, and animated nodes with all below them.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::source::{Channel, Node, Property, Skin, Source, SourceClip};
use crate::scene::Transform;

/// Which rig each node is in, named by the rig's top node.
pub struct Rigs {
    root_of: Vec<Option<usize>>,
}

/// One rig, as a source of its own.
pub struct CutOut {
    pub root: usize,
    /// Its entity's place, which the source leaves out.
    pub transform: Transform,
    /// It lacks its meshes and materials.
    pub source: Source,
    /// The level's index of each of its meshes.
    pub meshes: Vec<usize>,
    /// The level's nodes in it that still need an entity, each with its index in `source`.
    pub attachments: Vec<(usize, usize)>,
}

impl Rigs {
    /// Adds a node above any skin whose joints have no common one.
    pub fn find(source: &mut Source) -> Self {
        for skin in 0..source.skins.len() {
            join_tops(source, skin);
        }
        let order = source.parents_first();
        let mut depths = vec![0_usize; source.nodes.len()];
        for &node in &order {
            depths[node] = source.nodes[node].parent.map_or(0, |parent| depths[parent] + 1);
        }
        let skeletons: Vec<usize> =
            source.skins.iter().map(|skin| common_ancestor(source, &depths, skin)).collect();

        let mut is_root = vec![false; source.nodes.len()];
        source.clips.iter().flat_map(|clip| &clip.channels).for_each(|channel| is_root[channel.node] = true);
        for node in source.nodes.iter().filter(|node| node.mesh.is_some()) {
            let Some(skeleton) = node.skin.map(|skin| skeletons[skin]) else { continue };
            // An armature holds its skeleton and its meshes side by side, and has the character's name.
            let armature =
                source.nodes[skeleton].parent.filter(|_| source.nodes[skeleton].parent == node.parent);
            is_root[armature.unwrap_or(skeleton)] = true;
        }
        let mut root_of = vec![None; source.nodes.len()];
        for node in order {
            let inherited = source.nodes[node].parent.and_then(|parent| root_of[parent]);
            root_of[node] = inherited.or(is_root[node].then_some(node));
        }
        Self { root_of }
    }

    pub fn is_outside(&self, node: usize) -> bool {
        self.root_of[node].is_none()
    }

    pub fn cut_out(&self, level: &Source) -> Vec<CutOut> {
        let channels = || level.clips.iter().flat_map(|clip| &clip.channels);
        let moved: BTreeSet<usize> = channels()
            .filter(|channel| channel.property != Property::MorphWeights)
            .map(|channel| channel.node)
            .collect();
        let joints: BTreeSet<usize> = level.skins.iter().flat_map(|skin| &skin.joints).copied().collect();
        let parents: BTreeSet<usize> = level.nodes.iter().filter_map(|node| node.parent).collect();

        let mut rigs = BTreeMap::new();
        let mut places = vec![0; level.nodes.len()];
        for index in level.parents_first() {
            let Some(root) = self.root_of[index] else { continue };
            let node = &level.nodes[index];
            let rig = rigs.entry(root).or_insert_with(|| CutOut::new(root, node, moved.contains(&root)));
            let mut copy = Node {
                parent: node.parent.map(|parent| places[parent]),
                mesh: None,
                skin: None,
                ..node.clone()
            };
            if index == root && moved.contains(&root) {
                copy.parent = Some(0);
            } else if index == root {
                copy = Node { morph_weights: copy.morph_weights, ..Node::named(copy.name) };
            }
            places[index] = rig.source.nodes.len();
            rig.source.nodes.push(copy);

            let fixtures = level.fixtures.get(&index);
            let is_empty = node.mesh.is_none() && !joints.contains(&index) && !parents.contains(&index);
            let needs_entity = if index == root {
                moved.contains(&root)
                    && fixtures.is_some_and(|has| has.camera.is_some() || has.light.is_some())
            } else {
                is_empty || fixtures.is_some()
            };
            if needs_entity {
                rig.attachments.push((index, places[index]));
            }
        }

        // A skinned mesh belongs to its joints' rig, wherever its node is.
        let mut drawn_at = BTreeMap::new();
        for (index, node) in level.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let skin = node.skin.map(|skin| &level.skins[skin]);
            let root = self.root_of[skin.map_or(index, |skin| skin.joints[0])];
            let Some(rig) = root.and_then(|root| rigs.get_mut(&root)) else { continue };
            let mut place = places[index];
            if root != self.root_of[index] {
                place = rig.source.nodes.len();
                rig.source.roots.push(place);
                rig.source
                    .nodes
                    .push(Node { morph_weights: node.morph_weights.clone(), ..Node::named(&node.name) });
            }
            rig.source.nodes[place].mesh = Some(rig.meshes.len());
            rig.meshes.push(mesh);
            if let Some(Skin { joints, inverse_binds }) = skin {
                rig.source.nodes[place].skin = Some(rig.source.skins.len());
                let joints = joints.iter().map(|&joint| places[joint]).collect();
                rig.source.skins.push(Skin { joints, inverse_binds: inverse_binds.clone() });
            }
            drawn_at.insert(index, (root, place));
        }

        for clip in &level.clips {
            let mut shares = BTreeMap::<usize, Vec<Channel>>::new();
            for channel in &clip.channels {
                let (root, node) = match drawn_at.get(&channel.node) {
                    Some(&drawn) if channel.property == Property::MorphWeights => drawn,
                    _ => (self.root_of[channel.node], places[channel.node]),
                };
                shares.entry(root.unwrap_or_default()).or_default().push(Channel { node, ..channel.clone() });
            }
            for (root, channels) in shares {
                let clip = SourceClip { name: clip.name.clone(), seconds: clip.seconds, channels };
                rigs.entry(root).and_modify(|rig| rig.source.clips.push(clip));
            }
        }
        rigs.values_mut().for_each(CutOut::name_joints_apart);
        rigs.into_values().collect()
    }
}

impl CutOut {
    fn new(root: usize, node: &Node, is_moved: bool) -> Self {
        let mut source = Source { name: node.name.clone(), roots: vec![0], ..Source::default() };
        let mut transform =
            Transform { translation: node.translation, rotation: node.rotation, scale: node.scale };
        if is_moved {
            // Its keys are in its parent's space, so a node above it undoes the entity's place.
            let rotation = node.rotation.inverse();
            source.nodes.push(Node {
                rotation,
                translation: rotation * -node.translation,
                ..Node::named("")
            });
            transform.scale = glam::Vec3::ONE;
        }
        Self { root, transform, source, meshes: Vec::new(), attachments: Vec::new() }
    }

    /// An attachment finds its joint by name, so that name must be there, and only once.
    fn name_joints_apart(&mut self) {
        let mut uses = BTreeMap::<String, usize>::new();
        self.source.nodes.iter().for_each(|node| *uses.entry(node.name.clone()).or_default() += 1);
        for &(node, joint) in &self.attachments {
            let name = &mut self.source.nodes[joint].name;
            if name.is_empty() || uses[name] > 1 {
                *name = format!("{name}#{node}");
            }
        }
    }
}

/// The nodes above the joints are each visited once.
fn join_tops(source: &mut Source, skin: usize) {
    let mut seen = BTreeSet::new();
    for &joint in &source.skins[skin].joints {
        let mut above = Some(joint);
        while let Some(node) = above.filter(|&node| seen.insert(node)) {
            above = source.nodes[node].parent;
        }
    }
    seen.retain(|&node| source.nodes[node].parent.is_none());
    if seen.len() > 1 {
        let armature = source.nodes.len();
        source.nodes.push(Node::named("Armature"));
        seen.iter().for_each(|&top| source.nodes[top].parent = Some(armature));
        for roots in source.scenes.iter_mut().map(|scene| &mut scene.roots).chain([&mut source.roots]) {
            if roots.extract_if(.., |root| seen.contains(root)).count() > 0 {
                roots.push(armature);
            }
        }
    }
}

/// The lowest node that is, or is above, every joint.
fn common_ancestor(source: &Source, depths: &[usize], skin: &Skin) -> usize {
    let mut front: BTreeSet<(usize, usize)> =
        skin.joints.iter().map(|&joint| (depths[joint], joint)).collect();
    loop {
        let (_, deepest) = front.pop_last().expect("a skin has a joint");
        match source.nodes[deepest].parent {
            Some(parent) if !front.is_empty() => front.insert((depths[parent], parent)),
            _ => return deepest,
        };
    }
}
