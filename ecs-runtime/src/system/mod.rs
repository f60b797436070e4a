//! Functions as systems, and the parameters that they take.

mod access;
mod name;
mod param;
mod resource;
mod touched;

use std::any::type_name;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use access::Init;
pub(crate) use access::{Access, Borrow, Space};
use anyhow::Result;
pub use name::current_system;
pub(crate) use name::{SystemName, function_name};
pub use param::{Local, MissingResource, Param, Run};
pub use resource::{NonSend, NonSendMut, Res, ResMut};
pub use touched::{Removed, Touched};

use crate::error::{BuildError, Error, panic_message};
use crate::threads::Sharing;
use crate::world::{Watcher, World};

/// A function or closure of up to 16 [`Param`]s. `M` only tells the implementations apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "each parameter must be a `Query`, `Res`, `ResMut`, `Local`, `Commands` or the like"
)]
pub trait SystemFunction<M> {
    /// Its parameters, as a tuple.
    type Params: Param;
    /// What it returns.
    type Output;

    #[doc(hidden)]
    fn call(&mut self, params: <Self::Params as Param>::Item<'_>) -> Self::Output;
}

macro_rules! function {
    ($(($P:ident $param:ident))*) => {
        impl<F, R, $($P: Param),*> SystemFunction<fn($($P),*) -> R> for F
        where
            // The first bound infers the parameters, and the second makes the call for any lifetime.
            for<'f> &'f mut F: FnMut($($P),*) -> R + FnMut($($P::Item<'_>),*) -> R,
        {
            type Params = ($($P,)*);
            type Output = R;

            #[inline]
            fn call(&mut self, ($($param,)*): <Self::Params as Param>::Item<'_>) -> R {
                #[inline]
                fn call<R, $($P),*>(mut function: impl FnMut($($P),*) -> R, $($param: $P),*) -> R {
                    function($($param),*)
                }
                call::<R, $($P::Item<'_>),*>(self, $($param),*)
            }
        }
    };
}
function!();
for_tuples!(function);

/// What a system returns: nothing, or a `Result<()>`.
pub trait Outcome {
    #[doc(hidden)]
    fn into_result(self) -> Result<()>;
}

impl Outcome for () {
    #[inline]
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

impl Outcome for Result<()> {
    #[inline]
    fn into_result(self) -> Result<()> {
        self
    }
}

/// A system that returns whether another should run.
pub trait Condition<M>: SystemFunction<M, Output = bool> + Clone + Send + 'static {}

impl<M, F: SystemFunction<M, Output = bool> + Clone + Send + 'static> Condition<M> for F {}

/// A function with the state of its parameters, behind one type for each kind of result.
pub(crate) trait Body<T> {
    fn init(&mut self, init: &mut Init);
    /// As [`Param::fetch`].
    unsafe fn run(&mut self, run: &Run) -> Result<T>;
    fn apply(&mut self, world: &mut World);
}

/// The state comes first, so that a run starts on the cache line that it needs.
#[repr(C, align(64))]
struct FunctionBody<F: SystemFunction<M>, M, C> {
    state: Option<<F::Params as Param>::State>,
    function: F,
    convert: C,
}

/// Calls `finish` however the run ends.
struct Finish<'a, 'w, P: Param>(&'a mut P::State, &'a Run<'w>);

impl<P: Param> Drop for Finish<'_, '_, P> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the run still has its access, and its parameters borrowed from this guard, so they are gone.
        unsafe { P::finish(self.0, self.1) }
    }
}

impl<T, F: SystemFunction<M>, M, C: Fn(F::Output) -> Result<T>> Body<T> for FunctionBody<F, M, C> {
    fn init(&mut self, init: &mut Init) {
        self.state = Some(F::Params::init(init));
    }

    unsafe fn run(&mut self, run: &Run) -> Result<T> {
        let guard = Finish::<F::Params>(self.state.as_mut().expect("init comes first"), run);
        // SAFETY: the caller's promise.
        let params = unsafe { F::Params::fetch(guard.0, run) }.map_err(no_resource)?;
        (self.convert)(self.function.call(params))
    }

    fn apply(&mut self, world: &mut World) {
        self.state.iter_mut().for_each(|state| F::Params::apply(state, world));
    }
}

#[cold]
fn no_resource(missing: MissingResource) -> anyhow::Error {
    Error::NoResource((missing.0)().name()).into()
}

/// A system's function, or one of its conditions.
pub(crate) struct Function<'f, T> {
    body: Box<dyn Body<T> + 'f>,
    watchers: Vec<Arc<Watcher>>,
}

impl<'f, T> Function<'f, T> {
    pub fn new<M: 'f, F: SystemFunction<M> + 'f>(
        function: F,
        convert: impl Fn(F::Output) -> Result<T> + 'f,
    ) -> Self {
        Self { body: Box::new(FunctionBody { state: None, function, convert }), watchers: Vec::new() }
    }

    pub fn init(&mut self, mut init: Init) -> Result<(), BuildError> {
        self.body.init(&mut init);
        init.end().map(|watchers| self.watchers = watchers)
    }

    /// # Safety
    /// `init` succeeded on this world, nothing conflicts with what it declared, and this is the frame's thread
    /// if it asked for that.
    #[inline(always)]
    pub unsafe fn run(&mut self, run: &Run) -> Result<T> {
        // SAFETY: the caller's promise. The watchers are this function's own, and its parameters are gone.
        unsafe {
            let result = self.body.run(run);
            self.watchers.iter().for_each(|watcher| watcher.clear());
            result
        }
    }

    pub fn apply(&mut self, world: &mut World) {
        self.body.apply(world);
    }
}

/// Runs a system's code, and turns its error or panic into an error that names the system then current.
#[inline(always)]
pub(crate) fn blame<T>(name: &'static SystemName, code: impl FnOnce() -> Result<T>) -> Result<T> {
    #[cold]
    fn named(failure: std::thread::Result<anyhow::Error>) -> anyhow::Error {
        let system = current_system().expect("one was made current");
        match failure {
            Ok(error) => error.context(format!("system `{system}` failed")),
            Err(payload) => Error::Panicked { system, message: panic_message(&*payload) }.into(),
        }
    }
    let _current = name.make_current();
    match catch_unwind(AssertUnwindSafe(code)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => Err(named(Ok(error))),
        Err(payload) => Err(named(Err(payload))),
    }
}

impl World {
    /// Runs a system once, applies its commands, and returns what it returned.
    ///
    /// To this run, every component and resource is newly touched. It allocates, so it suits set-up and tests.
    pub fn run<M, F: SystemFunction<M>>(&mut self, system: F) -> Result<F::Output> {
        let name = SystemName::new(&function_name(type_name::<F>()));
        let author = self.store.log.author(name.text());
        let mut function = Function::new(system, Ok);
        let declared = function.init(Init::new(self, &mut Access::default(), name.text(), false));
        let output = declared.map_err(Into::into).and_then(|()| {
            let run = Run { world: self, author, sharing: Sharing::ALONE, await_spawners: None };
            // SAFETY: `init` succeeded, and the world is borrowed mutably on its own thread.
            let output = unsafe {
                let _current = name.make_current();
                function.run(&run)
            };
            let outer = std::mem::replace(&mut self.store.author, author);
            function.apply(self);
            self.store.author = outer;
            output
        });
        drop(function);
        self.store.log.prune();
        output
    }
}
