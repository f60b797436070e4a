//! A game's own nodes, and the last node.

use std::assert_matches;

use becalm_render_graph::graph::{Attachments, Declaration, GraphError, Recorder};
use becalm_render_graph::{Node, Readback, Resident, passes};
use becalm_systems::scene::NodeSlots;

use crate::studio::*;

/// Takes the scene from the colour in the slot "negative".
#[derive(Default)]
struct Negative(Option<(wgpu::RenderPipeline, wgpu::Buffer)>);

impl Node for Negative {
    fn name(&self) -> &str {
        "negative"
    }

    fn declare(&self, frame: &Frame, _: &Resident, node: &mut Declaration) {
        node.need_slot(frame, "negative").edit(passes::HDR);
    }

    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let device = &resident.gpu().device;
        let (pipeline, color) = self.0.get_or_insert_with(|| {
            let module = &device.create_shader_module(wgpu::include_wgsl!("negative.wgsl"));
            let (entry_point, targets) = (None, &[Some(passes::LIGHT.into())]);
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point,
                    compilation_options: Default::default(),
                    targets,
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            (
                pipeline,
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size: 16,
                    usage,
                    mapped_at_creation: false,
                }),
            )
        });
        resident.write(color, &frame.slots["negative"]);
        let scene = recorder.view(passes::HDR);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: color.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&scene) },
            ],
        });
        let mut pass = recorder.begin(Attachments::color(passes::HDR));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

#[test]
fn a_games_node_edits_the_picture_and_skips_itself() {
    let Some(mut studio) = Studio::new() else { return };
    studio.world.insert_resource(Sky::Flat(RED));
    studio.add_node(Negative::default);
    assert_eq!(studio.draw_both_ways().pixel(0, 0), [255, 0, 0, 255]);
    assert_eq!(studio.work("negative"), (Verdict::Empty("negative"), 0));

    studio.world.resource_mut::<NodeSlots>().set("negative", &[Vec4::ONE]);
    assert_eq!(studio.draw_both_ways().pixel(0, 0), [0, 255, 255, 255]);
    assert_eq!((studio.work("main").0, studio.stats.draws.post), (Verdict::Unchanged, 2));

    studio.world.resource_mut::<Post>().exposure = 2.0;
    studio.draw_both_ways();
    assert_eq!(studio.work("negative"), (Verdict::Unchanged, 0));

    studio.world.resource_mut::<NodeSlots>().clear("negative");
    assert_eq!(studio.draw().pixel(0, 0), [255, 0, 0, 255]);
    assert!(studio.renderer.graphviz().contains(r"negative\nskipped: no negative"));
}

#[test]
fn a_node_that_makes_no_graph_is_reported_and_left_out() {
    struct Lost;

    impl Node for Lost {
        fn name(&self) -> &str {
            "lost"
        }

        fn declare(&self, _: &Frame, _: &Resident, node: &mut Declaration) {
            node.edit("HDR");
        }

        fn run(&mut self, _: &Frame, _: &mut Resident, _: &mut Recorder) {
            unreachable!("it is not in the graph");
        }
    }

    let Some(mut studio) = Studio::new() else { return };
    studio.world.insert_resource(Sky::Flat(RED));
    studio.add_node(|| Lost);
    assert_eq!(studio.draw().pixel(0, 0), [255, 0, 0, 255]);
    assert_matches!(studio.renderer.graph_error(), Some(GraphError::NobodyWrites { name: "HDR", .. }));
}

#[test]
fn presenting_scales_the_picture_and_gives_the_same_bytes_on_any_surface() {
    let Some(mut studio) = Studio::new() else { return };
    let color = Color::hex(0xffb230);
    studio.add(Shape::quad(Vec2::splat(2.0)).with_material(unlit(color)), vec3(-1.0, 1.0, 0.0));
    studio.draw();
    for format in [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb] {
        let surface = Readback::target(&studio.gpu, [100, 100], format);
        let mut hud_draws = 0;
        studio.renderer.present(&surface, Some(&mut |_| hud_draws += 1));
        let shown = Readback::start(&studio.gpu, &surface).wait().unwrap();
        assert_eq!(
            (shown.pixel(47, 47), shown.pixel(53, 47), hud_draws),
            (color.to_srgb_bytes(), [0, 0, 0, 255], 1)
        );
    }
}

#[test]
fn gpu_times_come_back_for_each_pass_that_ran() {
    let Some(mut studio) = Studio::outdoors() else { return };
    studio.add(Shape::cube(1.0), Vec3::Y);
    studio.draw();
    assert_eq!(studio.stats.gpu_ms, None);
    if !studio.gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return becalm_profiling::test_data::skip("this GPU has no timestamp queries").unwrap_or(());
    }
    let passes: u32 = studio.renderer.plan().steps.iter().map(|step| step.cost.passes).sum();
    let times = studio.renderer.take_gpu_times().unwrap();
    assert_eq!((times.spans.len(), studio.renderer.take_gpu_times()), (passes as usize, None));
    let ms = times.by_stage();
    assert!(ms.shadow > 0.0 && ms.main > 0.0 && ms.post > 0.0, "{ms:?}");
    assert!(studio.renderer.graphviz().lines().any(|line| line.contains("\"main") && !line.contains("n/a")));

    studio.draw();
    assert_eq!(studio.stats.gpu_ms, Some(ms));
    studio.renderer.set_timing(false);
    studio.world.resource_mut::<Post>().exposure = 2.0;
    studio.draw();
    assert_eq!((studio.stats.gpu_ms, studio.renderer.take_gpu_times()), (None, None));
}
