//! Systems as they are declared: with a phase, an order and conditions.

use std::any::{TypeId, type_name};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use crate::system::{Condition, Function, Outcome, SystemFunction, function_name};
use crate::world::World;

/// The three parts of a frame, in order. The fixed-step group runs between the first two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Where time, input and finished jobs enter.
    Input,
    /// The game's rules.
    #[default]
    Gameplay,
    /// From the world to what is drawn.
    Picture,
}

/// Something that systems can be ordered against.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Label {
    /// A set, or a system's name.
    Text(String),
    /// A function, with the name of its type.
    Function(TypeId, &'static str),
    /// One member of a chain.
    Link(usize),
}

impl Label {
    fn of<F: 'static>() -> Self {
        Self::Function(TypeId::of::<F>(), type_name::<F>())
    }
}

/// What `before` and `after` take: a system's function, or the name of a set or a system.
pub trait IntoLabel<M> {
    #[doc(hidden)]
    fn into_label(self) -> Label;
}

impl IntoLabel<()> for &str {
    fn into_label(self) -> Label {
        Label::Text(self.to_owned())
    }
}

impl<M, F: IntoSystems<(OneFunction, M)> + 'static> IntoLabel<(OneFunction, M)> for F {
    fn into_label(self) -> Label {
        Label::of::<F>()
    }
}

/// A system's own code.
pub(super) enum Code {
    Shared(Function<'static, ()>),
    Exclusive(Box<dyn FnMut(&mut World) -> Result<()>>),
}

/// When a system of a phase also runs with the fixed steps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Escort {
    Around,
    BeforeReaders,
}

/// One system, before the schedule is built.
pub(super) struct Declared {
    pub name: String,
    pub code: Code,
    pub conditions: Vec<Function<'static, bool>>,
    pub on_frame_thread: bool,
    pub is_passive: bool,
    pub is_lazy: bool,
    pub escort: Option<Escort>,
    pub phase: Option<Phase>,
    pub labels: Vec<Label>,
    pub before: Vec<Label>,
    pub after: Vec<Label>,
}

/// Systems with their settings, ready to be added.
#[must_use]
pub struct Systems {
    /// The systems of each member of the tuple that this came from.
    members: Vec<Vec<Declared>>,
}

impl Systems {
    fn one(label: Label, type_name: &str, code: Code) -> Self {
        let (conditions, before, after) = Default::default();
        let (name, labels) = (function_name(type_name), vec![label]);
        let system = Declared {
            name,
            code,
            conditions,
            on_frame_thread: false,
            is_passive: false,
            is_lazy: false,
            escort: None,
            phase: None,
            labels,
            before,
            after,
        };
        Self { members: vec![vec![system]] }
    }

    fn shared<M: 'static, F: SystemFunction<M, Output: Outcome> + 'static>(function: F) -> Self {
        let code = Code::Shared(Function::new(function, |output: F::Output| output.into_result()));
        Self::one(Label::of::<F>(), type_name::<F>(), code)
    }

    fn each(mut self, edit: impl FnMut(&mut Declared)) -> Self {
        self.members.iter_mut().flatten().for_each(edit);
        self
    }

    fn chained(mut self) -> Self {
        static LINKS: AtomicUsize = AtomicUsize::new(0);
        let mut previous = None;
        for member in &mut self.members {
            let link = Label::Link(LINKS.fetch_add(1, Relaxed));
            for system in member {
                system.labels.push(link.clone());
                system.after.extend(previous.clone());
            }
            previous = Some(link);
        }
        self
    }

    pub(super) fn into_list(self) -> Vec<Declared> {
        self.members.into_iter().flatten().collect()
    }
}

/// A system or a tuple of systems. A setting on a tuple goes to each of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    note = "a system takes `Query`, `Res`, `ResMut`, `Local`, `Commands` and the like, or `&mut World` alone",
    note = "it returns nothing or `Result<()>`, and a closure that is not `Send` goes in `non_send(..)`"
)]
pub trait IntoSystems<M>: Sized {
    #[doc(hidden)]
    fn into_systems(self) -> Systems;

    /// Puts it in a phase. Otherwise it is in `Gameplay`, unless `before` or `after` needs it in another.
    fn in_phase(self, phase: Phase) -> Systems {
        self.into_systems().each(|system| system.phase = Some(phase))
    }

