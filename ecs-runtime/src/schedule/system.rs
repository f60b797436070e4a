//! One scheduled system: its conditions, its code and what it costs.

use anyhow::Result;
use becalm_profiling::{Scope, now_ns};

use super::config::{Code, Declared, Escort};
use crate::error::BuildError;
use crate::system::{Access, Function, Init, Run, SystemName, blame};
use crate::threads::{Crew, Sharing};
use crate::world::{Author, Sleeper, World};

/// What all the systems of one frame share.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub crew: Option<&'a Crew>,
    /// Every system is timed.
    pub is_timed: bool,
}

pub(super) struct System {
    code: Code,
    conditions: Vec<Function<'static, bool>>,
    pub name: &'static SystemName,
    author: Author,
    /// It is lazy, or has conditions.
    may_skip: bool,
    sleeper: Option<Sleeper>,
    /// Its conditions held when they were last asked.
    pub is_enabled: bool,
    /// It was enabled and awake when it was last due.
    pub ran: bool,
    /// The latest timings in nanoseconds, newest first.
    pub timings: [Option<f32>; 3],
    /// Boxed, because frames walk past it.
    pub access: Box<Access>,
    pub is_passive: bool,
    pub escort: Option<Escort>,
}

impl System {
    pub fn new(
        declared: Declared,
        name: &'static SystemName,
        world: &mut World,
        is_fixed: bool,
    ) -> Result<Self, BuildError> {
        let Declared { mut code, mut conditions, on_frame_thread, is_passive, is_lazy, escort, .. } =
            declared;
        let mut access = Access { on_frame_thread, is_lazy, ..Access::default() };
        for condition in &mut conditions {
            condition.init(Init::new(world, &mut access, name.text(), is_fixed))?;
        }
        if let Code::Shared(function) = &mut code {
            function.init(Init::new(world, &mut access, name.text(), is_fixed))?;
        }
        if is_lazy {
            access.heed(world);
        }
        let author = world.store.log.author(name.text());
        Ok(Self {
            may_skip: is_lazy || !conditions.is_empty(),
            sleeper: is_lazy.then(Sleeper::default),
            code,
            conditions,
            name,
            author,
            is_enabled: false,
            ran: false,
            timings: [None; 3],
            access: Box::new(access),
            is_passive,
            escort,
        })
    }

    pub fn is_exclusive(&self) -> bool {
        matches!(self.code, Code::Exclusive(_))
    }

    /// The least of its latest timings, so that one slow frame or one lost time slice wakes no worker.
    pub fn steady_ns(&self) -> f32 {
        self.timings.iter().map(|ns| ns.unwrap_or(0.0)).fold(f32::INFINITY, f32::min)
    }

    /// Runs a system that shares the world, or only the conditions of an exclusive one.
    ///
    /// # Safety
    /// As for [`run_each`].
    #[inline(always)]
    unsafe fn run(
        &mut self,
        run: &mut Run,
        scope: &mut Scope,
        is_timed: bool,
        is_observed: bool,
    ) -> Result<()> {
        self.name.replace_current();
        run.author = self.author;
        match &mut self.code {
            Code::Shared(function) if !self.may_skip && !is_observed => {
                (self.is_enabled, self.ran) = (true, true);
                // SAFETY: the caller's promise.
                unsafe { function.run(run) }
            }
            // SAFETY: the caller's promise.
            _ => unsafe { self.run_in_full(run, scope, is_timed) },
        }
    }

    /// # Safety
    /// As for [`run_each`].
    #[inline(never)]
    unsafe fn run_in_full(&mut self, run: &Run, scope: &mut Scope, is_timed: bool) -> Result<()> {
        if self.may_skip {
            scope.close();
        }
        if self.sleeper.as_mut().is_some_and(|sleeper| sleeper.sleeps(&run.world.store.log.stirs)) {
            self.ran = false;
            if is_timed {
                self.note_timing(0);
            }
            return Ok(());
        }
        let began = is_timed.then(now_ns);
        // SAFETY: the caller's promise, as the access covers the conditions.
        let refusal =
            self.conditions.iter_mut().map(|c| unsafe { c.run(run) }).find(|held| !matches!(held, Ok(true)));
        (self.is_enabled, self.ran) = (refusal.is_none(), refusal.is_none());
        let result = match (refusal, &mut self.code) {
            (Some(refusal), _) => refusal.map(drop),
            (None, Code::Exclusive(_)) => Ok(()),
            (None, Code::Shared(function)) => {
                scope.switch_to(&self.name.scope);
                // SAFETY: the caller's promise.
                unsafe { function.run(run) }
            }
        };
        if let Some(began) = began {
            self.note_timing(now_ns() - began);
        }
        result
    }

