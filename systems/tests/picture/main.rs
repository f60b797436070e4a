//! From a world to a frame, with no GPU.

mod allocation;
mod awake;
mod cameras;
mod dirtiness;
mod draws;
mod lights;
mod scene;
mod shaders;
mod shadows;
mod transforms;
mod warnings;
