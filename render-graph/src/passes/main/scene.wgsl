// The camera, the lights and the sky, which all of the main pass shares.

struct ShadowMap {
    // To texture coordinates and depth.
    map_from_world: mat4x4f,
    // The width of a texel in metres, at one metre from a spot light. 0 if the map has no casters.
    texel: f32,
    reach: f32,
    side: f32,
    padding: f32,
}

struct LocalLight {
    position: vec3f,
    inverse_range_squared: f32,
    light: vec3f,
    cone_scale: f32,
    direction: vec3f,
    cone_offset: f32,
    // In `x`, its map's layer or -1.
    shadow: vec4i,
}

struct SceneNumbers {
    clip_from_world: mat4x4f,
    // The camera's place and 1, or the way back to an orthographic camera and 0.
    eye: vec4f,
    // The rows of the camera's matrix.
    right: vec4f,
    up: vec4f,
    back: vec4f,
    // The slopes of the view's edges, then the picture's size in pixels.
    lens: vec4f,
    to_sun: vec3f,
    light_count: u32,
    sun_light: vec3f,
    cascade_count: u32,
    ambient: vec3f,
    fog_start: f32,
    fog_color: vec3f,
    // One over the depth of the fog, or 0.
    fog_rate: f32,
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
    reaches: vec4f,
    cascades: array<ShadowMap, 4>,
    spots: array<ShadowMap, 4>,
    lights: array<LocalLight, 64>,
}

@group(0) @binding(0) var<uniform> scene_numbers: SceneNumbers;

// The most light that a half float holds with room to spare. Infinity would spread through the bloom.
const MOST_LIGHT = vec3f(30000.0);

fn depth_from_camera(position: vec3f) -> f32 {
    return -dot(scene_numbers.back, vec4f(position, 1.0));
}

// Fades a premultiplied colour into the fog.
fn through_fog(color: vec4f, position: vec3f) -> vec4f {
    var seen = color.rgb;
    if scene_numbers.fog_rate > 0.0 {
        let eye = scene_numbers.eye;
        let away = select(depth_from_camera(position), distance(position, eye.xyz), eye.w > 0.0);
        let thickness = saturate((away - scene_numbers.fog_start) * scene_numbers.fog_rate);
        seen = mix(seen, scene_numbers.fog_color * color.a, thickness);
    }
    return vec4f(clamp(seen, vec3f(0.0), MOST_LIGHT), color.a);
}

