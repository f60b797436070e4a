// Fits light to the display, and lays the overlay on top.

struct Grading {
    exposure: f32,
    bloom: f32,
    // The brightness at which highlights start to roll off.
    shoulder: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> grading: Grading;
@group(0) @binding(1) var scene: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var overlay: texture_2d<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;

// Leaves all below the shoulder alone. Above it the brightest channel nears 1, and the others follow it to white.
fn roll_off(light: vec3f) -> vec3f {
    let peak = max(light.r, max(light.g, light.b));
    if peak <= grading.shoulder {
        return light;
    }
    let room = 1.0 - grading.shoulder;
    let fitted = 1.0 - room * room / (peak - grading.shoulder + room);
    return mix(vec3f(fitted), light * (fitted / peak), 1.0 / (1.0 + 0.15 * (peak - fitted)));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

// Breaks up bands in a gradient. It is under half a step, so a colour that a byte can hold stays that byte.
fn dither(pixel: vec2u) -> f32 {
    let crossed = pixel.x ^ pixel.y;
    let order = ((crossed & 1u) << 3u) | ((pixel.y & 1u) << 2u) | (crossed & 2u) | ((pixel.y & 2u) >> 1u);
    return (f32(order) / 15.0 - 0.5) * (0.7 / 255.0);
}

@fragment
fn fragment_main(at: ScreenPoint) -> @location(0) vec4f {
    let light = textureSampleLevel(scene, smooth_sampler, at.uv, 0.0).rgb
        + textureSampleLevel(glow, smooth_sampler, at.uv, 0.0).rgb * grading.bloom;
    let lines = textureSampleLevel(overlay, smooth_sampler, at.uv, 0.0);
    let shown = saturate(roll_off(light * grading.exposure)) * (1.0 - lines.a) + lines.rgb;
    return vec4f(encode_srgb(shown) + dither(vec2u(at.pixel.xy)), 1.0);
}
