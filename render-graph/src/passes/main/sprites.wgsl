// Quads that face the camera.

const SPRITE_ROUND = 1u;
const SPRITE_ON_TOP = 2u;
const SPRITE_PLAIN = 4u;

@group(1) @binding(0) var sprite_image: texture_2d<f32>;
@group(1) @binding(1) var sprite_sampler: sampler;

struct Sprite {
    // The anchor, then the rotation.
    @location(0) place: vec4f,
    @location(1) rect: vec4f,
    @location(2) uv: vec4f,
    @location(3) color: vec4f,
    @location(4) flags: u32,
}

struct SpritePoint {
    @builtin(position) clip: vec4f,
    // The texture coordinates, then the place in the quad from -1 to 1.
    @location(0) uv: vec4f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) flags: u32,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, sprite: Sprite) -> SpritePoint {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    let offset = mix(sprite.rect.xy, sprite.rect.zw, corner);
    let turned = offset * cos(sprite.place.w) + vec2f(-offset.y, offset.x) * sin(sprite.place.w);
    let position = sprite.place.xyz + scene_numbers.right.xyz * turned.x + scene_numbers.up.xyz * turned.y;

    var clip = scene_numbers.clip_from_world * vec4f(position, 1.0);
    var color = sprite.color;
    if (sprite.flags & SPRITE_ON_TOP) == 0u {
        color = through_fog(color, sprite.place.xyz);
    } else if clip.z >= 0.0 && clip.z <= clip.w {
        clip.z = clip.w * 0.99999;
    }
    return SpritePoint(clip, vec4f(mix(sprite.uv.xy, sprite.uv.zw, corner), corner * 2.0 - 1.0), color, sprite.flags);
}

@fragment
fn fragment_main(at: SpritePoint) -> @location(0) vec4f {
    let texel = textureSample(sprite_image, sprite_sampler, at.uv.xy);
    var color = at.color * select(vec4f(texel.rgb * texel.a, texel.a), vec4f(1.0), (at.flags & SPRITE_PLAIN) != 0u);
    if (at.flags & SPRITE_ROUND) != 0u {
        color *= 1.0 - smoothstep(0.35, 1.0, length(at.uv.zw));
    }
    return color;
}
