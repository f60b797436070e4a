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
pub mod color;
pub mod effects;
pub mod frame;
pub mod model;
pub mod picture;
pub mod scene;
pub mod shader;
pub mod sphere;

pub use glam;
