// Lights a metallic-roughness surface. A white one that squarely faces a light of strength 1 shows 1.

const ENVIRONMENT_LAST_LEVEL = 3.0;
// The last part of a cascade's reach, over which it gives way to the next.
const CASCADE_BLEND = 0.12;
// In texels: how far a receiver steps off its surface, and towards the light, before it looks up its shadow.
const SHADOW_STEP_OFF = 1.5;
const SHADOW_STEP_TOWARDS = 0.5;

@group(0) @binding(2) var cascade_maps: texture_depth_2d_array;
@group(0) @binding(3) var spot_maps: texture_depth_2d_array;
@group(0) @binding(4) var environment_map: texture_cube<f32>;
@group(0) @binding(5) var shadow_sampler: sampler_comparison;
@group(0) @binding(6) var environment_sampler: sampler;

// What a custom material is given, and gives back. Everything is in the world unless it says otherwise.
struct Surface {
    // Linear, with straight alpha.
    color: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    // How much of the ambient light arrives.
    occlusion: f32,
    normal: vec3f,
    position: vec3f,
    // Where it is in the mesh, which no pose or transform changes.
    rest_position: vec3f,
    to_eye: vec3f,
    uv: vec2f,
    // The instance's own four numbers.
    values: vec4f,
}

// What every light needs to know of a surface.
struct Reflector {
    diffuse: vec3f,
    specular: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    facing: f32,
    spread: f32,
}

fn shadow_row(maps: texture_depth_2d_array, layer: i32, u: vec3f, v: f32, depth: f32) -> vec3f {
    return vec3f(
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(u.x, v), layer, depth),
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(u.y, v), layer, depth),
        textureSampleCompareLevel(maps, shadow_sampler, vec2f(u.z, v), layer, depth),
    );
}

// How much is in shadow under a tent five texels wide. Each bilinear tap weighs two texels a side, so it takes nine.
// On a cleared map every tap is 0, and so is the sum, exactly.
fn filtered_shadow(maps: texture_depth_2d_array, layer: i32, at: vec3f, side: f32) -> f32 {
    let texel = at.xy * side - 0.5;
    let f = fract(texel);
    let centre = texel - f + 0.5;
    let low = 3.0 - 2.0 * f;
    let high = 1.0 + 2.0 * f;
    let first = (centre - 2.0 + (2.0 - f) / low) / side;
    let second = (centre + (2.0 + f) / 5.0) / side;
    let third = (centre + 2.0 + f / high) / side;

    let u = vec3f(first.x, second.x, third.x);
    let depth = saturate(at.z);
    let columns = shadow_row(maps, layer, u, first.y, depth) * low.y
        + shadow_row(maps, layer, u, second.y, depth) * 5.0
        + shadow_row(maps, layer, u, third.y, depth) * high.y;
    return dot(columns, vec3f(low.x, 5.0, high.x)) / 81.0;
}

// `step_off` is in texels.
fn sun_shadow(position: vec3f, step_off: vec3f) -> f32 {
    let depth = depth_from_camera(position);
    var index = u32(dot(step(scene_numbers.reaches, vec4f(depth)), vec4f(1.0)));
    var shadow = 0.0;
    // What the cascades so far have left to the next. Outside a blend the loop runs once.
    var left = 1.0;
    for (; index < scene_numbers.cascade_count && left > 0.0; index++) {
        let texel = scene_numbers.cascades[index].texel;
        let share = left * saturate((1.0 - depth / scene_numbers.cascades[index].reach) / CASCADE_BLEND);
        left -= share;
        if texel > 0.0 {
            let at = scene_numbers.cascades[index].map_from_world * vec4f(position + step_off * texel, 1.0);
            shadow += share * filtered_shadow(cascade_maps, i32(index), at.xyz, scene_numbers.cascades[index].side);
        }
    }
    return shadow;
}

fn spot_shadow(layer: i32, position: vec3f, step_off: vec3f) -> f32 {
    let texel = scene_numbers.spots[layer].texel;
    if texel == 0.0 {
        return 0.0;
    }
    let at = scene_numbers.spots[layer].map_from_world * vec4f(position + step_off * texel, 1.0);
    return filtered_shadow(spot_maps, layer, at.xyz / at.w, scene_numbers.spots[layer].side);
}

