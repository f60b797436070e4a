struct Globals { time: f32, glow: f32 }

fn surface(given: Surface) -> Surface {
    var out = given;
    out.color = vec4f(0.0, 0.0, 0.0, 1.0);
    out.emissive = vec3f(globals.glow, fract(globals.time), given.values.x);
    return out;
}
