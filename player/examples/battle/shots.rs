//! Cannon balls and shells in flight. They follow their target, so they never miss one that lives.

use becalm::prelude::*;

use crate::STEP;
use crate::enemies::Enemy;
use crate::spectacle::Moment;

/// How far a shell's burst reaches, in metres.
const BURST: f32 = 1.7;

pub struct Shot {
    /// Whether it is lobbed, and bursts.
    is_shell: bool,
    from: Vec3,
    target: Entity,
    /// Where the target was last seen.
    goal: Vec3,
    damage: u32,
    /// From 0 at the muzzle to 1 at the goal.
    flown: f32,
}

impl Shot {
    pub fn new(is_shell: bool, from: Vec3, (target, goal): (Entity, Vec3), damage: u32) -> Self {
        Self { is_shell, from, target, goal, damage, flown: 0.0 }
    }

    pub fn place(&self) -> Transform {
        let (arc, size) = if self.is_shell { (12.0, 2.0) } else { (0.0, 1.0) };
        let line = self.from.lerp(self.goal + Vec3::Y * 0.4, self.flown);
        Transform::from_translation(line + Vec3::Y * arc * self.flown * (1.0 - self.flown))
            .with_scale(Vec3::splat(size))
    }
}

pub fn fly(
    mut shots: Query<(Entity, &mut Shot, &mut Transform), Without<Enemy>>,
    mut enemies: Query<(&mut Enemy, &Transform), With<Enemy>>,
    mut moments: EventWriter<Moment>,
    mut commands: Commands,
) {
    for (entity, shot, place) in &mut shots {
        shot.goal = enemies.find(shot.target).map_or(shot.goal, |(_, target)| target.translation);
        shot.flown += STEP / if shot.is_shell { 0.85 } else { 0.18 };
        *place = shot.place();
        if shot.flown < 1.0 {
            continue;
        }
        if shot.is_shell {
            let caught =
                enemies.iter_mut().filter(|(_, enemy)| enemy.translation.distance(shot.goal) < BURST);
            caught.for_each(|(enemy, _)| enemy.hurt(shot.damage));
            moments.send(Moment::Blast { at: shot.goal });
        } else if let Some((enemy, _)) = enemies.find_mut(shot.target) {
            enemy.hurt(shot.damage);
        }
        commands.despawn(entity);
    }
}
