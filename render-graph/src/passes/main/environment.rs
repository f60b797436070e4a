//! The built-in surroundings that light every surface: a cube map, blurred more at each level.

use glam::{Vec3, vec3};

use crate::owned::Owned;
use crate::resident::{Patch, Uploader};

const SIDE: u32 = 32;
/// As `ENVIRONMENT_LAST_LEVEL` in `lighting.wgsl`, which is what a matt surface sees.
const LAST_LEVEL: u32 = 3;
/// About what it averages: enough to see into the shadows of a sun of strength 1.
const STRENGTH: f32 = 0.36;

/// Bright patches for shiny things to reflect: direction, sharpness and light.
const GLOWS: [(Vec3, f32, Vec3); 3] = [
    (vec3(0.50, 0.70, 0.51), 30.0, vec3(3.4, 3.2, 2.9)),
    (vec3(-0.80, 0.36, 0.48), 18.0, vec3(1.1, 1.2, 1.4)),
    (vec3(0.10, 0.50, -0.86), 24.0, vec3(1.6, 1.6, 1.7)),
];

pub(super) struct Environment {
    pub view: wgpu::TextureView,
    _texture: Owned<wgpu::Texture>,
}

impl Environment {
    pub fn new(uploader: &Uploader) -> Self {
        becalm_profiling::scope!("upload environment");
        let texture = uploader.texture("environment", crate::passes::LIGHT, [SIDE, SIDE, 6], LAST_LEVEL + 1);
        for level in 0..=LAST_LEVEL {
            let (side, roughness) = (SIDE >> level, level as f32 / LAST_LEVEL as f32);
            for face in 0..6 {
                let texel = |index: u32| {
                    let [u, v] =
                        [index % side, index / side].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
                    light_from(direction(face, u, v), roughness).extend(1.0).to_array().map(half)
                };
                let texels: Vec<_> = (0..side * side).map(texel).collect();
                let patch = Patch { level, origin: wgpu::Origin3d { x: 0, y: 0, z: face }, size: [side; 2] };
                uploader.write_patch(&texture, patch, bytemuck::cast_slice(&texels));
            }
        }
        let cube = wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::Cube),
            ..Default::default()
        };
        Self { view: texture.create_view(&cube), _texture: texture }
    }
}

fn direction(face: u32, u: f32, v: f32) -> Vec3 {
    let faces = [
        vec3(1.0, -v, -u),
        vec3(-1.0, -v, u),
        vec3(u, 1.0, v),
        vec3(u, -1.0, -v),
        vec3(u, -v, 1.0),
        vec3(-u, -v, -1.0),
    ];
    faces[face as usize].normalize()
}

/// A cool sky over warm ground, as a surface of this roughness sees it.
fn light_from(direction: Vec3, roughness: f32) -> Vec3 {
    let above = (direction.y / (0.06 + 0.94 * roughness * roughness) * 0.5 + 0.5).clamp(0.0, 1.0);
    let sky = vec3(1.22, 1.25, 1.30).lerp(vec3(0.98, 1.10, 1.32), direction.y.max(0.0));
    let glows = GLOWS.map(|(toward, sharpness, light)| {
        // Blurring widens a Gaussian lobe and keeps its energy.
        let blurred = (sharpness.recip() + roughness.powi(4) / 2.1).recip();
        light * (blurred / sharpness) * (blurred * (direction.dot(toward) - 1.0)).exp()
    });
    (vec3(0.54, 0.50, 0.45).lerp(sky, above) + glows.iter().sum::<Vec3>()) * STRENGTH
}

/// A positive number in the normal range of half floats, cut down to one.
fn half(value: f32) -> u16 {
    ((value.to_bits() >> 13) - ((127 - 15) << 10)) as u16
}