fn fifth_power(x: f32) -> f32 {
    let square = x * x;
    return square * square * x;
}

// Lambert, and GGX with an approximate Smith term. `lit` is the cosine of the light's angle to the normal.
fn reflected_light(reflector: Reflector, to_light: vec3f, lit: f32) -> vec3f {
    let halfway = normalize(to_light + reflector.to_eye);
    let aligned = dot(reflector.normal, halfway);
    let spread = reflector.spread;
    let peak = spread / max(aligned * aligned * (spread * spread - 1.0) + 1.0, 1e-6);
    let visible = 0.5 / mix(2.0 * lit * reflector.facing, lit + reflector.facing, spread);
    let fresnel = mix(reflector.specular, vec3f(1.0), fifth_power(saturate(1.0 - dot(halfway, to_light))));
    return (reflector.diffuse + fresnel * (peak * peak * visible)) * lit;
}

fn ambient_light(reflector: Reflector, roughness: f32) -> vec3f {
    let mirrored = mix(reflect(-reflector.to_eye, reflector.normal), reflector.normal, reflector.spread);
    let around = textureSampleLevel(environment_map, environment_sampler, reflector.normal, ENVIRONMENT_LAST_LEVEL);
    let ahead = textureSampleLevel(environment_map, environment_sampler, mirrored, roughness * ENVIRONMENT_LAST_LEVEL);
    let grazing = max(vec3f(1.0 - roughness), reflector.specular);
    let fresnel = mix(reflector.specular, grazing, fifth_power(1.0 - reflector.facing));
    return (around.rgb * reflector.diffuse + ahead.rgb * fresnel) * scene_numbers.ambient;
}

// `face` is the normal before any map bent it, and `receives` says whether shadows fall on it.
fn light_surface(given: Surface, face: vec3f, receives: bool) -> vec3f {
    let roughness = clamp(given.roughness, 0.06, 1.0);
    let metallic = saturate(given.metallic);
    let reflector = Reflector(
        given.color.rgb * (1.0 - metallic),
        mix(vec3f(0.04), given.color.rgb, metallic),
        given.normal,
        given.to_eye,
        clamp(dot(given.normal, given.to_eye), 1e-3, 1.0),
        roughness * roughness,
    );
    var light = ambient_light(reflector, roughness) * given.occlusion;

    let sunlit = dot(given.normal, scene_numbers.to_sun);
    if sunlit > 0.0 {
        var shadow = 0.0;
        if receives {
            shadow = sun_shadow(given.position, face * SHADOW_STEP_OFF + scene_numbers.to_sun * SHADOW_STEP_TOWARDS);
        }
        light += reflected_light(reflector, scene_numbers.to_sun, sunlit) * scene_numbers.sun_light * (1.0 - shadow);
    }

    for (var index = 0u; index < scene_numbers.light_count; index++) {
        let offset = scene_numbers.lights[index].position - given.position;
        let squared = max(dot(offset, offset), 1e-4);
        let range = squared * scene_numbers.lights[index].inverse_range_squared;
        if range >= 1.0 {
            continue;
        }
        let lamp = scene_numbers.lights[index];
        let to_light = offset * inverseSqrt(squared);
        let lit = dot(given.normal, to_light);
        let cone = saturate(lamp.cone_offset - dot(lamp.direction, to_light) * lamp.cone_scale);
        if lit > 0.0 && cone > 0.0 {
            var shadow = 0.0;
            if receives && lamp.shadow.x >= 0 {
                let step_off = face * SHADOW_STEP_OFF + to_light * SHADOW_STEP_TOWARDS;
                shadow = spot_shadow(lamp.shadow.x, given.position, step_off * -dot(offset, lamp.direction));
            }
            let fade = cone * (1.0 - range * range);
            light += reflected_light(reflector, to_light, lit) * lamp.light * (fade * fade / squared * (1.0 - shadow));
        }
    }
    return light;
}

