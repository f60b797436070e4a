// One step of the bloom: halving with a threshold, halving, or doubling and mixing with the level above.

struct BloomStep {
    threshold: f32,
    // The share of the coarser level. 0 for a step down.
    spread: f32,
    padding: vec2f,
}

@group(0) @binding(0) var<uniform> bloom_step: BloomStep;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var finer: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;

// One glinting pixel may not flood the picture.
const BRIGHTEST = 64.0;

fn tap(uv: vec2f) -> vec3f {
    return textureSampleLevel(source, smooth_sampler, uv, 0.0).rgb;
}

fn four_taps(uv: vec2f, a: vec2f, b: vec2f) -> vec3f {
    return tap(uv + a) + tap(uv - a) + tap(uv + b) + tap(uv - b);
}

// What lies above the threshold, eased in from half of it.
fn excess(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, 1e-4));
    let knee = bloom_step.threshold * 0.5;
    let eased = clamp(peak - knee, 0.0, 2.0 * knee);
    let above = max(eased * eased / (4.0 * knee + 1e-4), peak - bloom_step.threshold);
    return light * (min(above, BRIGHTEST) / peak);
}

@fragment
fn fragment_main(at: ScreenPoint) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let corners = four_taps(at.uv, texel, vec2f(texel.x, -texel.y));
    if bloom_step.spread == 0.0 {
        return vec4f(excess((corners + tap(at.uv) * 4.0) / 8.0), 1.0);
    }
    let sides = four_taps(at.uv, vec2f(texel.x, 0.0), vec2f(0.0, texel.y));
    let wide = (corners + sides * 2.0 + tap(at.uv) * 4.0) / 16.0;
    return vec4f(mix(textureSampleLevel(finer, smooth_sampler, at.uv, 0.0).rgb, wide, bloom_step.spread), 1.0);
}
