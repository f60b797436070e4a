//! The main pass: solid models, the sky, blended models and sprites, in one multisampled pass of linear light.

mod environment;
pub(crate) mod mesh;
mod scene;
pub(crate) mod sky;
pub(crate) mod sprites;

use becalm_systems::asset::AlphaMode;
use becalm_systems::frame::{Draw, Frame};

use super::shadow::Maps;
use super::{Antialiased, DEPTH, HDR, LIGHT, SCENE_DEPTH, samples, size};
use crate::graph::{Declaration, Recorder, Target};
use crate::resident::Stream;
use crate::{Node, Resident, Stage};

const COLOR: Antialiased = Antialiased { resolved: HDR, samples: "hdr samples" };

#[derive(Default)]
pub(crate) struct Main {
    scene: scene::Scene,
    instances: Stream,
    sprites: sprites::Sprites,
}

impl Node for Main {
    fn name(&self) -> &str {
        "main"
    }

    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration) {
        let (camera, size) = (&frame.camera, size(frame, resident));
        node.stage(Stage::Main)
            .watch([camera.version, camera.eye.version(), camera.list.version(), frame.sprites.version()])
            .watch([
                frame.lighting.version(),
                frame.sky.version(),
                frame.globals.version(),
                samples(frame).into(),
            ])
            .write(SCENE_DEPTH, Target::transient(size, DEPTH).samples(samples(frame)));
        COLOR.declare(frame, node, Target::transient(size, LIGHT).kept());
        for (name, view) in Maps::Cascades.of(frame).chain(Maps::Spots.of(frame)) {
            node.read(name).watch(view.eye.version());
        }
    }

    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let list = &frame.camera.list;
        let scene = self.scene.group(frame, resident, recorder);
        let instances = self.instances.follow(&resident.uploader, list.version(), &list.instances);
        let is_blended = |draw: &Draw| {
            frame
                .library
                .materials
                .get(&draw.material)
                .is_some_and(|material| material.alpha == AlphaMode::Blend)
        };
        let (solid, blended) =
            list.draws.split_at(list.draws.iter().position(is_blended).unwrap_or(list.draws.len()));

        let mut pass = recorder.begin(COLOR.attachments(frame));
        pass.set_bind_group(0, &scene, &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        mesh::draw(frame, resident, &mut pass, solid);
        // After the solid models, so that it is shaded only where it shows.
        sky::draw(frame, resident, &mut pass);
        mesh::draw(frame, resident, &mut pass, blended);
        self.sprites.draw(frame, resident, &mut pass);
    }
}