    /// Makes it end before a system, or every system of a set, begins.
    fn before<L>(self, other: impl IntoLabel<L>) -> Systems {
        let label = other.into_label();
        self.into_systems().each(|system| system.before.push(label.clone()))
    }

    /// Makes it begin after a system, or every system of a set, has ended.
    fn after<L>(self, other: impl IntoLabel<L>) -> Systems {
        let label = other.into_label();
        self.into_systems().each(|system| system.after.push(label.clone()))
    }

    /// Makes each member of a tuple run after the one before it.
    fn chain(self) -> Systems {
        self.into_systems().chained()
    }

    /// Adds it to a set, which others can be ordered against.
    fn in_set(self, set: &str) -> Systems {
        self.into_systems().each(|system| system.labels.push(set.into_label()))
    }

    /// Runs it only when `condition`, a system that returns `bool`, says so just before.
    fn run_if<C: 'static>(self, condition: impl Condition<C>) -> Systems {
        self.into_systems().each(|system| system.conditions.push(Function::new(condition.clone(), Ok)))
    }

    /// Says that a fixed system only keeps books for others, so a resting game need not wake for its steps.
    /// Where every fixed system is passive, a frame runs only the last step that is due.
    fn passive(self) -> Systems {
        self.into_systems().each(|system| system.is_passive = true)
    }

    /// Leaves it out, conditions and all, from the third frame in which nothing that any lazy system uses was touched.
    ///
    /// The resources that lazy systems write do not count as touched for this, and nor does the clock: one whose work
    /// depends on that calls [`Time::stir`](crate::Time::stir). One that takes `&mut World` goes by its conditions.
    fn lazy(self) -> Systems {
        self.into_systems().each(|system| system.is_lazy = true)
    }

    /// Makes a system of a phase also run before and after each fixed step, at that step's time, so that what it
    /// plays keeps in step with the rules. Where every fixed system is passive, it does not.
    fn around_steps(self) -> Systems {
        self.into_systems().each(|system| system.escort = Some(Escort::Around))
    }

    /// Makes a system of a phase also run before each fixed step, if a fixed system uses a resource that it writes.
    fn before_steps_that_read_it(self) -> Systems {
        self.into_systems().each(|system| system.escort = Some(Escort::BeforeReaders))
    }

    /// Names it in messages, profiles and graphs, in place of its function's name.
    fn named(self, name: &str) -> Systems {
        self.into_systems().each(|system| name.clone_into(&mut system.name))
    }
}

/// Makes a system of a closure that holds something not `Send`. It runs on the frame's thread.
pub fn non_send<M: 'static>(system: impl SystemFunction<M, Output: Outcome> + 'static) -> Systems {
    Systems::shared(system).each(|system| system.on_frame_thread = true)
}

/// Tells the implementations for functions from that for tuples.
pub struct OneFunction;
/// Tells the implementation for `fn(&mut World)` from that for other functions.
pub struct Exclusive<R>(R);

impl IntoSystems<()> for Systems {
    fn into_systems(self) -> Systems {
        self
    }
}

impl<M: 'static, F: SystemFunction<M, Output: Outcome> + Send + 'static> IntoSystems<(OneFunction, (M,))>
    for F
{
    fn into_systems(self) -> Systems {
        Systems::shared(self)
    }
}

impl<R: Outcome, F: FnMut(&mut World) -> R + 'static> IntoSystems<(OneFunction, Exclusive<R>)> for F {
    fn into_systems(mut self) -> Systems {
        let code = Code::Exclusive(Box::new(move |world| self(world).into_result()));
        Systems::one(Label::of::<F>(), type_name::<F>(), code)
    }
}

macro_rules! tuple {
    ($(($S:ident $marker:ident))*) => {
        #[allow(non_camel_case_types, non_snake_case)]
        impl<$($marker, $S: IntoSystems<$marker>),*> IntoSystems<[($($marker,)*); 0]> for ($($S,)*) {
            fn into_systems(self) -> Systems {
                let ($($S,)*) = self;
                Systems { members: vec![$($S.into_systems().into_list()),*] }
            }
        }
    };
}
for_tuples!(tuple);
