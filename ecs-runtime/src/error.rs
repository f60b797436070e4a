//! What can go wrong, in words that name the cause and the fix.

/// Why a call on the world, a query or a schedule could not do what it says.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum Error {
    /// The entity is gone, or its spawn is still waiting in a command queue.
    #[error(
        "entity {0:?} does not exist: it was despawned, or the command that spawns it has not applied yet"
    )]
    NoEntity(hecs::Entity),
    /// The entity lacks a component. The hint names the descendants that have it.
    #[error("{entity} has no `{component}`{hint}")]
    NoComponent { entity: String, component: String, hint: String },
    /// The entity has the components, and the query's filter turns it away.
    #[error("{entity} does not pass the query's filter `{filter}`")]
    FilteredOut { entity: String, filter: String },
    /// `single` found none, or several.
    #[error("expected one entity to match `{query}`, found {found}")]
    NotSingle { query: String, found: usize },
    /// The world keeps this component consistent with others.
    #[error("`{component}` cannot be changed in place: {fix}")]
    Protected { component: String, fix: &'static str },
    /// The entity would become its own ancestor.
    #[error("{parent} cannot become the parent of {child}, which would then be its own ancestor")]
    ParentCycle { child: String, parent: String },
    /// A resource was gone when a system needed it.
    #[error("there is no resource `{0}`: insert it first, or ask for it as an `Option`")]
    NoResource(String),
    /// No component of that name was registered.
    #[error("no component named `{component}` is registered; there are: {known}")]
    Unregistered { component: String, known: String },
    /// The component has no field of that name.
    #[error("`{component}` has no field `{field}`; it has: {known}")]
    NoField { component: String, field: String, known: String },
    /// The value does not fit the field.
    #[error("wrong type for `{component}.{field}`: {cause}; the fields are: {known}")]
    FieldType { component: String, field: String, cause: String, known: String },
    /// A system, or a command that it queued, panicked.
    #[error("system `{system}` panicked: {message}")]
    Panicked { system: &'static str, message: String },
    /// Enter and exit systems never stopped asking for another state.
    #[error("the state `{0}` never settles: its enter or exit systems keep setting `NextState`")]
    RestlessState(String),
    /// The schedule has no system of that name.
    #[error("no system is named `{0}`")]
    NoSystem(String),
}

/// A mistake in how systems were declared, found before any of them runs.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message shows what its fields hold")]
pub enum BuildError {
    /// `before` and `after` contradict each other.
    #[error("systems are ordered in a cycle, each before the next: {}; remove one `before` or `after`", .path.join(" -> "))]
    Cycle { path: Vec<&'static str> },
    /// `before` or `after` names something that was never added.
    #[error("system `{system}` is ordered against `{label}`, but no such system or set was added")]
    UnknownLabel { system: &'static str, label: String },
    /// `before` or `after` contradicts the order of the phases.
    #[error("`{first}` ({first_stage}) cannot run before `{second}` ({second_stage}); put them in one phase")]
    AcrossPhases { first: &'static str, first_stage: String, second: &'static str, second_stage: String },
    /// Two parameters of one system could reach the same component, and one writes it.
    #[error(
        "system `{system}` borrows `{component}` twice, at least once mutably; merge the borrows, or keep \
         the queries apart with `With` and `Without`"
    )]
    ComponentTwice { system: &'static str, component: String },
    /// Two parameters of one system name the same resource or event, and one writes it.
    #[error("system `{system}` borrows `{resource}` twice, at least once mutably; keep one parameter")]
    ResourceTwice { system: &'static str, resource: String },
    /// A query writes a component that the world keeps consistent with others.
    #[error("system `{system}` borrows `{component}` mutably, which the world keeps: {fix}")]
    Protected { system: &'static str, component: String, fix: &'static str },
    /// A system needs a resource that nobody inserted.
    #[error(
        "system `{system}` needs the resource `{resource}`; add it with `insert_resource`, `init_resource` or \
         `add_state`, promise it with `expect_resource`, or ask for it as an `Option`"
    )]
    MissingResource { system: &'static str, resource: String },
    /// `on_enter` or `on_exit` names a kind of state that was never added.
    #[error("system `{system}` waits for a `{state}`, but `add_state` was never called for it")]
    MissingState { system: &'static str, state: String },
}

/// A type's name without its module paths: `Events<Hit>` for `a::Events<b::c::Hit>`.
pub(crate) fn short_name(full: &str) -> String {
    let is_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    full.split_inclusive(|c| !is_path(c)).filter_map(|path| path.rsplit("::").next()).collect()
}

/// What a panic said.
pub(crate) fn panic_message(payload: &(dyn std::any::Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
}
