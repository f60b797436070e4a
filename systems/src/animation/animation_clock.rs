//! The system that keeps every character's time, seen or not.

use std::fmt::Display;

use becalm_ecs::prelude::*;

use super::animator::{Moment, NEVER, Note, Script};
use super::characters::Character;
use super::events::{BEYOND, MAX_PASSES, Passes};
use super::overrides::Overrides;
use super::warnings::Warnings;
use super::{Animator, Characters, ClipEvent, ClipFinished, Morphs, Pieces, PoseRate};
use crate::chronicle::Chronicle;
use crate::picture::{Instances, Slot};
use crate::scene::{ModelRenderer, Transform};

/// How often an unseen character that root motion carries is moved, so that it can walk into view.
const TRAVEL_WAKE_SECONDS: f64 = 0.1;

system_param! {
    /// What [`animation_clock`] reads and writes, apart from the characters.
    pub struct Clockwork<'w> {
        time: Res<'w, Time>,
        rate: Res<'w, PoseRate>,
        instances: Res<'w, Instances>,
        hierarchy: Hierarchy<'w>,
        animators: Query<'w, &'static mut Animator>,
        pieces: Query<'w, &'static Pieces>,
        morphs: Query<'w, &'static Morphs>,
        renderers: Query<'w, &'static ModelRenderer>,
        transforms: Query<'w, &'static mut Transform>,
        touched: (Touched<'w, Animator>, Touched<'w, Pieces>, Touched<'w, Morphs>),
        events: EventWriter<'w, ClipEvent>,
        finishes: EventWriter<'w, ClipFinished>,
        scratch: Local<'w, Scratch>,
    }
}

#[derive(Default)]
struct Scratch {
    script: Script,
    overrides: Overrides,
    passes: Passes,
    /// Those that have reached a deadline.
    ripe: Vec<Slot>,
    events: Chronicle<ClipEvent>,
    finishes: Chronicle<ClipFinished>,
    warnings: Warnings,
}

/// Sets every character's key, sends its events, and applies its root motion.
///
/// Time is 64-bit, and a key is a function of it. So the clock visits only the characters that were touched, and
/// those that have a fade, a clip's end, events or root motion ahead of them.
pub fn animation_clock(mut characters: ResMut<Characters>, mut clock: Clockwork) {
    let characters = &mut *characters;
    let last = characters.moment;
    characters.moment =
        Moment { last_now: last.now, last_beat: last.beat, ..last.at(&clock.time, &clock.rate) };
    if let (Some(rate), None, true) = (clock.rate.0, clock.rate.hertz(), clock.rate.is_touched()) {
        tracing::warn!("a pose rate of {rate} is not a positive number, so every frame is posed");
    }
    clock.instances.latest().1.iter().for_each(|&slot| characters.remove(slot));

    for index in 0..characters.clocked.len() {
        if let Some(index) = characters.index(characters.clocked[index]) {
            clock.advance(&mut characters.all[index], characters.moment);
        }
    }
    for index in 0..clock.scratch.ripe.len() {
        clock.follow_animator(characters, clock.scratch.ripe[index]);
    }
    clock.scratch.ripe.clear();
    clock.follow_touches(characters);
    clock.book_wakes(characters);
    clock.scratch.events.drain(|event| clock.events.send(event));
    clock.scratch.finishes.drain(|event| clock.finishes.send(event));
}

