//! The body and skeleton that every courtier shares.

use becalm::prelude::*;

use super::moves::{self, Move};
use super::{clip, heads};
use crate::clay::*;

/// The middle of the head.
const HEAD: Vec3 = vec3(0.0, 1.11, 0.0);

/// One member of the court.
pub struct Courtier {
    /// What a herald would call them: "the King".
    pub name: &'static str,
    pub(super) emote: Move,
    pub(super) dance: Move,
    pub(super) look: fn() -> Look,
}

/// How one courtier differs from the rest.
pub(super) struct Look {
    pub skin: Paint,
    pub coat: Paint,
    pub trim: Paint,
    pub hose: Paint,
    /// Whether the coat reaches the ankles.
    pub robed: bool,
    /// Multiplies the body's width.
    pub girth: f32,
    pub head: Shape,
    /// How much wider the eyes are set, as a share, then how far up and forward they move.
    pub eye_shift: Vec3,
    pub hat: Shape,
    pub worn: Shape,
    /// In the left hand, then the right.
    pub held: [Shape; 2],
}

impl Look {
    pub fn new(skin: Paint, coat: Paint, trim: Paint) -> Self {
        let (hat, worn, held) = Default::default();
        Self {
            skin,
            coat,
            trim,
            hose: INK,
            robed: false,
            girth: 1.0,
            head: heads::face(skin),
            eye_shift: Vec3::ZERO,
            hat,
            worn,
            held,
        }
    }

    pub fn robed(self) -> Self {
        Self { robed: true, ..self }
    }

    pub fn girth(self, girth: f32) -> Self {
        Self { girth, ..self }
    }

    pub fn hose(self, hose: Paint) -> Self {
        Self { hose, ..self }
    }

    pub fn hair(self, hair: Shape) -> Self {
        Self { head: self.head.and(hair), ..self }
    }

    pub fn beast(self, head: Shape, eye_shift: Vec3) -> Self {
        Self { head, eye_shift, hose: self.skin, ..self }
    }

    pub fn hat(self, hat: Shape) -> Self {
        Self { hat, ..self }
    }

    pub fn wearing(self, worn: Shape) -> Self {
        Self { worn: self.worn.and(worn), ..self }
    }

    pub fn holding(mut self, held: Shape) -> Self {
        self.held[1] = held;
        self
    }

    pub fn and_holding(mut self, held: Shape) -> Self {
        self.held[0] = held;
        self
    }

    fn torso(&self) -> Shape {
        let (hem, hem_width) = if self.robed { (0.14, 0.3) } else { (0.33, 0.245) };
        let chest = [[0.238, 0.45], [0.235, 0.53], [0.22, 0.62], [0.195, 0.71], [0.15, 0.8], [0.0, 0.86]];
        let profile = [&[[0.0, hem], [hem_width, hem]], &chest[..]].concat();
        let belt =
            ring(self.trim, 0.49, 0.225, 0.028).and(egg(GOLD, [0.0, 0.49, 0.245], [0.045, 0.04, 0.018]));
        all([spun(self.coat, &profile), ring(self.trim, hem + 0.01, hem_width - 0.01, 0.032), belt])
    }
}

/// The joints that [`moves`] turn. Pairs are left, then right.
pub(super) struct Skeleton {
    pub hips: JointId,
    pub chest: JointId,
    pub head: JointId,
    pub eyes: JointId,
    pub hat: JointId,
    /// Shoulder, elbow and hand.
    pub arms: [[JointId; 3]; 2],
    /// Hip, knee and foot.
    pub legs: [[JointId; 3]; 2],
}

impl Courtier {
    /// Builds their model, which takes a few milliseconds.
    pub fn model(&self) -> Result<Model> {
        let mut builder = ModelBuilder::new(self.name);
        let skeleton = mould(&mut builder, (self.look)());
        let clips = [
            (clip::IDLE, moves::IDLE),
            (clip::EMOTE, self.emote),
            (clip::DANCE, self.dance),
            (clip::SEATED, moves::SEATED),
            (clip::AWAY, moves::AWAY),
        ];
        for (name, action) in clips {
            action.record(&mut builder.clip(name, action.seconds), &skeleton);
        }
        builder.build()
    }
}

fn mould(builder: &mut ModelBuilder, look: Look) -> Skeleton {
    let hips = builder.joint("Hips", None, Vec3::Y * 0.42);
    let chest = builder.joint("Chest", hips, Vec3::Y * 0.6);
    let head = builder.joint("Head", chest, Vec3::Y * 0.86);
    let eyes = builder.joint("Eyes", head, HEAD + Vec3::Y * look.eye_shift.y);
    let hat = builder.joint("Hat", head, HEAD);

    let mut limb = |names: [&str; 3], mut parent, side: usize, points: [At; 3], paint, thickness: f32| {
        let points = points.map(|[x, y, z]| [x * [1.0, -1.0][side], y, z]);
        let joints = [0, 1, 2].map(|link| {
            parent =
                builder.joint(format!("{}.{}", names[link], ["L", "R"][side]), parent, points[link].into());
            parent
        });
        builder.skin(
            format!("Limb.{}.{side}", names[0]),
            &joints,
            rod(paint, points[0], thickness, points[2], thickness * 0.85),
        );
        joints
    };
    let out = 0.19 * look.girth;
    let arm = [[out, 0.74, 0.0], [out + 0.075, 0.62, 0.0], [out + 0.15, 0.5, 0.0]];
    let leg = [[0.1, 0.38, 0.0], [0.105, 0.22, 0.0], [0.11, 0.07, 0.0]];
    let arms = [0, 1].map(|side| limb(["Shoulder", "Elbow", "Hand"], chest, side, arm, look.coat, 0.066));
    let legs = [0, 1].map(|side| limb(["Hip", "Knee", "Foot"], hips, side, leg, look.hose, 0.072));

    let torso = look.torso().and(look.worn).scaled(vec3(look.girth, 1.0, look.girth));
    builder.skin("Torso", &[hips, chest, head], torso);
    builder.add(head, look.head.at(HEAD)).add(hat, look.hat.at(HEAD));
    builder.add(
        eyes,
        heads::eyes().scaled(vec3(1.0 + look.eye_shift.x, 1.0, 1.0)).at(HEAD + look.eye_shift.with_x(0.0)),
    );
    let shoe = if look.hose == look.skin { look.skin } else { 0x5a3b28 };
    for (([.., hand], [.., foot]), held) in arms.into_iter().zip(legs).zip(look.held) {
        let (wrist, ankle) = (builder.position(hand), builder.position(foot));
        builder.add(hand, ball(look.skin, [0.0; 3], 0.07).and(held.at(Vec3::Z * 0.03)).at(wrist));
        builder.add(foot, egg(shoe, [0.0, -0.015, 0.04], [0.08, 0.058, 0.12]).at(ankle));
    }
    Skeleton { hips, chest, head, eyes, hat, arms, legs }
}
