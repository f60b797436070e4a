// Colours are premultiplied and stay sRGB-encoded, so that they blend as a page's do.

override TARGET_ENCODES: bool;

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) tint: vec4f,
}

@vertex
fn vertex_main(
    @location(0) point: vec2f,
    @location(1) uv: vec2f,
    @location(2) tint: vec4f,
    @location(3) canvas: vec2f,
) -> Corner {
    return Corner(vec4f(mix(vec2f(-1.0, 1.0), vec2f(1.0, -1.0), point / canvas), 0.0, 1.0), uv, tint);
}

@fragment
fn fragment_main(at: Corner) -> @location(0) vec4f {
    let color = at.tint * textureSampleLevel(image, smooth_sampler, at.uv, 0.0);
    return select(color, vec4f(decode_srgb(color.rgb), color.a), TARGET_ENCODES);
}
