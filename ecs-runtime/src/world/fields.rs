//! Components and their fields by name, for data-driven scripts and tools.

use std::any::type_name;
use std::collections::BTreeMap;
use std::rc::Rc;

use hecs::Entity;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, to_value};

use super::{Component, Type, World};
use crate::error::{Error, short_name};

/// Opens fields of a component to `set_field` and `get_field`, whatever else the component holds.
///
/// ```
/// # use becalm_ecs::prelude::*;
/// struct Lamp { on: bool, watts: f32, wiring: std::sync::Mutex<()> }
///
/// let mut app = Blueprint::new();
/// register_fields!(app, Lamp { on, watts });
/// ```
#[macro_export]
macro_rules! register_fields {
    ($app:expr, $component:ty { $($field:ident),+ $(,)? }) => {{
        #[allow(unused_imports)]
        use $crate::Setup as _;
        $app$(.register_field(
            stringify!($field),
            |component: &$component| Clone::clone(&component.$field),
            |component, value| component.$field = value,
        ))+;
    }};
}

/// The fields that one registration covers, with their values.
type Read = dyn Fn(&World, Entity) -> serde_json::Result<Vec<(String, Value)>>;
/// Stores a value in a field that the same registration covers.
type Write = dyn Fn(&mut World, Entity, &str, Value) -> serde_json::Result<()>;

struct Access {
    /// The type of the field, where the registration is of a single one.
    field_type: Option<&'static str>,
    read: Box<Read>,
    write: Box<Write>,
}

/// What was registered of each component, by the component's short name.
#[derive(Default)]
pub(crate) struct Registry(BTreeMap<String, (Type, Vec<Rc<Access>>)>);

const CHECKED: &str = "the entity was checked to have the component";

impl Registry {
    pub fn add_whole<T: Component + Serialize + DeserializeOwned>(&mut self) {
        let read =
            |world: &World, entity| Ok(fields_of(to_value(world.try_get::<T>(entity).expect(CHECKED))?));
        let write = |world: &mut World, entity, field: &str, value| {
            let mut whole = to_value(world.try_get::<T>(entity).expect(CHECKED))?;
            *field_in(&mut whole, field) = value;
            let edited = from_value(whole)?;
            *world.get_mut::<T>(entity).expect(CHECKED) = edited;
            Ok(())
        };
        self.add(Type::of::<T>(), Access { field_type: None, read: Box::new(read), write: Box::new(write) });
    }

    pub fn add_field<T: Component, V: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        get: fn(&T) -> V,
        set: fn(&mut T, V),
    ) {
        let read = move |world: &World, entity| {
            Ok(vec![(name.to_owned(), to_value(get(world.try_get(entity).expect(CHECKED)))?)])
        };
        let write = move |world: &mut World, entity, _: &str, value| {
            let value = from_value(value)?;
            set(world.get_mut(entity).expect(CHECKED), value);
            Ok(())
        };
        let field_type = Some(type_name::<V>());
        self.add(Type::of::<T>(), Access { field_type, read: Box::new(read), write: Box::new(write) });
    }

    /// `Active`, whose one field goes through `set_active`.
    pub fn add_active(&mut self) {
        let read = |world: &World, entity| {
            Ok(vec![("0".to_owned(), world.try_get::<super::Active>(entity).expect(CHECKED).0.into())])
        };
        let write = |world: &mut World, entity, _: &str, value| {
            from_value(value).map(|on| world.set_active(entity, on).expect(CHECKED))
        };
        let access = Access { field_type: Some("bool"), read: Box::new(read), write: Box::new(write) };
        self.add(Type::of::<super::Active>(), access);
    }

    fn add(&mut self, component: Type, access: Access) {
        let (known, accesses) = self.0.entry(component.name()).or_insert((component, Vec::new()));
        assert!(*known == component, "two components are registered as `{}`: rename one", component.name());
        accesses.push(Rc::new(access));
    }
}

/// A struct's fields go by name. Those of a tuple struct, and a lone value, go by position.
fn fields_of(whole: Value) -> Vec<(String, Value)> {
    match whole {
        Value::Object(fields) => fields.into_iter().collect(),
        Value::Array(fields) => fields.into_iter().enumerate().map(|(i, v)| (i.to_string(), v)).collect(),
        lone => vec![("0".to_owned(), lone)],
    }
}

/// One of the fields that [`fields_of`] lists.
fn field_in<'a>(whole: &'a mut Value, field: &str) -> &'a mut Value {
    match whole {
        Value::Object(_) => &mut whole[field],
        Value::Array(fields) => &mut fields[field.parse::<usize>().expect("it was listed by position")],
        lone => lone,
    }
}

/// One field of one entity's component, and what to say if a value does not fit it.
struct Found<'a> {
    component: &'a str,
    field: &'a str,
    access: Rc<Access>,
    value: Value,
    known: String,
}

fn misfit(component: &str, field: &str, cause: &serde_json::Error, known: &str) -> Error {
    let (component, field) = (component.to_owned(), field.to_owned());
    Error::FieldType { component, field, cause: cause.to_string(), known: known.to_owned() }
}

impl World {
    /// Sets a field of a registered component by name: `set_field(king, "Animator", "enabled", false)`.
    ///
    /// A failure changes nothing. It is also a warning, once for each system and component, because scripts
    /// tend to drop results.
    pub fn set_field(
        &mut self,
        entity: Entity,
        component: &str,
        field: &str,
        value: impl Serialize,
    ) -> Result<(), Error> {
        self.set_field_value(entity, component, field, to_value(value))
    }

    pub(crate) fn set_field_value(
        &mut self,
        entity: Entity,
        component: &str,
        field: &str,
        value: serde_json::Result<Value>,
    ) -> Result<(), Error> {
        let result = self.find_field(entity, component, field).and_then(|found| {
            let written = value.and_then(|value| (found.access.write)(self, entity, field, value));
            written.map_err(|cause| misfit(found.component, found.field, &cause, &found.known))
        });
        result.inspect_err(|error| self.warn_once(component, error))
    }

    /// Reads a field of a registered component by name. Fails and warns as [`Self::set_field`] does.
    pub fn get_field<V: DeserializeOwned>(
        &self,
        entity: Entity,
        component: &str,
        field: &str,
    ) -> Result<V, Error> {
        let result = self.find_field(entity, component, field).and_then(|found| {
            from_value(found.value)
                .map_err(|cause| misfit(found.component, found.field, &cause, &found.known))
        });
        result.inspect_err(|error| self.warn_once(component, error))
    }

    fn find_field<'a>(&self, entity: Entity, component: &'a str, field: &'a str) -> Result<Found<'a>, Error> {
        let Some((ty, accesses)) = self.registry.0.get(component) else {
            let known = self.registry.0.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            return Err(Error::Unregistered { component: component.to_owned(), known });
        };
        if !self.store.has(entity, ty.id) {
            return Err(self.store.missing(entity, *ty));
        }
        let (mut known, mut found) = (Vec::new(), None);
        for access in accesses {
            for (name, value) in
                (access.read)(self, entity).map_err(|e| misfit(component, field, &e, "unreadable"))?
            {
                known.push(match access.field_type {
                    Some(field_type) => format!("{name}: {}", short_name(field_type)),
                    None => format!("{name} = {value}"),
                });
                if name == field {
                    found = Some((access.clone(), value));
                }
            }
        }
        let known = known.join(", ");
        match found {
            Some((access, value)) => Ok(Found { component, field, access, value, known }),
            None => Err(Error::NoField { component: component.to_owned(), field: field.to_owned(), known }),
        }
    }
}
