//! Becalm's assets, scene components and picture systems, which turn a world into a [`frame::Frame`].
//!
//! The modules, in the order data meets them:
//!
//! | module | holds |
//! |---|---|
//! | [`model`] | glTF, the model builder, and the compiled model |
//! | [`asset`] | meshes, textures and materials, and the store that loads and frees them |
//! | [`shader`] | a game's own WGSL and the globals that it reads |
//! | [`scene`] | the components and resources that describe a picture |
//! | [`animation`] | the animator, joints and pieces, and the systems from clock to skinning |
//! | [`effects`] | tweens, particles, gizmos and billboards |
//! | [`picture`] | transforms, visibility, upload and dirty aggregation |
//! | [`frame`] | the plain data that the render graph draws |

pub mod animation;
pub mod asset;
mod chronicle;
pub mod color;
pub mod effects;
pub mod frame;
pub mod model;
pub mod picture;
pub mod scene;
pub mod shader;
pub mod sphere;

pub use glam;

/// What gameplay names every day.
pub mod prelude {
    pub use glam::{Affine3A, EulerRot, IVec2, Mat4, Quat, UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4};

    pub use crate::animation::prelude::*;
    pub use crate::asset::prelude::*;
    pub use crate::color::Color;
    pub use crate::effects::prelude::*;
    pub use crate::model::prelude::*;
    pub use crate::scene::prelude::*;
    pub use crate::shader::Shader;
}
