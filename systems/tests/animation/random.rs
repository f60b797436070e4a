//! Seeded random rigs, and random things to do to them.

use becalm_ecs::prelude::*;
use becalm_systems::asset::MorphDelta;
use becalm_systems::model::source::*;
use becalm_systems::prelude::*;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::game::Game;

pub const CLIPS: usize = 4;
const TARGETS: usize = 5;

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..high)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn point(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([0; 3].map(|_| self.between(-reach, reach)))
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_vec4(self.point(1.0).extend(self.between(-1.0, 1.0))).normalize()
    }

    /// Uneven, and now and then mirrored.
    pub fn scale(&mut self) -> Vec3 {
        (Vec3::ONE + self.point(0.3)) * vec3(if self.one_in(6) { -1.0 } else { 1.0 }, 1.0, 1.0)
    }

    /// A forest of `joints` joints, named by number, that one morphed skin follows, and three that it does not.
    pub fn source(&mut self, joints: usize) -> Source {
        let mut source = Source::default();
        for index in 0..joints + 3 {
            let parent = (index > 0 && !self.one_in(12)).then(|| index - 1 - self.below(index.min(4)));
            let scale = match self.below(16) {
                0 | 1 => self.scale(),
                2 => Vec3::splat(self.between(0.5, 2.0)),
                _ => Vec3::ONE,
            };
            let (translation, rotation) = (self.point(1.0), self.rotation());
            source.nodes.push(Node {
                parent,
                translation,
                rotation,
                scale,
                ..Node::named(index.to_string())
            });
        }
        let rests = source.rest_transforms();
        let inverse_binds = rests[..joints].iter().map(|rest| rest.inverse().into()).collect();
        source.skins.push(Skin { joints: (0..joints).collect(), inverse_binds });

        let mut primitive = Primitive { influences: vec![Vec::new()], ..Primitive::default() };
        for vertex in 0..3 * joints {
            let (joint, share) = (vertex / 3, if self.one_in(2) { 1.0 } else { self.between(0.1, 0.9) });
            primitive.positions.push(rests[joint].transform_point3(self.point(0.3)));
            let other = self.below(joints) as u16;
            primitive.influences[0].push([(joint as u16, share), (other, 1.0 - share), (0, 0.0), (0, 0.0)]);
            primitive.indices.push(vertex as u32);
        }
        let mut delta = |_| MorphDelta { position: self.point(0.2).into(), normal: [0.0; 3] };
        primitive.morphs = (0..TARGETS).map(|_| (0..3 * joints).map(&mut delta).collect()).collect();
        let morph_names = (0..TARGETS).map(|target| format!("target {target}")).collect();
        source.meshes.push(SourceMesh { name: "skin".into(), primitives: vec![primitive], morph_names });
        let morph_weights = (0..TARGETS).map(|_| self.between(0.0, 0.3)).collect();
        source.nodes.push(Node { mesh: Some(0), skin: Some(0), morph_weights, ..Node::named("skin") });

        source.roots = (0..source.nodes.len()).filter(|&node| source.nodes[node].parent.is_none()).collect();
        source.clips = (0..CLIPS).map(|index| self.clip(index, source.nodes.len() - 1)).collect();
        source
    }

    fn clip(&mut self, index: usize, skin: usize) -> SourceClip {
        let (shared, mut channels) = (self.times(), Vec::new());
        for node in (0..skin).filter(|node| node % 5 != 3) {
            for (property, odds) in
                [(Property::Rotation, 2), (Property::Translation, 4), (Property::Scale, 12)]
            {
                if self.one_in(odds) {
                    let times = if self.one_in(3) { self.times() } else { shared.clone() };
                    channels.push(self.channel(node, property, times));
                }
            }
        }
        channels.push(self.channel(skin, Property::MorphWeights, shared));
        let seconds = channels.iter().flat_map(|channel| &channel.times).copied().fold(0.0, f32::max);
        SourceClip { name: format!("clip {index}"), seconds, channels }
    }

    /// One key or a few, unevenly spaced, perhaps starting late.
    fn times(&mut self) -> Vec<f32> {
        let mut times = vec![if self.one_in(3) { self.between(0.0, 0.3) } else { 0.0 }];
        for _ in 0..self.below(6) {
            times.push(times[times.len() - 1] + self.between(0.1, 0.6).powi(2));
        }
        times
    }

    fn channel(&mut self, node: usize, property: Property, times: Vec<f32>) -> Channel {
        let interpolation = match self.below(6) {
            0 => Interpolation::Step,
            1 if times.len() > 1 => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let mut values = Vec::new();
        for _ in &times {
            let value = match property {
                Property::Rotation => self.rotation().to_array().to_vec(),
                Property::Translation => self.point(1.5).to_array().to_vec(),
                Property::Scale => self.scale().to_array().to_vec(),
                Property::MorphWeights => (0..TARGETS).map(|_| self.between(-0.5, 1.0)).collect(),
            };
            let tangent_length = if interpolation == Interpolation::Cubic { value.len() } else { 0 };
            values.extend((0..tangent_length).map(|_| self.between(-6.0, 6.0)));
            values.extend(value);
            values.extend((0..tangent_length).map(|_| self.between(-6.0, 6.0)));
        }
        Channel { node, property, interpolation, times, values }
    }

    /// Does one thing to the animator of a model made from [`source`](Self::source).
    pub fn direct(&mut self, animator: &mut Animator, joints: usize) {
        let (clip, amount) = (self.below(CLIPS), self.between(0.0, 1.0));
        match self.below(16) {
            0 | 1 => {
                _ = animator
                    .play(clip)
                    .set_repeat([Repeat::Once, Repeat::Loop, Repeat::PingPong][self.below(3)])
            }
            2..=4 => _ = animator.crossfade(clip, amount / 2.0),
            5 => _ = animator.blend(clip, amount * 1.5),
            6 => _ = animator.seek(amount * 2.0),
            7 => animator.speed = amount * 5.0 - 2.0,
            8 => {
                _ = animator
                    .layer("over")
                    .mask([self.below(joints).to_string()])
                    .crossfade(clip, amount / 4.0)
            }
            9 => _ = animator.layer("extra").additive().blend(clip, amount),
            10 => _ = animator.layer("over").fade_weight(amount, self.below(2) as f32 / 4.0),
            11 => animator.layer(["over", "extra"][self.below(2)]).fade_out(amount / 4.0),
            12 => animator.fade_out(self.below(2) as f32 / 4.0),
            13 => animator.enabled = !self.one_in(3),
            14 if self.one_in(3) => animator.pause(),
            _ => animator.resume(),
        }
    }

    /// Does one thing to such a character: mostly to its animator, else to its pieces, morphs or transform.
    pub fn meddle(&mut self, game: &mut Game, entity: Entity, joints: usize) {
        let (joint, space) = (self.below(joints), [Space::Parent, Space::Model, Space::World][self.below(3)]);
        match self.below(24) {
            0 => _ = game.get::<Pieces>(entity).piece(joint.to_string()).set_position(space, self.point(8.0)),
            1 => _ = game.get::<Pieces>(entity).piece(joint.to_string()).set_rotation(space, self.rotation()),
            2 => {
                _ = game
                    .get::<Pieces>(entity)
                    .piece(joint)
                    .set_scale(self.scale() * 2.0)
                    .set_turn(self.rotation())
            }
            3 => _ = game.get::<Pieces>(entity).piece(joint).hide(),
            4 | 5 => (*game.get(entity), *game.get(entity)) = (Pieces::default(), Morphs::default()),
            6 => _ = game.get::<Morphs>(entity).set(self.below(TARGETS), self.between(-4.0, 4.0)),
            7 => {
                let transform = game.get::<Transform>(entity);
                *transform = transform.with_rotation(self.rotation()).with_scale(self.scale());
            }
            8 => {
                let motion = RootMotion {
                    joint: joint.to_string().into(),
                    vertical: self.one_in(2),
                    turning: self.one_in(2),
                };
                game.animator(entity).root_motion = self.one_in(2).then_some(motion);
            }
            9 | 10 => _ = game.get::<Pieces>(entity).piece(joint).set_turn(self.rotation()),
            _ => self.direct(game.animator(entity), joints),
        }
    }
}
