//! A game's own WGSL.

use becalm_systems::shader::ShaderKind;

use crate::studio::*;

const PAINT: &str = "
struct Globals { unused: vec2f, paint: vec3f, steps: u32 }

fn surface(given: Surface) -> Surface {
    var out = given;
    out.color = vec4f(globals.paint * given.values.x * f32(globals.steps), 1.0);
    return out;
}";

fn with_shader(text: &str) -> Material {
    Material { shader: Some(shader(text)), ..unlit(RED) }
}

#[test]
fn a_custom_material_reads_globals_and_each_skinned_instances_values_in_one_draw() {
    let Some(mut studio) = Studio::new() else { return };
    let material = studio.assets().add(with_shader(PAINT));
    let left = studio.add(mannequin(), vec3(-1.0, -1.0, 0.0));
    studio.edit::<ModelRenderer>(left).material = Some(material);
    studio.draw();
    let draws = studio.stats.draws.main;
    let right = studio.copy(left, vec3(1.0, -1.0, 0.0));
    for (entity, value) in [(left, 0.1), (right, 0.4)] {
        studio.edit::<ModelRenderer>(entity).values.x = value;
        studio.world.insert(entity, (Animator::playing("Wave").with_phase(value),)).unwrap();
    }
    studio.world.resource_mut::<Globals>().set("steps", 2.0);
    for paint in [vec3(0.0, 1.0, 0.5), Vec3::X] {
        studio.world.resource_mut::<Globals>().set("paint", paint);
        let picture = studio.draw_both_ways();
        assert_shows(studio.at(&picture, vec3(-1.0, 0.1, 0.0)), (paint * 0.2).into(), 1);
        assert_shows(studio.at(&picture, vec3(1.0, 0.1, 0.0)), (paint * 0.8).into(), 1);
        assert_eq!(studio.stats.draws.main, draws);
    }
}

#[test]
fn a_backdrop_knows_its_place_and_the_time() {
    let Some(mut studio) = Studio::new() else { return };
    let text = "fn backdrop(at: Backdrop) -> vec3f { return vec3f(step(vec2f(0.5), at.uv), globals.time * at.size.x / 64.0); }";
    studio.world.insert_resource(Sky::Backdrop(shader(text)));
    studio.add(Shape::quad(Vec2::ONE).with_material(unlit(RED)), Vec3::ZERO);
    studio.world.resource_mut::<Time>().advance(0.25);
    let picture = studio.draw_both_ways();
    assert_shows(studio.at(&picture, vec3(1.5, 1.5, 0.0)), [1.0, 0.0, 0.25], 1);
    assert_shows(studio.at(&picture, vec3(-1.5, -1.5, 0.0)), [0.0, 1.0, 0.25], 1);
    assert_shows(studio.at(&picture, Vec3::ZERO), [1.0, 0.0, 0.0], 1);
}

#[test]
fn a_mistake_gives_file_and_line_and_the_game_goes_on() {
    let Some(mut studio) = Studio::new() else { return };
    let material = studio.assets().add(Material::default());
    let square = studio.add_square(unlit(RED));
    studio.edit::<ModelRenderer>(square).material = Some(material.clone());
    for (text, line, word) in [
        (PAINT.replace("given.values", "given.valeus"), 6, "valeus"),
        (PAINT.replace("var out = given;", "var out = given"), 6, ";"),
        (PAINT.replace("return out;", "return 1.0;"), 7, "Surface"),
        (PAINT.replace("f32(globals.steps)", "given.uv"), 6, "Multiply"),
        (PAINT.replace("given: Surface", "given: Surface, more: f32"), 4, "arguments"),
        (PAINT.replace("return out;\n}", "return out;\n"), 8, "expected"),
        ("\nfn backdrop(at: Backdrop) -> vec3f { return vec3f(); }".to_owned(), 2, "fn surface"),
    ] {
        studio.assets().set(&material, with_shader(&text));
        studio.prepare();
        let picture = studio.draw();
        assert_eq!(studio.at(&picture, Vec3::ZERO), [255, 0, 0]);
        let [error] = &studio.renderer.shader_errors()[..] else { panic!("not one error in {text}") };
        assert!(error.to_string().starts_with(&format!("test.wgsl:{line}: ")), "{error}");
        assert!(error.message.contains(word) && !error.message.contains('\n'), "{error}");
    }

    studio.assets().set(&material, with_shader(PAINT));
    assert_eq!(covered(&studio.draw()), 0);
    assert_eq!(studio.renderer.shader_errors(), []);
}

#[test]
fn a_wrong_backdrop_leaves_a_plain_sky() {
    let Some(mut studio) = Studio::new() else { return };
    studio
        .world
        .insert_resource(Sky::Backdrop(shader("fn backdrop(at: Backdrop) -> vec3f {\n return nope;\n}")));
    assert_eq!(covered(&studio.draw()), (SIDE * SIDE) as usize);
    assert_eq!(studio.renderer.shader_errors()[0].line, 2);
}

#[test]
fn a_shader_file_is_followed_as_it_loads_and_reloads() {
    let Some(mut studio) = Studio::new() else { return };
    let surface = |rgb| {
        format!(
            "fn surface(given: Surface) -> Surface {{ var out = given; out.color = vec4f(from_hex({rgb}), 1.0); return out; }}"
        )
    };
    let [paint, sky] = ["paint.wgsl", "sky.wgsl"].map(|path| Shader::load(studio.assets(), path));
    studio.world.insert_resource(Sky::Backdrop(sky));
    studio.add_square(Material { shader: Some(paint), ..unlit(RED) });
    let picture = studio.draw();
    assert_eq!(studio.at(&picture, Vec3::ZERO), [255, 0, 0]);

    for (rgb, bytes) in [("0x20c040", [0x20, 0xc0, 0x40]), ("0x8000ff", [0x80, 0x00, 0xff])] {
        let backdrop = format!("fn backdrop(at: Backdrop) -> vec3f {{ return from_hex({rgb}); }}");
        for (path, text) in [("paint.wgsl", surface(rgb)), ("sky.wgsl", backdrop)] {
            let file = studio.assets().load(path);
            studio.assets().set(&file, Shader::new(path, &text).unwrap());
        }
        let picture = studio.draw();
        assert_eq!([Vec3::ZERO, Vec3::X * 1.5].map(|point| studio.at(&picture, point)), [bytes; 2]);
    }
}

#[test]
fn every_example_in_the_manual_compiles() {
    let Some(mut studio) = Studio::new() else { return };
    let blocks = include_str!("../../../docs/shaders.md").split("```wgsl").skip(1);
    let mut materials = Vec::new();
    for shader in blocks.map(|block| shader(block.split("```").next().unwrap())) {
        match shader.kind {
            ShaderKind::Backdrop => studio.world.insert_resource(Sky::Backdrop(shader)),
            _ => materials.push(studio.assets().add(Material { shader: Some(shader), ..matt() })),
        }
        studio.prepare();
        assert_eq!(studio.renderer.shader_errors(), []);
    }
    assert!(!materials.is_empty());
}
