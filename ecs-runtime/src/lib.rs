//! Systems over hecs, scheduled as a dependency graph on rayon.
//!
//! A system is a function whose parameters say what it reads and writes. Systems that conflict run in
//! the order declared and the rest may overlap, so a world is the same on any number of threads.
//!
//! ```
//! use becalm_ecs::prelude::*;
//!
//! struct Height(f32);
//!
//! fn rise(time: Res<Time>, mut balloons: Query<&mut Height>) {
//!     for height in &mut balloons {
//!         height.0 += 4.0 * time.delta();
//!     }
//! }
//!
//! let (mut world, mut schedule) = Blueprint::new().add_system(rise).build()?;
//! let balloon = world.spawn((Height(0.0),));
//! world.resource_mut::<Time>().advance(0.25);
//! schedule.run(&mut world, &Threads::single())?;
//! assert_eq!(world.get::<Height>(balloon)?.0, 1.0);
//! # Result::<()>::Ok(())
//! ```

/// Calls a macro once for each length of tuple from 1 to 16.
macro_rules! for_tuples {
    ($apply:ident) => {
        for_tuples!($apply: (A0 a0) (A1 a1) (A2 a2) (A3 a3) (A4 a4) (A5 a5) (A6 a6) (A7 a7) (A8 a8)
            (A9 a9) (A10 a10) (A11 a11) (A12 a12) (A13 a13) (A14 a14) (A15 a15));
    };
    ($apply:ident:) => {};
    ($apply:ident: $first:tt $($rest:tt)*) => {
        $apply!($first $($rest)*);
        for_tuples!($apply: $($rest)*);
    };
}

// What is stored.
mod time;
mod timer;
mod world;
// How a system reaches it.
mod commands;
mod events;
mod jobs;
mod query;
mod system;
// When and where systems run.
mod error;
mod schedule;
mod state;
mod threads;

pub use error::{BuildError, Error};
pub use jobs::{EventSender, JobThread};
pub use prelude::*;
pub use query::{QueryData, QueryFilter, QueryIter, QueryIterMut, WorldQuery};
pub use schedule::{IntoLabel, SystemCost, Systems};
pub use state::StateValue;
pub use system::{Condition, Outcome, Param, SystemFunction, current_system};
#[doc(hidden)]
pub use system::{Init, MissingResource, Run};
pub use time::Wake;
pub use world::{Component, Descendants};

/// Everything that systems and their set-up commonly name.
pub mod prelude {
    pub use anyhow::{Context, Result, anyhow, bail, ensure};
    pub use hecs::Entity;

    pub use crate::commands::Commands;
    pub use crate::events::{EventReader, EventWriter};
    pub use crate::jobs::Jobs;
    pub use crate::query::{Added, Changed, MaybeSplit, Query, With, Without};
    pub use crate::schedule::{Blueprint, IntoSystems, Phase, Schedule, Setup, non_send};
    pub use crate::state::{DespawnOnExit, NextState, State, in_state};
    pub use crate::system::{Local, NonSend, NonSendMut, Removed, Res, ResMut, Touched};
    pub use crate::threads::{Parallel, Threads};
    pub use crate::time::Time;
    pub use crate::timer::Timer;
    pub use crate::world::{Active, Bundle, Children, Hierarchy, Inactive, Name, Parent, World};
    pub use crate::{register_fields, system_param};
}
