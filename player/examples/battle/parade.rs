//! The endless battle behind the title.

use becalm::prelude::*;

use crate::creatures::Kind;
use crate::defence::{Arsenal, Tower, Weapon};
use crate::enemies::{Enemy, Recruiter};
use crate::field::Field;

const CROWD: usize = 80;
const TOUGHNESS: f32 = 5.0;
/// Seconds between the mending of lost towers.
const MENDING: f32 = 6.0;

/// Mostly the small ones.
fn kind(rank: usize) -> Kind {
    use Kind::*;
    [Slime, Beetle, Slime, Golem, Beetle, Slime, Bomb][rank % 7]
}

pub fn begin(field: Res<Field>, mut recruiter: Recruiter, mut commands: Commands) {
    for rank in 0..CROWD {
        recruiter.send(
            &mut commands,
            kind(rank),
            TOUGHNESS,
            field.road_length() * rank as f32 / CROWD as f32,
        );
    }
}

/// Replaces each enemy at once, and each tower after a while.
pub fn keep_it_going(
    (time, field, arsenal): (Res<Time>, Res<Field>, Res<Arsenal>),
    (enemies, towers): (Query<&Enemy>, Query<&Tower>),
    (mut sent, mut mending_in): (Local<usize>, Local<f32>),
    mut recruiter: Recruiter,
    mut commands: Commands,
) {
    for _ in enemies.len()..CROWD {
        *sent += 1;
        recruiter.send(&mut commands, kind(*sent), TOUGHNESS, 0.0);
    }
    *mending_in -= time.delta();
    if *mending_in <= 0.0 || towers.is_empty() {
        *mending_in = MENDING;
        for pad in (1..field.pads.len()).step_by(2).filter(|&pad| towers.iter().all(|tower| tower.pad != pad))
        {
            commands.spawn(arsenal.raise(Tower::new(pad, Weapon::ALL[pad % 3]), &field));
        }
    }
}
