@group(0) @binding(0) var<uniform> color: vec4f;
@group(0) @binding(1) var scene: texture_2d<f32>;

@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return color - textureLoad(scene, vec2u(pixel.xy), 0);
}
