//! Particles, floating numbers and sounds for what happens. None of it affects the fight.

use std::f32::consts::TAU;

use becalm::prelude::*;

use crate::Screen;
use crate::creatures::Kind;

/// The event of something worth seeing.
#[derive(Clone, Copy)]
pub enum Moment {
    Built { at: Vec3 },
    Fired { at: Vec3 },
    Frost { at: Vec3, range: f32 },
    Blast { at: Vec3 },
    Slain { at: Vec3, kind: Kind },
    Breach { at: Vec3, harm: u32 },
}

struct Sounds {
    thud: Handle<Sound>,
    chime: Handle<Sound>,
}

pub fn plugin(app: &mut App) {
    let mut noise = Random::new(1);
    let hiss: Vec<f32> = (0..512).map(|_| noise.range(-1.0..1.0)).collect();
    let thud = Sound::from_fn(0.4, move |t| {
        (0.6 * (TAU * 70.0 * t).sin() + 0.4 * hiss[(t * 1200.0) as usize]) * (-14.0 * t).exp()
    });
    let chime = Sound::from_fn(0.35, |t| (TAU * 880.0 * t).sin() * (-16.0 * t).exp());
    let assets = app.world_mut().resource_mut::<Assets>();
    let sounds = Sounds { thud: assets.add(thud), chime: assets.add(chime) };
    app.insert_resource(sounds).add_system((show, sound));
}

fn show(mut moments: EventReader<Moment>, screen: Res<State<Screen>>, mut commands: Commands) {
    for &moment in moments.read() {
        let (at, particles) = particles(moment);
        commands.spawn((Transform::from_translation(at), particles.then_despawn()));
        let (text, color) = match moment {
            _ if *screen.get() == Screen::Title => continue,
            Moment::Slain { kind, .. } => (format!("+{}", kind.traits().bounty), 0xffd23f),
            Moment::Breach { harm, .. } => (format!("-{harm}"), 0xff4a3d),
            _ => continue,
        };
        let label = Label { height: 0.75, color: Color::hex(color), on_top: true, ..Label::above(0.6, text) };
        let float = Tween::new().move_to(at + Vec3::Y * 1.5, 0.9, Ease::Out).and().field_to(
            |label: &mut Label| &mut label.color.a,
            0.0,
            0.9,
            Ease::In,
        );
        commands.spawn((Transform::from_translation(at), label, float.then_despawn()));
    }
}

fn particles(moment: Moment) -> (Vec3, Particles) {
    let puff = |count, color: Color| Particles::burst(count).with_lifetime(0.3..0.6).with_color(color);
    let glow = |count, color| puff(count, Color::hex(color).brightened(2.0)).glowing();
    match moment {
        Moment::Built { at } => (at, puff(24, Color::hex(0xe8dcc0)).with_speed(2.5..4.0).with_size(0.5, 0.9)),
        Moment::Fired { at } => (at, glow(4, 0xffb24a).with_lifetime(0.1..0.2).with_size(0.45, 0.1)),
        Moment::Frost { at, range } => {
            let snow =
                glow(50, 0x7fd4ff).with_speed(range * 4.0..range * 4.5).with_forces(Vec3::NEG_Y * 9.0, 4.0);
            (at + Vec3::Y * 1.5, snow.with_size(0.3, 0.15))
        }
        Moment::Blast { at } => {
            let fire = glow(28, 0xff7a26).with_cone(Vec3::Y, 1.4).with_speed(3.0..8.0).with_size(0.9, 0.2);
            (at + Vec3::Y * 0.3, fire.with_forces(Vec3::ZERO, 4.0))
        }
        Moment::Slain { at, kind } => {
            let bits = puff(14, Color::hex(kind.traits().color)).with_speed(2.0..4.5).with_size(0.4, 0.15);
            (at + Vec3::Y * 0.5, bits.with_cone(Vec3::Y, 1.2).with_forces(Vec3::NEG_Y * 12.0, 0.0))
        }
        Moment::Breach { at, .. } => {
            (at + Vec3::Y, glow(30, 0xff3020).with_speed(2.0..5.0).with_size(0.5, 0.1))
        }
    }
}

fn sound(
    mut moments: EventReader<Moment>,
    screen: Res<State<Screen>>,
    sounds: Res<Sounds>,
    mut audio: ResMut<Audio>,
) {
    // A mortar can fell dozens at once.
    for moment in moments.read().take(4).filter(|_| *screen.get() != Screen::Title) {
        let (sound, volume, speed) = match moment {
            Moment::Built { .. } => (&sounds.chime, 0.25, 0.6),
            Moment::Fired { .. } => (&sounds.thud, 0.08, 2.5),
            Moment::Frost { .. } => (&sounds.chime, 0.03, 3.0),
            Moment::Blast { .. } => (&sounds.thud, 0.3, 0.9),
            Moment::Slain { .. } => (&sounds.chime, 0.08, 1.5),
            Moment::Breach { .. } => (&sounds.chime, 0.4, 0.2),
        };
        audio.play(sound).volume(volume).speed(speed);
    }
}
