//! The asset store, glTF, the builder, levels and boned meshes.

mod bad_files;
mod builder;
mod combine;
mod detail;
mod fixture;
mod fuzz;
mod game;
mod gltf;
mod levels;
mod measure;
mod shipped;
mod store;
mod textures;