    fn note_timing(&mut self, ns: i64) {
        self.timings = [Some(ns as f32), self.timings[0], self.timings[1]];
    }

    /// Runs any kind of system while no other does, and applies its commands.
    ///
    /// # Safety
    /// The world is the one that it was built for.
    pub unsafe fn run_alone(&mut self, world: &mut World, frame: Frame) -> Result<()> {
        // SAFETY: the caller's promise, and the world is borrowed mutably on its own thread.
        let outcome = unsafe { run_each(std::slice::from_mut(self), world, frame, None) };
        let outcome = outcome.and_then(|()| self.run_exclusive(world, frame));
        if self.access.has_commands { outcome.and(self.apply(world)) } else { outcome }
    }

    fn run_exclusive(&mut self, world: &mut World, frame: Frame) -> Result<()> {
        let (true, Code::Exclusive(code)) = (self.ran, &mut self.code) else { return Ok(()) };
        let _scope = self.name.scope.enter();
        let began = frame.is_timed.then(now_ns);
        let result = as_author(world, self.name, self.author, code);
        self.timings[0] = began.map(|began| (now_ns() - began) as f32).or(self.timings[0]);
        result
    }

    /// Applies its commands. One that panics does not stop the rest.
    pub fn apply(&mut self, world: &mut World) -> Result<()> {
        let mut outcome = Ok(());
        while let Err(panic) = as_author(world, self.name, self.author, &mut |world| {
            self.conditions.iter_mut().for_each(|condition| condition.apply(world));
            if let Code::Shared(function) = &mut self.code {
                function.apply(world);
            }
            Ok(())
        }) {
            outcome = outcome.and(Err(panic));
        }
        outcome
    }
}

/// Runs systems one after another, whichever fail, and returns the first failure.
///
/// # Safety
/// The world is the one that they were built for, nothing that conflicts with them is running, and this is the
/// frame's thread if one asked for that.
pub(super) unsafe fn run_each(
    systems: &mut [System],
    world: &World,
    frame: Frame,
    await_spawners: Option<&dyn Fn()>,
) -> Result<()> {
    let Some(&System { name, author, .. }) = systems.first() else { return Ok(()) };
    let mut run = Run { world, author, sharing: Sharing(frame.crew), await_spawners };
    let is_observed = frame.is_timed || becalm_profiling::is_recording();
    let (mut rest, mut outcome, mut scope) = (systems.iter_mut(), Ok(()), Scope::default());
    while let Err(error) = blame(name, || {
        macro_rules! run_next {
            ($($site:literal)*) => {$(
                let Some(system) = rest.next() else { return Ok(()) };
                // SAFETY: the caller's promise.
                unsafe { system.run(&mut run, &mut scope, frame.is_timed, is_observed) }?;
                _ = $site;
            )*};
        }
        loop {
            // A processor mispredicts one call site with a hundred targets, which costs more than a small system.
            run_next!(0 1 2 3 4 5 6 7);
        }
    }) {
        outcome = outcome.and(Err(error));
    }
    outcome
}

/// Changes the world in a system's name.
fn as_author(
    world: &mut World,
    name: &'static SystemName,
    author: Author,
    change: &mut dyn FnMut(&mut World) -> Result<()>,
) -> Result<()> {
    let identity = world.identity;
    world.store.author = author;
    let result = blame(name, || change(world));
    // Every system holds pointers into the world that it was built for.
    assert!(world.identity == identity, "system `{}` replaced the world that it runs in", name.text());
    world.store.author = Author::default();
    result
}
