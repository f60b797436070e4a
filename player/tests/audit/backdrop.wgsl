struct Globals { drift: f32 }

fn backdrop(at: Backdrop) -> vec3f {
    return vec3f(globals.drift, 0.2, 0.4);
}
