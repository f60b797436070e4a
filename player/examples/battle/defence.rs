//! Towers: buying, improving and losing them, and what they shoot at.

use becalm::prelude::*;

use crate::enemies::Enemy;
use crate::field::Field;
use crate::shots::Shot;
use crate::spectacle::Moment;
use crate::turret::{Gun, Turret};
use crate::{Ledger, STEP, Screen, Transient};

/// How many bombs a tower withstands.
const STURDINESS: u32 = 3;
const TOP_LEVEL: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weapon {
    Cannon,
    Mortar,
    Frost,
}

/// A weapon at level 1.
pub struct Specs {
    pub cost: u32,
    pub color: u32,
    pub blurb: &'static str,
    gun: Gun,
    range: f32,
    reload: f32,
    damage: u32,
}

impl Weapon {
    pub const ALL: [Self; 3] = [Self::Cannon, Self::Mortar, Self::Frost];

    pub fn specs(self) -> Specs {
        let (cost, color, blurb, gun, range, reload, damage) = match self {
            Self::Cannon => (50, 0xe5533d, "Fast shots", Gun::Twin, 4.8, 0.4, 12),
            Self::Mortar => (90, 0xf2a030, "Wide blasts", Gun::Mortar, 6.0, 1.9, 22),
            Self::Frost => (60, 0x45b8f0, "Slows a crowd", Gun::Crystal, 3.7, 1.2, 3),
        };
        Specs { cost, color, blurb, gun, range, reload, damage }
    }
}

#[derive(Clone, Copy)]
pub struct Tower {
    pub pad: usize,
    pub weapon: Weapon,
    pub level: u32,
    pub health: u32,
    /// Seconds until it can fire.
    reloading: f32,
    /// Radians about Y to its last target.
    aim: f32,
}

impl Tower {
    pub fn new(pad: usize, weapon: Weapon) -> Self {
        Self { pad, weapon, level: 1, health: STURDINESS, reloading: Turret::ASSEMBLY as f32, aim: 0.0 }
    }

    pub fn range(&self) -> f32 {
        self.weapon.specs().range + 0.45 * (self.level - 1) as f32
    }

    pub fn upgrade_cost(&self) -> Option<u32> {
        (self.level < TOP_LEVEL).then(|| self.weapon.specs().cost * (self.level + 1) * 3 / 4)
    }

    pub fn refund(&self) -> u32 {
        self.weapon.specs().cost * self.level * 2 / 3
    }
}

/// The event of the player wanting something done on a pad. One that cannot be done or paid for is dropped.
#[derive(Clone, Copy)]
pub enum Order {
    Build(usize, Weapon),
    Upgrade(usize),
    Sell(usize),
}

pub struct Arsenal {
    /// In the order of [`Weapon::ALL`].
    turrets: Vec<Turret>,
    ball: Handle<Model>,
}

impl Arsenal {
    /// The components of a tower that is about to assemble.
    pub fn raise(&self, tower: Tower, field: &Field) -> impl Bundle + use<> {
        let turret = &self.turrets[tower.weapon as usize];
        let size = Vec3::splat(0.72 + 0.14 * tower.level as f32);
        let place = Transform::from_translation(field.pads[tower.pad] + Vec3::Y * 0.1).with_scale(size);
        let renderer = ModelRenderer::new(turret.model.clone());
        (tower, place, renderer, Pieces::default(), turret.assemble(0.0), Transient)
    }
}

pub fn plugin(app: &mut App) {
    app.expect_resource::<Arsenal>()
        .add_startup_system(make_models)
        .add_fixed_system(collapse.passive())
        .add_system((carry_out_orders.run_if(in_state(Screen::Playing)), show_aim, show_damage));
}

fn make_models(mut assets: ResMut<Assets>, mut commands: Commands) -> Result<()> {
    let turrets =
        Weapon::ALL.map(Weapon::specs).map(|it| Turret::new(it.gun, Color::hex(it.color), &mut assets));
    let hot = Material { emissive: Color::hex(0xffa53d).brightened(4.0), ..Material::default() };
    let ball = assets.add(Model::from(Shape::sphere(0.1).with_material(hot)));
    commands.insert_resource(Arsenal { turrets: turrets.into_iter().collect::<Result<_>>()?, ball });
    Ok(())
}

