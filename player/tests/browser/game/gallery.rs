//! `scene=gallery`: every pass and kind of material, around the still mannequin.

use std::sync::Arc;

use becalm::prelude::*;
use becalm::systems::asset::{Map, MorphDelta, Topology};
use becalm::systems::model::source::{Node, Primitive, Source, SourceMesh};
use becalm::systems::shader::Shader;

pub fn plugin(app: &mut App) {
    let is_chosen =
        |options: Res<Options>| options.params.get("scene").is_some_and(|scene| scene == "gallery");
    app.add_startup_system(hang_the_gallery.run_if(is_chosen)).add_system(draw_gizmos.run_if(is_chosen));
}

fn hang_the_gallery(
    mut assets: ResMut<Assets>,
    (mut sky, mut post, mut globals): (ResMut<Sky>, ResMut<Post>, ResMut<Globals>),
    mut commands: Commands,
) -> Result<()> {
    *sky = Sky::Backdrop(Shader::new("dusk.wgsl", include_str!("dusk.wgsl"))?.into());
    post.bloom = 0.2;
    globals.set("stripes", 30.0);
    let stripes = include_str!("stripes.wgsl");
    let shaded = |file, text: &str| {
        anyhow::Ok(Material { shader: Some(Shader::new(file, text)?.into()), ..Material::default() })
    };

    let texels = [[255, 128, 200, 255], [128, 255, 200, 0], [0, 128, 200, 0], [128, 0, 200, 255]];
    let map = Some(Map::from(Arc::new(Texture::from_linear_rgba([2, 2], texels.concat())?)));
    let materials = [
        shaded("stripes.wgsl", stripes)?,
        shaded("wrong.wgsl", &stripes.replace("rest_position", "rest_positoin"))?,
        Material { metallic: 1.0, roughness: 0.2, normal_map: map.clone(), ..Material::default() },
        Material {
            alpha: AlphaMode::Mask(0.5),
            double_sided: true,
            base_color_map: map,
            ..Material::default()
        },
        Color::hex(0x4060ff).with_alpha(0.5).into(),
        Material { emissive: Color::hex(0xff8020).brightened(6.0), ..Material::default() },
    ];
    for (index, material) in (0_u8..).zip(materials) {
        let model = assets.add(Model::from(Shape::sphere(0.3).with_material(material)));
        let place = Transform::from_xyz(f32::from(index) * 0.7 - 1.75, 0.4, 1.0);
        commands.spawn((ModelRenderer::new(model), place.with_scale(vec3(-1.0, 1.0, 1.0))));
    }

    let morphed = ModelRenderer::new(assets.add(morphed_triangles()?));
    commands.spawn((morphed, Transform::from_xyz(1.0, 0.2, 0.0), Bar::above(1.5)));
    let spot = SpotLight { color: Color::hex(0xff4080), ..SpotLight::default() };
    commands.spawn((spot, Transform::from_xyz(2.0, 3.0, 2.0).looking_at(Vec3::ZERO)));
    commands.spawn((PointLight::default(), Transform::from_xyz(-2.5, 1.0, -2.0)));
    Ok(())
}

/// Three corners that a morph target lifts, as a face, as lines and as points.
fn morphed_triangles() -> Result<Model> {
    let primitive = |topology, x: f32, indices: &[u32]| Primitive {
        topology,
        indices: indices.to_vec(),
        positions: [0.0, 0.5, 0.25].map(|along| Vec3::X * (x + along)).to_vec(),
        morphs: vec![
            [0.0, 0.0, 1.0].map(|y| MorphDelta { position: [0.0, y, 0.0], normal: [0.0; 3] }).to_vec(),
        ],
        ..Primitive::default()
    };
    let primitives = vec![
        primitive(Topology::Triangles, 0.0, &[0, 1, 2]),
        primitive(Topology::Lines, 0.6, &[0, 2, 2, 1]),
        primitive(Topology::Points, 1.2, &[0, 1, 2]),
    ];
    Model::compile(&Source {
        nodes: vec![Node { mesh: Some(0), morph_weights: vec![1.0], ..Node::named("triangles") }],
        roots: vec![0],
        meshes: vec![SourceMesh { primitives, ..SourceMesh::default() }],
        ..Source::default()
    })
}

fn draw_gizmos(mut gizmos: ResMut<Gizmos>) {
    gizmos.circle(Vec3::Y, Vec3::Y, 0.6, Color::hex(0xffff00));
}
