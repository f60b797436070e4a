//! The components and resources that describe a picture.
//!
//! A game sets them, and nothing more: the systems in [`picture`](crate::picture) work out what changed.

mod camera;
mod light;
mod quality;
mod ray;
mod renderer;
mod shading;
mod transform;

use becalm_ecs::prelude::*;
pub use camera::{Camera, Projection, Viewpoint};
pub use light::{Environment, PointLight, SpotLight, Sun};
pub use quality::{Canvas, Quality};
pub use ray::Ray;
pub use renderer::ModelRenderer;
pub use shading::{GlobalValue, Globals, NodeSlots, Redraw};
pub use transform::{Interpolated, Transform};

pub use crate::frame::{Fog, Post, Sky, ToneMap};

/// Adds the scene's resources, and opens its components to `set_field`.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Canvas>().init_resource::<Quality>().init_resource::<Viewpoint>();
    app.init_resource::<Environment>().init_resource::<Sky>().init_resource::<Post>();
    app.init_resource::<Globals>().init_resource::<NodeSlots>().init_resource::<Redraw>();
    register_fields!(app, Transform { translation, rotation, scale });
    register_fields!(app, ModelRenderer { enabled, cast_shadows, receive_shadows, tint, values, hidden });
    register_fields!(app, Camera { enabled, projection, near, far });
    register_fields!(app, Sun { direction, color, strength, shadows });
    register_fields!(app, PointLight { color, strength, range });
    register_fields!(app, SpotLight { color, strength, range, inner, outer, shadows });
}

/// What gameplay names every day.
pub mod prelude {
    pub use super::{
        Camera, Canvas, Environment, Fog, Globals, Interpolated, ModelRenderer, NodeSlots, PointLight, Post,
        Projection, Quality, Ray, Redraw, Sky, SpotLight, Sun, ToneMap, Transform, Viewpoint,
    };
    pub use crate::picture::{Awake, WorldTransforms};
}