fn carry_out_orders(
    mut orders: EventReader<Order>,
    (field, arsenal, mut ledger): (Res<Field>, Res<Arsenal>, ResMut<Ledger>),
    mut towers: Query<(Entity, &mut Tower)>,
    mut moments: EventWriter<Moment>,
    mut commands: Commands,
) {
    for &order in orders.read() {
        let (Order::Build(pad, _) | Order::Upgrade(pad) | Order::Sell(pad)) = order;
        let standing = towers.iter_mut().find(|(_, tower)| tower.pad == pad && tower.health > 0);
        let mut pay = |cost: u32| ledger.gold.checked_sub(cost).map(|left| ledger.gold = left).is_some();
        match (order, standing) {
            (Order::Build(_, weapon), None) if pay(weapon.specs().cost) => {
                commands.spawn(arsenal.raise(Tower::new(pad, weapon), &field));
            }
            (Order::Upgrade(_), Some((entity, old))) if old.upgrade_cost().is_some_and(&mut pay) => {
                let tower = Tower { level: old.level + 1, ..Tower::new(pad, old.weapon) };
                commands.insert(entity, arsenal.raise(tower, &field));
            }
            (Order::Sell(_), Some((_, tower))) => {
                ledger.gold += tower.refund();
                tower.health = 0;
                continue;
            }
            _ => continue,
        }
        moments.send(Moment::Built { at: field.pads[pad] });
    }
}

/// Each loaded tower attacks whoever in its range is nearest the keep.
pub fn fire(
    arsenal: Res<Arsenal>,
    mut towers: Query<(&mut Tower, &Transform)>,
    mut enemies: Query<(Entity, &mut Enemy, &Transform)>,
    mut moments: EventWriter<Moment>,
    mut commands: Commands,
) {
    for (tower, place) in &mut towers {
        let (at, range, specs) = (place.translation, tower.range(), tower.weapon.specs());
        let is_near = |enemy: &Transform| enemy.translation.distance_squared(at) < range * range;
        tower.reloading -= STEP;
        if tower.reloading > 0.0 {
            continue;
        }
        let near = enemies.iter().filter(|(.., enemy)| is_near(enemy));
        let Some((target, _, goal)) = near.max_by(|a, b| a.1.travelled.total_cmp(&b.1.travelled)) else {
            continue;
        };
        let (goal, damage) = (goal.translation, specs.damage * tower.level);
        (tower.reloading, tower.aim) = (specs.reload, (goal.x - at.x).atan2(goal.z - at.z));
        if tower.weapon == Weapon::Frost {
            for (_, enemy, _) in enemies.iter_mut().filter(|(.., enemy)| is_near(enemy)) {
                enemy.hurt(damage);
                enemy.chill = 1.5;
            }
            moments.send(Moment::Frost { at, range });
        } else {
            let muzzle = place.transform_point(Quat::from_rotation_y(tower.aim) * vec3(0.0, 2.1, 0.9));
            let shot = Shot::new(tower.weapon == Weapon::Mortar, muzzle, (target, goal), damage);
            let ball = ModelRenderer::new(arsenal.ball.clone()).without_casting();
            commands.spawn((shot.place(), shot, ball, Interpolated::default(), Transient));
            moments.send(Moment::Fired { at: muzzle });
        }
    }
}

/// Blows up each tower that has no health left. Its rubble then sinks away.
fn collapse(
    (arsenal, mut random): (Res<Arsenal>, ResMut<Random>),
    towers: Query<(Entity, &Tower, &Transform)>,
    mut moments: EventWriter<Moment>,
    mut commands: Commands,
) {
    for (entity, tower, place) in towers.iter().filter(|(_, tower, _)| tower.health == 0) {
        let blast = arsenal.turrets[tower.weapon as usize].explode(Tween::new(), 0.0, &mut random);
        commands.insert(
            entity,
            (blast.wait(0.8).move_to(place.translation - Vec3::Y, 1.0, Ease::In).then_despawn(),),
        );
        commands.remove::<Tower>(entity);

        moments.send(Moment::Blast { at: place.translation });
    }
}

fn show_aim(time: Res<Time>, mut standing: Query<(&Tower, &mut Pieces), Without<Tween>>) {
    for (tower, pieces) in &mut standing {
        let head = pieces.piece(Turret::HEAD);
        let facing = head.rotation().map_or(Quat::IDENTITY, |(_, rotation)| rotation);
        let aim = Quat::from_rotation_y(tower.aim);
        if facing.angle_between(aim) > 0.01 {
            head.set_rotation(Space::Parent, facing.rotate_towards(aim, 12.0 * time.delta()));
        }
    }
}

/// Only a damaged tower has a bar: not a whole one, nor rubble.
fn show_damage(turrets: Query<(Entity, Option<&Tower>, Option<&Bar>), With<Pieces>>, mut commands: Commands) {
    for (entity, tower, bar) in &turrets {
        let value = tower.map(|tower| tower.health as f32 / STURDINESS as f32).filter(|&value| value < 1.0);
        match value {
            _ if value == bar.map(|bar| bar.value) => {}
            Some(value) => commands.insert(
                entity,
                (Bar { value, fill: Color::hex(0xffc933), size: vec2(1.4, 0.22), ..Bar::above(3.4) },),
            ),
            None => commands.remove::<Bar>(entity),
        }
    }
}
