//! Who attacks when, and how the game ends.

use std::collections::BTreeMap;

use becalm::prelude::*;
use serde::Deserialize;

use crate::creatures::Kind;
use crate::defence::Tower;
use crate::enemies::{Enemy, Recruiter};
use crate::field::Field;
use crate::{Ledger, STEP, Screen};

/// Seconds of peace after a wave is beaten.
const RESPITE: f32 = 8.0;
/// The score for each life left at the end.
const LIFE_BONUS: u32 = 200;

#[derive(Deserialize)]
pub struct Wave {
    enemies: BTreeMap<Kind, u32>,
    /// Over which they set out.
    seconds: f32,
    /// Multiplies their health.
    toughness: f32,
}

#[derive(Debug, Default)]
pub struct Campaign {
    /// How many waves have set out.
    pub wave: usize,
    /// Seconds until the next sets out by itself. The first waits for the player.
    pub countdown: Option<f32>,
    /// Who is still to set out, and how many seconds into the wave, last first.
    queue: Vec<(f32, Kind)>,
    clock: f32,
}

impl Campaign {
    /// The gold for calling the next wave now, if that is allowed: more while the last is still on the road.
    pub fn reward_for_calling(&self, field: &Field) -> Option<u32> {
        let haste = if self.wave == 0 { 0.0 } else { self.countdown.unwrap_or(2.5 * RESPITE) };
        (self.queue.is_empty() && self.wave < field.rules.waves.len()).then_some(haste.ceil() as u32)
    }

    pub fn call(&mut self, field: &Field, ledger: &mut Ledger) {
        let Some(reward) = self.reward_for_calling(field) else { return };
        ledger.gold += reward;
        ledger.score += reward * 20;
        let Wave { enemies, seconds, .. } = &field.rules.waves[self.wave];
        let mut queue = Vec::new();
        for (&kind, &count) in enemies {
            queue.extend((0..count).map(|rank| (seconds * rank as f32 / count as f32, kind)));
        }
        queue.sort_by(|a, b| b.0.total_cmp(&a.0));
        *self = Self { wave: self.wave + 1, countdown: None, queue, clock: 0.0 };
    }
}

pub fn send_waves(
    (field, mut campaign, mut ledger): (Res<Field>, ResMut<Campaign>, ResMut<Ledger>),
    enemies: Query<&Enemy>,
    mut recruiter: Recruiter,
    mut commands: Commands,
) {
    if campaign.wave > 0 && campaign.queue.is_empty() && enemies.is_empty() {
        let left = (campaign.countdown.unwrap_or(RESPITE) - STEP).max(0.0);
        campaign.countdown = Some(left);
        if left == 0.0 {
            campaign.call(&field, &mut ledger);
        }
    }
    campaign.clock += STEP;
    let now = campaign.clock;
    while let Some((_, kind)) = campaign.queue.pop_if(|(due, _)| *due <= now) {
        recruiter.send(&mut commands, kind, field.rules.waves[campaign.wave - 1].toughness, 0.0);
    }
}

/// Ends the game when the keep has fallen, and its towers with it, or the last wave is beaten.
pub fn judge(
    (field, campaign, mut ledger): (Res<Field>, Res<Campaign>, ResMut<Ledger>),
    mut towers: Query<&mut Tower>,
    mut next: ResMut<NextState<Screen>>,
) {
    if ledger.lives == 0 {
        towers.iter_mut().for_each(|tower| tower.health = 0);
        next.set(Screen::Over);
    } else if campaign.wave == field.rules.waves.len() && campaign.countdown.is_some() {
        ledger.score += ledger.lives * LIFE_BONUS;
        next.set(Screen::Over);
    }
}
