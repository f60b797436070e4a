//! The vertex shader against the CPU's skinning, on real files and on made ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use becalm_systems::animation::skin_positions;
use becalm_systems::asset::{Digest, Influences, Mesh, MorphDelta, read_now};
use becalm_systems::frame::{Look, Row};
use becalm_systems::model::source::{Node, Primitive, Skin, Source, SourceMesh};

use crate::studio::*;

/// The same frame with every mesh skinned on the CPU, and left to the GPU as one rigid piece. One instance a mesh.
fn skinned_on_the_cpu(frame: &Frame) -> Frame {
    let mut baked = frame.clone();
    let rows = frame.table.rows();
    let identity = baked.table.allocate(1);
    baked.table.set(identity, Affine3A::IDENTITY.into());
    for draw in &mut baked.camera.list.edit(0).draws {
        let look_row = frame.camera.list.instances[draw.instances.start as usize] + 1;
        let look: Look = bytemuck::cast(rows[look_row as usize]);
        let mesh = &frame.library.meshes[&draw.mesh];
        let weights: &[f32] = bytemuck::cast_slice(&rows[look.morphs as usize..]);

        let mut rigid = Mesh { more_influences: Vec::new(), morphs: None, ..Mesh::clone(mesh) };
        for (vertex, position) in
            rigid.shape.iter_mut().zip(skin_positions(mesh, &rows[look.pose as usize..], weights))
        {
            vertex.position = position.into();
            vertex.influences = Influences { rows: [0; 4], weights: [u16::MAX, 0, 0, 0] };
        }
        rigid.digest = Digest::of([
            bytemuck::cast_slice(&rigid.shape),
            bytemuck::cast_slice(&rigid.surface),
            bytemuck::cast_slice(&rigid.indices),
        ]);
        draw.mesh = rigid.digest;
        baked.library.edit(0).meshes.insert(rigid.digest, Arc::new(rigid));
        baked.table.set(look_row, Row::from(Look { pose: identity, ..look }));
    }
    baked
}

/// Fills the view with a model, part of the way through its first clip.
fn stage(studio: &mut Studio, model: Model) -> Entity {
    let clip = model.rig.clips().first().map(|clip| clip.seconds() * 0.4);
    let pose = clip.map(|seconds| model.rig.pose(0, seconds));
    let (rows, weights) = match &pose {
        Some(pose) => (&pose.rows[..], &pose.morph_weights[..]),
        None => (model.rig.rest_rows(), model.rig.rest_morph_weights()),
    };
    let points = model.batches.iter().flat_map(|batch| skin_positions(&batch.mesh, rows, weights));
    let (low, high) =
        points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let (middle, size) = (low.midpoint(high), low.distance(high));
    let camera = Camera::default().with_range(size * 0.05, size * 20.0);
    studio.look(camera, middle + vec3(0.35, 0.35, 1.15) * size, middle);

    let entity = studio.add(model, Vec3::ZERO);
    if let Some(seconds) = clip {
        studio.world.insert(entity, (Animator::playing(0).with_time(seconds),)).unwrap();
    }
    entity
}

/// Draws the staged model with each point coloured by its place in the world, skinned on each processor in turn.
fn assert_skinning_matches(studio: &mut Studio, name: &str) {
    studio.step();
    let mut frame = studio.frame().clone();
    let by_place = shader(
        "fn surface(given: Surface) -> Surface {
            var out = given;
            out.color = vec4f(0.5 + 0.4 * sin(given.to_eye * 20.0 + given.position * 6.0 / globals.time), 1.0);
            return out;
        }",
    );
    let size = frame.camera.eye.view_from_world.w_axis.length();
    frame.globals.edit(0).insert("time".to_owned(), Vec4::splat(size));
    for material in frame.library.edit(0).materials.values_mut() {
        *material.edit(0) =
            Material { shader: Some(by_place.clone()), double_sided: true, ..unlit(Color::WHITE) };
    }
    let (on_gpu, on_cpu) =
        (studio.draw_unskipped(&frame), studio.draw_unskipped(&skinned_on_the_cpu(&frame)));
    assert!(differences(&on_gpu, &on_cpu, 2) <= 3, "{name} is skinned differently on the GPU");
}

fn model_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let is_model = |path: &Path| path.extension().is_some_and(|ending| ending == "glb" || ending == "gltf");
    let inside = |path: PathBuf| {
        if path.is_dir() { model_files(&path) } else { is_model(&path).then_some(path).into_iter().collect() }
    };
    paths.into_iter().flat_map(inside).collect()
}

