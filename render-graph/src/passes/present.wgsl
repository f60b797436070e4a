// Scales the picture onto the surface.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

@fragment
fn fragment_main(at: ScreenPoint) -> @location(0) vec4f {
    let encoded = textureSampleLevel(picture, smooth_sampler, at.uv, 0.0).rgb;
    if TARGET_ENCODES {
        return vec4f(decode_srgb(encoded), 1.0);
    }
    return vec4f(encoded, 1.0);
}
