// One colour.

@fragment
fn fragment_main(at: ScreenPoint) -> @location(0) vec4f {
    return vec4f(scene_numbers.zenith.rgb, 1.0);
}
