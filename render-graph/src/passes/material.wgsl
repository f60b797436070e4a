// A material's numbers and maps, and the part of a vertex that they are laid on.

const MAP_BASE_COLOR = 0u;
const MAP_METALLIC_ROUGHNESS = 1u;
const MAP_NORMAL = 2u;
const MAP_OCCLUSION = 3u;
const MAP_EMISSIVE = 4u;

struct MapPlacement {
    axes: vec4f,
    // The offset, then 1 for the second set of coordinates.
    offset: vec4f,
}

struct MaterialNumbers {
    base_color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    maps: u32,
    unlit: u32,
    placements: array<MapPlacement, 5>,
}

@group(2) @binding(0) var<uniform> material: MaterialNumbers;
@group(2) @binding(1) var base_color_map: texture_2d<f32>;
@group(2) @binding(2) var base_color_sampler: sampler;
@group(2) @binding(3) var metallic_roughness_map: texture_2d<f32>;
@group(2) @binding(4) var metallic_roughness_sampler: sampler;
@group(2) @binding(5) var normal_map: texture_2d<f32>;
@group(2) @binding(6) var normal_sampler: sampler;
@group(2) @binding(7) var occlusion_map: texture_2d<f32>;
@group(2) @binding(8) var occlusion_sampler: sampler;
@group(2) @binding(9) var emissive_map: texture_2d<f32>;
@group(2) @binding(10) var emissive_sampler: sampler;

struct SurfaceVertex {
    @location(5) normal: vec4f,
    @location(6) tangent: vec4f,
    @location(7) uvs: vec4f,
    @location(8) color: vec4f,
}

fn has_map(map: u32) -> bool {
    return (material.maps & (1u << map)) != 0u;
}

fn map_uv(map: u32, uvs: vec4f) -> vec2f {
    let placement = material.placements[map];
    let uv = select(uvs.xy, uvs.zw, placement.offset.z > 0.0);
    return placement.axes.xy * uv.x + placement.axes.zw * uv.y + placement.offset.xy;
}

fn vertex_color(world_row: u32, vertex: SurfaceVertex) -> vec4f {
    return material.base_color * vertex.color * instance_tint(world_row);
}

fn with_base_color_map(color: vec4f, uv: vec2f) -> vec4f {
    if has_map(MAP_BASE_COLOR) {
        return color * textureSample(base_color_map, base_color_sampler, uv);
    }
    return color;
}

