//! The court: twenty skinned characters, made in code so that the game downloads none.
//!
//! Each is about 1.5 m tall, stands on the origin, faces +Z, and has the clips in [`clip`].

mod cast;
mod figure;
mod hats;
mod heads;
mod moves;
mod props;

use becalm::prelude::*;
pub use cast::COURT;
pub use figure::Courtier;
pub use hats::crown;

/// The top of the seat that the seated clip sits on, from where they stand.
pub const SEAT: Vec3 = vec3(0.0, 0.3, -0.55);

/// The clips that every courtier has. All of them loop.
pub mod clip {
    /// Breathes, blinks and looks about.
    pub const IDLE: &str = "Idle";
    /// A greeting of their own, which starts and ends at ease.
    pub const EMOTE: &str = "Emote";
    /// Celebrates.
    pub const DANCE: &str = "Dance";
    /// Sits, and swings their feet.
    pub const SEATED: &str = "Seated";
    /// Spun away to nothing: fade to it to leave, and from it to arrive.
    pub const AWAY: &str = "Away";
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn twenty_different_courtiers_have_every_clip_and_one_draw_each() {
        let mut meshes = BTreeSet::new();
        for courtier in &COURT {
            let model = courtier.model().unwrap();
            let clips: Vec<_> = model.rig.clips().iter().map(|clip| clip.name()).collect();
            assert_eq!(clips, [clip::IDLE, clip::EMOTE, clip::DANCE, clip::SEATED, clip::AWAY]);
            assert_eq!(model.batches.len(), 1, "{}", courtier.name);
            meshes.insert(model.batches[0].mesh.digest);
        }
        assert_eq!((meshes.len(), COURT[0].name), (20, "the King"));
    }
}
