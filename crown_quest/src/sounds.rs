//! The sounds, made from sine waves as the game starts.

use std::f32::consts::TAU;

use becalm::prelude::*;

use crate::round::Move;

/// The event that plays a sound.
#[derive(Clone, Copy)]
pub enum Cue {
    Cross,
    Clear,
    Crown,
    Blunder,
    Hint,
    Victory,
}

impl From<Move> for Cue {
    fn from(made: Move) -> Self {
        match made {
            Move::Crossed => Self::Cross,
            Move::Cleared => Self::Clear,
            Move::Crowned => Self::Crown,
            Move::Blundered => Self::Blunder,
        }
    }
}

/// For each cue, how long its notes ring, and each note's start and semitones above middle C.
const TUNES: [(f32, &[(f32, f32)]); 6] = [
    (0.07, &[(0.0, 14.0)]),
    (0.07, &[(0.0, 7.0)]),
    (0.5, &[(0.12, -12.0), (0.13, 19.0), (0.21, 28.0)]),
    (0.4, &[(0.12, -5.0), (0.12, -4.0), (0.3, -11.0), (0.3, -10.0)]),
    (0.35, &[(0.0, 16.0), (0.08, 21.0)]),
    (
        0.8,
        &[
            (0.0, 7.0),
            (0.13, 12.0),
            (0.26, 16.0),
            (0.39, 19.0),
            (0.65, 16.0),
            (0.78, 24.0),
            (0.78, 19.0),
            (0.78, 0.0),
        ],
    ),
];

struct Sounds([Handle<Sound>; 6]);

pub fn plugin(app: &mut App) {
    let assets = app.world_mut().resource_mut::<Assets>();
    let sounds = Sounds(TUNES.map(|(ring, notes)| assets.add(chime(ring, notes))));
    app.insert_resource(sounds).add_system(play_cues);
}

fn chime(ring: f32, notes: &[(f32, f32)]) -> Sound {
    let bell = |age: f32, semitones: f32| {
        let turn = TAU * 261.63 * (semitones / 12.0).exp2() * age;
        (turn.sin() + 0.25 * (2.0 * turn).sin()) * (age * 400.0).min(1.0) * (1.0 - age / ring).powi(3)
    };
    Sound::from_fn(notes[notes.len() - 1].0 + ring, |now| {
        let ringing = notes.iter().filter(|(start, _)| (0.0..ring).contains(&(now - start)));
        ringing.map(|&(start, semitones)| 0.2 * bell(now - start, semitones)).sum()
    })
}

fn play_cues(mut cues: EventReader<Cue>, sounds: Res<Sounds>, mut audio: ResMut<Audio>) {
    // A fast swipe makes many moves in one frame, and one sound is enough for them.
    if let Some(&cue) = cues.read().last() {
        audio.play(&sounds.0[cue as usize]);
    }
}
