//! The logo, which drops in, waves, and comes to rest with the backdrop.

use becalm::prelude::*;

use super::{LANDS_AT, STILL_AT, WAVES_UNTIL};
use crate::Screen;
use crate::clay::*;
use crate::court::crown;
use crate::look::Liveliness;

const WORDS: [&str; 2] = ["CROWN", "QUEST"];
/// Metres in a unit of a letter's grid, which is 4 wide and 6 tall.
const UNIT: f32 = 0.085;

/// The strokes of a letter, each a run of x and y digits.
fn strokes(letter: char) -> &'static str {
    match letter {
        'C' => "4536160501103041",
        'R' => "00063645443303 2340",
        'O' => "100105163645413010",
        'W' => "0610234056",
        'N' => "00064046",
        'Q' => "100105163645413010 3250",
        'U' => "060110304146",
        'E' => "46060040 0333",
        'S' => "453616050413334241301001",
        _ => "0646 2620",
    }
}

fn letter_shape(letter: char, paint: Paint) -> Shape {
    let point = |&[x, y]: &[u8; 2]| [(f32::from(x - b'0') - 2.0) * UNIT, f32::from(y - b'0') * UNIT, 0.0];
    let pen = |paint, radius| {
        all(strokes(letter).split(' ').map(|stroke| {
            curl(paint, &Vec::from_iter(stroke.as_bytes().as_chunks().0.iter().map(point)), radius, radius)
        }))
    };
    pen(paint, 0.075).and(pen(0x22144a, 0.105).scaled(vec3(1.0, 1.0, 0.3)).at(vec3(0.0, -0.025, -0.05)))
}

/// One letter, or the crown on top.
pub struct Letter {
    home: Transform,
    /// From 0 for the first to 1 for the last.
    rank: f32,
}

/// Seconds since the title appeared, and the backdrop's own clock.
#[derive(Default)]
pub struct Clocks {
    began: f64,
    drift: f32,
}

pub fn spawn(
    mut commands: Commands,
    mut assets: ResMut<Assets>,
    time: Res<Time>,
    mut clocks: ResMut<Clocks>,
) {
    clocks.began = time.elapsed();
    let letters = WORDS.into_iter().zip([(GOLD, 2.95), (SNOW, 2.15)]).flat_map(|(word, (paint, height))| {
        word.chars().zip(0..).map(move |(letter, place): (char, u8)| {
            (letter_shape(letter, paint), Transform::from_xyz((f32::from(place) - 2.0) * 0.6, height, 0.0))
        })
    });
    let askew = Transform::from_xyz(-1.28, 3.5, 0.0)
        .with_rotation(Quat::from_rotation_z(0.35))
        .with_scale(Vec3::splat(0.48));
    for ((shape, home), rank) in letters.chain([(crown(), askew)]).zip(0..) {
        let renderer = ModelRenderer::new(assets.add(Model::from(shape)))
            .without_casting()
            .with_tint(Color::WHITE.brightened(1.5));
        let renderer = ModelRenderer { receive_shadows: false, ..renderer };
        commands.spawn((
            Letter { home, rank: rank as f32 / 10.0 },
            home,
            renderer,
            DespawnOnExit(Screen::Title),
        ));
    }
}

/// Runs for ever. Once its energy is 0 it writes the same values every time, which draws nothing.
pub fn animate(
    time: Res<Time>,
    motion: Liveliness,
    mut clocks: ResMut<Clocks>,
    mut globals: ResMut<Globals>,
    mut letters: Query<(&Letter, &mut Transform)>,
) {
    let age = if motion.is_lively() { (time.elapsed() - clocks.began) as f32 } else { STILL_AT };
    let energy = 1.0 - Ease::InOut.apply((age - WAVES_UNTIL) / (STILL_AT - WAVES_UNTIL));
    clocks.drift += time.delta() * energy;
    globals.set("drift", clocks.drift);
    let swell = energy * Ease::InOut.apply((age - LANDS_AT) * 2.0);
    for (letter, place) in &mut letters {
        let fallen = Ease::OutBounce.apply(age / LANDS_AT * 1.6 - letter.rank * 0.6);
        let (rise, lean) = (age.min(STILL_AT) * 4.0 - letter.home.translation.x * 1.8).sin_cos();
        *place = letter.home;
        place.translation.y += (1.0 - fallen) * 4.5 + rise * 0.06 * swell;
        place.rotate_z(lean * -0.07 * swell);
    }
}
