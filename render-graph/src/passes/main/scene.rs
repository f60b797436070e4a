//! The camera, the lights and the sky, which all of the main pass shares as its group 0.

use becalm_systems::color::Color;
use becalm_systems::frame::{Eye, Frame, Lighting, LocalLight, Sky};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4, vec3, vec4};

use super::environment::Environment;
use crate::Resident;
use crate::graph::Recorder;
use crate::passes::shadow::Maps;
use crate::passes::{clip_from_world, is_orthographic, size};
use crate::resident::{Bound, Layout, Slot, Uniform};

pub(super) const WGSL: &str = include_str!("scene.wgsl");

pub(super) const GROUP: Layout = &[
    Slot::Uniform,
    Slot::Words,
    Slot::ShadowMaps,
    Slot::ShadowMaps,
    Slot::Cube,
    Slot::ShadowSampler,
    Slot::Sampler,
];

/// An orthographic camera's lines of sight are all the same, so its sky is that of a lens with this slope.
const ORTHOGRAPHIC_SKY_SLOPE: f32 = 0.4;

/// `SceneNumbers` of `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Numbers {
    clip_from_world: Mat4,
    eye: Vec4,
    axes: [Vec4; 3],
    lens: Vec4,
    to_sun: Vec3,
    light_count: u32,
    sun_light: Vec3,
    cascade_count: u32,
    ambient: Vec3,
    fog_start: f32,
    fog_color: Vec3,
    fog_rate: f32,
    sky: [[f32; 4]; 3],
    reaches: [f32; 4],
    cascades: [ShadowMap; 4],
    spots: [ShadowMap; Lighting::MAX_SPOT_SHADOWS],
    /// Last, so that only those in use are uploaded.
    lights: [Light; Lighting::MAX_LOCAL],
}

/// `ShadowMap` of `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct ShadowMap {
    map_from_world: Mat4,
    texel: f32,
    reach: f32,
    side: f32,
    padding: f32,
}

/// `LocalLight` of `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Light {
    position: Vec3,
    inverse_range_squared: f32,
    light: Vec3,
    cone_scale: f32,
    direction: Vec3,
    cone_offset: f32,
    /// Its map's layer, or −1.
    shadow: [i32; 4],
}

#[derive(Default)]
pub(super) struct Scene {
    numbers: Uniform,
    environment: Option<Environment>,
}

impl Scene {
    pub fn group(&mut self, frame: &Frame, resident: &mut Resident, recorder: &Recorder) -> wgpu::BindGroup {
        let shadow_maps = |maps: Maps| {
            let (mut all, side) = ([ShadowMap::default(); 4], maps.side(frame, resident));
            for (map, (name, view)) in all.iter_mut().zip(maps.of(frame)) {
                *map = shadow_map(&view.eye, side, recorder.is_neutral(name));
            }
            all
        };
        let array = |maps: Maps| {
            maps.of(frame).next().map_or(Bound::Default, |(name, _)| Bound::Texture(recorder.view(name)))
        };

        let numbers = numbers(frame, size(frame, resident), [Maps::Cascades, Maps::Spots].map(shadow_maps));
        let used = std::mem::offset_of!(Numbers, lights) + numbers.light_count as usize * size_of::<Light>();
        let used = &bytemuck::bytes_of(&numbers)[..used];

        let uploader = &resident.uploader;
        let bound = vec![
            Bound::Buffer(self.numbers.set_start(uploader, size_of::<Numbers>(), used)),
            resident.table.bound(),
            array(Maps::Cascades),
            array(Maps::Spots),
            Bound::Texture(self.environment.get_or_insert_with(|| Environment::new(uploader)).view.clone()),
        ];
        resident.bindings.group(GROUP, bound)
    }
}

fn numbers(frame: &Frame, size: [u32; 2], [cascades, spots]: [[ShadowMap; 4]; 2]) -> Numbers {
    let (eye, lighting) = (&*frame.camera.eye, &*frame.lighting);
    let axes = [0, 1, 2].map(|row| eye.view_from_world.row(row));
    let [width, height] = size.map(|side| side as f32);
    let (place, slopes) = if is_orthographic(eye) {
        (axes[2].with_w(0.0), [width / height, 1.0].map(|side| side * ORTHOGRAPHIC_SKY_SLOPE))
    } else {
        let lens = eye.clip_from_view;
        (eye.view_from_world.inverse().w_axis, [lens.x_axis.x, lens.y_axis.y].map(f32::recip))
    };
    let sky = match *frame.sky {
        Sky::Flat(color) => [color; 3],
        Sky::Gradient { zenith, horizon, ground } => [zenith, horizon, ground],
        // Shown only while the shader is loading, or if it is wrong.
        Sky::Backdrop(_) => [Color::hex(0x30343c); 3],
    };
    let count = frame.cascades.len().min(cascades.len());
    Numbers {
        clip_from_world: clip_from_world(eye),
        eye: place,
        axes,
        lens: vec4(slopes[0], slopes[1], width, height),
        to_sun: lighting.sun.map_or(Vec3::ZERO, |sun| -sun.direction),
        light_count: lighting.local.len().min(Lighting::MAX_LOCAL) as u32,
        sun_light: lighting.sun.map_or(Vec3::ZERO, |sun| sun.light),
        cascade_count: count as u32,
        ambient: lighting.ambient,
        fog_start: lighting.fog.map_or(0.0, |fog| fog.start),
        fog_color: lighting.fog.map_or(Vec3::ZERO, |fog| vec3(fog.color.r, fog.color.g, fog.color.b)),
        fog_rate: lighting.fog.map_or(0.0, |fog| (fog.end - fog.start).max(1e-3).recip()),
        sky: sky.map(Color::to_array),
        reaches: std::array::from_fn(|index| if index < count { cascades[index].reach } else { f32::MAX }),
        cascades,
        spots,
        lights: std::array::from_fn(|index| lighting.local.get(index).map_or_else(Light::zeroed, light)),
    }
}

fn shadow_map(eye: &Eye, side: u32, is_empty: bool) -> ShadowMap {
    let map_from_clip = Mat4::from_translation(vec3(0.5, 0.5, 0.0)) * Mat4::from_scale(vec3(0.5, -0.5, 1.0));
    // In metres, at one metre from a spot light.
    let texel = 2.0 / (eye.clip_from_view.x_axis.x.min(eye.clip_from_view.y_axis.y) * side as f32);
    ShadowMap {
        map_from_world: map_from_clip * clip_from_world(eye),
        texel: if is_empty { 0.0 } else { texel },
        reach: eye.reach,
        side: side as f32,
        padding: 0.0,
    }
}

fn light(local: &LocalLight) -> Light {
    let (cone_scale, cone_offset) = local.spot.map_or((0.0, 1.0), |spot| {
        let scale = (spot.inner.cos() - spot.outer.cos()).max(1e-3).recip();
        (scale, -spot.outer.cos() * scale)
    });
    Light {
        position: local.position,
        inverse_range_squared: (local.range * local.range).max(1e-12).recip(),
        light: local.light,
        cone_scale,
        direction: local.spot.map_or(Vec3::ZERO, |spot| spot.direction),
        cone_offset,
        shadow: [local.spot.and_then(|spot| spot.shadow).map_or(-1, i32::from); 4],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_map_tells_the_shader_to_take_no_taps() {
        let eye = Eye { clip_from_view: Mat4::from_scale(Vec3::splat(0.125)), ..Eye::default() };
        assert_eq!(shadow_map(&eye, 32, false).texel, 0.5);
        assert_eq!(shadow_map(&eye, 32, true).texel, 0.0);
    }
}
