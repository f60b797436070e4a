struct Globals { stripes: f32 }

fn surface(given: Surface) -> Surface {
    var out = given;
    // A derivative under a branch, which browsers refuse unless told otherwise.
    if sin(given.rest_position.y * globals.stripes) > 0.0 {
        out.color = vec4f(fwidth(given.uv), 1.0, 1.0);
    }
    return out;
}
