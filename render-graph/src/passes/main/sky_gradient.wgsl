// A blend by the height of the line of sight.

fn load_globals() {}

fn backdrop(at: Backdrop) -> vec3f {
    let far = select(scene_numbers.ground.rgb, scene_numbers.zenith.rgb, at.direction.y > 0.0);
    // The horizon's colour is a band, as in a real sky.
    let level = 1.0 - abs(at.direction.y);
    return mix(far, scene_numbers.horizon.rgb, level * level * level);
}