/// Also writes `contact-sheet.png` to cargo's folder for tests' files.
#[test]
fn every_public_model_draws_and_is_skinned_as_on_the_cpu() {
    const TILE: u32 = 128;
    const COLUMNS: u32 = 10;
    let Some((folder, mut studio)) = becalm_profiling::test_data::shared("models").zip(Studio::new()) else {
        return;
    };
    studio.world.resource_mut::<Canvas>().size = Vec2::splat(TILE as f32);
    studio.world.insert_resource(Sky::Flat(Color::hex(0x2a3040)));
    studio.world.insert_resource(Post::default());
    studio.world.insert_resource(Environment::default());
    studio.world.spawn((Sun { shadows: false, ..Sun::new(vec3(0.3, -0.7, -1.0)) }, Transform::default()));
    let empty = studio.draw();

    let files = model_files(&folder);
    assert!(!files.is_empty());
    let mut sheet = image::RgbaImage::new(TILE * COLUMNS, TILE * (files.len() as u32).div_ceil(COLUMNS));
    let mut invisible = Vec::new();
    for (index, path) in (0..).zip(&files) {
        let name = path.strip_prefix(&folder).unwrap().display().to_string();
        let entity = stage(&mut studio, read_now(path, std::fs::read).unwrap());
        let picture = studio.draw();
        assert_skinning_matches(&mut studio, &name);
        if differences(&picture, &empty, 4) == 0 {
            invisible.push(name);
        }
        let tile = image::RgbaImage::from_raw(TILE, TILE, picture.rgba).unwrap();
        image::imageops::replace(
            &mut sheet,
            &tile,
            (index % COLUMNS * TILE).into(),
            (index / COLUMNS * TILE).into(),
        );
        studio.world.despawn(entity).unwrap();
    }
    sheet.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join("contact-sheet.png")).unwrap();
    assert!(invisible.is_empty(), "nothing was drawn of {invisible:?}");
}

#[test]
fn ten_weights_and_fourteen_morph_targets_match_the_cpu() {
    let Some(mut studio) = Studio::new() else { return };
    let noise = |seed: usize| Vec3::from([1.3, 2.9, 4.7].map(|rate| (seed as f32 * rate).sin()));
    let vertices = 0..30;
    let influence = |vertex: usize, joint: usize| {
        (joint.min(9) as u16, if joint < 10 { noise(vertex + joint).x.abs() } else { 0.0 })
    };
    let delta = |seed| MorphDelta { position: (noise(seed) * 0.3).into(), normal: [0.0; 3] };
    let primitive = Primitive {
        indices: (0..30).collect(),
        positions: vertices.clone().map(noise).collect(),
        influences: (0..3)
            .map(|set| {
                vertices
                    .clone()
                    .map(|vertex| [0, 1, 2, 3].map(|slot| influence(vertex, set * 4 + slot)))
                    .collect()
            })
            .collect(),
        morphs: (0..14)
            .map(|target| vertices.clone().map(|vertex| delta(target * 31 + vertex)).collect())
            .collect(),
        ..Primitive::default()
    };
    let joint = |index| Node {
        translation: noise(index + 50) * 2.0,
        rotation: Quat::from_scaled_axis(noise(index)),
        ..Node::named("joint")
    };
    let morph_weights = (0..14).map(|target| noise(target).y).collect();
    let body = Node { mesh: Some(0), skin: Some(0), morph_weights, ..Node::named("body") };
    let source = Source {
        nodes: (0..10).map(joint).chain([body]).collect(),
        roots: (0..11).collect(),
        meshes: vec![SourceMesh { primitives: vec![primitive], ..SourceMesh::default() }],
        skins: vec![Skin { joints: (0..10).collect(), inverse_binds: vec![Mat4::IDENTITY; 10] }],
        ..Source::default()
    };
    let model = Model::compile(&source).unwrap();
    assert_eq!(model.batches[0].mesh.more_influences.len(), 2 * model.batches[0].mesh.shape.len());

    stage(&mut studio, model);
    studio.world.insert_resource(Environment::default());
    assert!(covered(&studio.draw()) > 100);
    assert_skinning_matches(&mut studio, "the made model");
}

#[test]
fn a_hidden_part_and_its_shadow_go_without_splitting_the_draw() {
    let Some(mut studio) = Studio::outdoors() else { return };
    let mut builder = ModelBuilder::new("row");
    for index in 0..400 {
        let place = if index == 390 { Vec3::Y * 2.0 } else { vec3(2.5, 0.1, index as f32 * -0.01) };
        let joint = builder.joint(format!("block {index}"), None, place);
        builder.add(joint, Shape::cube(if index == 390 { 1.2 } else { 0.1 }).colored(RED).at(place));
    }
    let model = builder.build().unwrap();
    let name = model.parts[390].clone();
    let row = studio.add(model, Vec3::ZERO);
    let seen = |studio: &mut Studio| {
        let picture = studio.draw();
        (
            [Vec3::Y * 2.6, Vec3::ZERO].map(|point| studio.at(&picture, point)[1] > 200),
            studio.stats.draws.main,
        )
    };
    assert_eq!(seen(&mut studio), ([false; 2], 3));
    studio.edit::<ModelRenderer>(row).hide(&name);
    assert_eq!(seen(&mut studio), ([true; 2], 3));
}
