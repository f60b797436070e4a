//! Enemies on the road: how they arrive, march, suffer and fall.

use becalm::prelude::*;

use crate::creatures::Kind;
use crate::defence::Tower;
use crate::field::Field;
use crate::spectacle::Moment;
use crate::{Ledger, STEP, Transient};

/// Metres of road after which a bomb is live.
const FUSE: f32 = 24.0;
/// How near a tower a live bomb goes off, in metres.
const BLAST: f32 = 2.9;

pub struct Enemy {
    pub kind: Kind,
    /// Metres of road behind it.
    pub travelled: f32,
    /// Seconds for which it is still slowed.
    pub chill: f32,
    health: u32,
    full_health: u32,
    /// Metres off the middle of the road.
    lane: f32,
}

impl Enemy {
    pub fn hurt(&mut self, damage: u32) {
        self.health = self.health.saturating_sub(damage.saturating_sub(self.kind.traits().armour).max(1));
    }

    fn pace(&self) -> f32 {
        if self.chill > 0.0 { 0.55 } else { 1.0 }
    }
}

/// Each kind's model, in the order of [`Kind::ALL`].
pub struct Bestiary(Vec<Handle<Model>>);

system_param! {
    /// Puts enemies on the road.
    pub struct Recruiter<'w> {
        bestiary: Res<'w, Bestiary>,
        field: Res<'w, Field>,
        random: ResMut<'w, Random>,
    }
}

impl Recruiter<'_> {
    /// `toughness` multiplies its health.
    pub fn send(&mut self, commands: &mut Commands, kind: Kind, toughness: f32, travelled: f32) {
        let traits = kind.traits();
        let (health, lane) =
            (((traits.health as f32 * toughness) as u32).max(1), self.random.range(-0.65..0.65));
        commands.spawn((
            Enemy { kind, travelled, chill: 0.0, health, full_health: health, lane },
            self.field.on_road(travelled, lane),
            Interpolated::default(),
            ModelRenderer::new(self.bestiary.0[kind as usize].clone()),
            Animator::playing("Walk").with_phase(self.random.unit()),
            Bar { size: vec2(0.8, 0.18), back: Color::BLACK, ..Bar::above(traits.height + 0.2) },
            Transient,
        ));
    }
}

pub fn plugin(app: &mut App) {
    app.expect_resource::<Bestiary>().add_startup_system(make_models).add_system(show_condition);
}

fn make_models(mut assets: ResMut<Assets>, mut commands: Commands) -> Result<()> {
    let models = Kind::ALL.iter().map(|kind| Ok(assets.add(kind.model()?))).collect::<Result<_>>()?;
    commands.insert_resource(Bestiary(models));
    Ok(())
}

pub fn march(field: Res<Field>, mut enemies: Query<(&mut Enemy, &mut Transform)>) {
    for (enemy, place) in &mut enemies {
        enemy.travelled += enemy.kind.traits().speed * enemy.pace() * STEP;
        enemy.chill -= STEP;
        *place = field.on_road(enemy.travelled, enemy.lane);
    }
}

/// Sets off each live bomb that has come near a tower.
pub fn detonate(
    enemies: Query<(Entity, &Enemy, &Transform)>,
    mut towers: Query<(&mut Tower, &Transform)>,
    mut moments: EventWriter<Moment>,
    mut commands: Commands,
) {
    for (bomb, _, place) in enemies.iter().filter(|(_, it, _)| it.kind == Kind::Bomb && it.travelled > FUSE) {
        let at = place.translation;
        let near = towers.iter_mut().filter(|(_, tower)| tower.translation.distance(at) < BLAST);
        if let Some((tower, _)) = near.min_by_key(|(tower, _)| tower.pad) {
            tower.health = tower.health.saturating_sub(1);
            moments.send(Moment::Blast { at });
            commands.despawn(bomb);
        }
    }
}

/// Takes away those that have fallen or got through, and settles the account.
pub fn bury(
    (field, mut ledger): (Res<Field>, ResMut<Ledger>),
    enemies: Query<(Entity, &Enemy, &Transform)>,
    mut moments: EventWriter<Moment>,
    mut commands: Commands,
) {
    let length = field.road_length();
    for (entity, enemy, place) in &enemies {
        let (at, traits) = (place.translation, enemy.kind.traits());
        if enemy.health == 0 {
            ledger.gold += traits.bounty;
            ledger.score += traits.bounty * 10;
            moments.send(Moment::Slain { at, kind: enemy.kind });
        } else if enemy.travelled >= length {
            ledger.lives = ledger.lives.saturating_sub(traits.harm);
            moments.send(Moment::Breach { at, harm: traits.harm });
        } else {
            continue;
        }
        commands.despawn(entity);
    }
}

fn show_condition(mut enemies: Query<(&Enemy, &mut Bar, &mut ModelRenderer, &mut Animator)>) {
    for (enemy, bar, renderer, animator) in &mut enemies {
        bar.value = enemy.health as f32 / enemy.full_health as f32;
        bar.fill = Color::hex(0xff4a3d).lerp(Color::hex(0x6fe05a), bar.value);
        renderer.tint = if enemy.chill > 0.0 { Color::linear(0.45, 1.3, 2.2) } else { Color::WHITE };
        animator.speed = enemy.pace();
    }
}