impl Clockwork<'_> {
    /// Sends the events and makes the travel of the time since the last frame, by the script that held then.
    fn advance(&mut self, character: &mut Character, Moment { now, beat, last_now, .. }: Moment) {
        let Character { slot, script, rig, next_cue, .. } = character;
        let Scratch { passes, ripe, events, warnings, .. } = &mut *self.scratch;
        if now.max(beat) >= script.tidy_at || now >= script.finish_at {
            ripe.push(*slot);
        }
        if now <= last_now {
            return;
        }
        if now + 2.0 * BEYOND >= *next_cue {
            let entity = self.instances.entity(*slot);
            passes.find(script, last_now, now);
            *next_cue = passes.next;
            for &(at, cue) in &passes.passed {
                let (voice, _, name) = &script.cues[cue];
                let clip = rig.clips[script.voices[*voice].clip].name.clone();
                events.note(at, entity, ClipEvent { entity, clip, name: name.clone() });
            }
            if passes.overflowed {
                let warning = format_args!(
                    "a clip passed an event over {MAX_PASSES} times in one step; the rest are not sent"
                );
                warnings.once(self.hierarchy, entity, &warning);
            }
        }
        let stride = script.root.map(|root| root.travel(rig, script, last_now, now));
        if let Some(stride) = stride.filter(|stride| *stride != Default::default()) {
            let entity = self.instances.entity(*slot);
            match self.transforms.find_mut(entity) {
                Some(transform) => stride.apply(transform),
                None => warnings.once(
                    self.hierarchy,
                    entity,
                    &"root motion has nothing to move; add a `Transform`",
                ),
            }
        }
    }

    fn follow_touches(&mut self, characters: &mut Characters) {
        for index in 0..self.instances.latest().0.len() {
            let slot = self.instances.latest().0[index];
            let rig = &self.instances.model(slot).rig;
            if rig.joint_count() > 0 || !rig.clips.is_empty() {
                characters.add(slot, rig);
            }
            self.follow_animator(characters, slot);
            self.follow_overrides(characters, slot);
        }
        for entity in self.touched.0.iter() {
            match self.instances.slot_of(entity) {
                Some(slot) => self.follow_animator(characters, slot),
                None if self.animators.find(entity).is_some() => {
                    self.check_has_model(entity, "an `Animator`")
                }
                None => {}
            }
        }
        for entity in self.touched.1.iter().chain(self.touched.2.iter()) {
            match self.instances.slot_of(entity) {
                Some(slot) => self.follow_overrides(characters, slot),
                None if self.pieces.contains(entity) => self.check_has_model(entity, "`Pieces`"),
                None if self.morphs.contains(entity) => self.check_has_model(entity, "`Morphs`"),
                None => {}
            }
        }
    }

    /// A model that is still loading is no mistake, but one on another entity is.
    fn check_has_model(&mut self, entity: Entity, component: &str) {
        if !self.renderers.contains(entity) {
            let mut warning = format!("with no `ModelRenderer` beside it, {component} can move nothing");
            if let Some(holder) =
                self.hierarchy.descendants(entity).find(|&below| self.renderers.contains(below))
            {
                let name = self.hierarchy.name(holder).unwrap_or("unnamed");
                warning += &format!("; put it on the descendant that has one ({name})");
            }
            self.scratch.warnings.once(self.hierarchy, entity, &warning);
        }
    }

    /// Settles an instance's animator, and takes over its script if that differs.
    fn follow_animator(&mut self, characters: &mut Characters, slot: Slot) {
        let (entity, model) = (self.instances.entity(slot), self.instances.model(slot));
        let Scratch { script, passes, finishes, warnings, .. } = &mut *self.scratch;
        let (mut animator, rig) = (self.animators.find_mut(entity), &model.rig);
        let index = match (characters.index(slot), &animator) {
            (Some(index), _) => index,
            (None, Some(_)) => characters.add(slot, rig),
            (None, None) => return,
        };
        if let Some(animator) = &mut animator {
            animator.settle(rig, characters.moment, &mut |note| match note {
                Note::Finished { clip, layer, at } => {
                    finishes.note(
                        at,
                        entity,
                        ClipFinished { entity, clip: rig.clips[clip].name.clone(), layer: layer.clone() },
                    );
                }
                Note::Warning(warning) => {
                    warnings.once(
                        self.hierarchy,
                        entity,
                        &format_args!("playing `{}`: {warning}", model.name),
                    );
                }
            });
        }
        script.read(animator.as_deref(), rig);
        let character = &mut characters.all[index];
        if std::mem::replace(&mut character.is_counted, animator.is_some()) != animator.is_some() {
            characters.revision += 1;
        }
        if *script == character.script {
            return;
        }
        if !script.reaches_like(&character.script) {
            characters.unbounded.push(slot);
        }
        character.script.copy(script);
        passes.find(script, characters.moment.now, characters.moment.now);
        character.next_cue = if passes.passed.is_empty() { passes.next } else { characters.moment.now };
        if script.needs_clock() && !std::mem::replace(&mut character.is_clocked, true) {
            characters.clocked.push(slot);
        }
        revise(character, &mut characters.revision);
    }

    /// Takes over an instance's overrides if they differ.
    fn follow_overrides(&mut self, characters: &mut Characters, slot: Slot) {
        let (entity, model) = (self.instances.entity(slot), self.instances.model(slot));
        let Scratch { overrides, warnings, .. } = &mut *self.scratch;
        let (pieces, morphs) = (self.pieces.find(entity), self.morphs.find(entity));
        let index = match characters.index(slot) {
            Some(index) => index,
            None if pieces.is_some() || morphs.is_some() => characters.add(slot, &model.rig),
            None => return,
        };
        overrides.read(&model.rig, pieces, morphs, &mut |warning: &dyn Display| {
            warnings.once(self.hierarchy, entity, &format_args!("posing `{}`: {warning}", model.name));
        });
        let character = &mut characters.all[index];
        overrides.place(character.overrides().world);
        if overrides == character.overrides() {
            return;
        }
        if !overrides.reaches_like(character.overrides()) {
            characters.unbounded.push(slot);
        }
        character.overrides.get_or_insert_default().copy(overrides);
        if overrides.uses_world && !std::mem::replace(&mut character.is_world_bound, true) {
            characters.world_bound.push(slot);
        }
        revise(character, &mut characters.revision);
    }

    /// Asks for a frame at the next event or clip end, and forgets those that need no more visits.
    fn book_wakes(&self, characters: &mut Characters) {
        let (mut clocked, mut earliest, now) =
            (std::mem::take(&mut characters.clocked), NEVER, characters.moment.now);
        clocked.retain(|&slot| {
            let Some(index) = characters.index(slot) else { return false };
            let Character { script, next_cue, is_clocked, .. } = &mut characters.all[index];
            earliest = earliest.min(script.finish_at).min(*next_cue);
            if script.root.is_some() && now < script.still_from {
                earliest = earliest.min(now + TRAVEL_WAKE_SECONDS);
            }
            *is_clocked = script.needs_clock();
            *is_clocked
        });
        if !clocked.is_empty() {
            self.time.stir();
        }
        characters.clocked = clocked;
        if earliest < NEVER {
            self.time.wake_at(earliest);
        }
    }
}

fn revise(character: &mut Character, revision: &mut u64) {
    *revision += 1;
    (character.is_stale, character.revision) = (true, *revision);
}
