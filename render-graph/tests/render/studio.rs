//! A small scene, and a renderer to draw it.

use std::sync::OnceLock;

pub use becalm_ecs::prelude::*;
pub use becalm_render_graph::graph::Verdict;
pub use becalm_render_graph::{Gpu, Picture, RenderStats, Renderer, wgpu};
pub use becalm_systems::frame::Frame;
use becalm_systems::picture;
pub use becalm_systems::prelude::*;
pub use becalm_systems::scene::Canvas;
pub use becalm_systems::shader::Shader;

pub const SIDE: u32 = 64;
pub const RED: Color = Color::linear(1.0, 0.0, 0.0);
pub const GREEN: Color = Color::linear(0.0, 1.0, 0.0);
pub const BLUE: Color = Color::linear(0.0, 0.0, 1.0);

pub struct Studio {
    pub world: World,
    pub camera: Entity,
    pub gpu: Gpu,
    pub renderer: Renderer,
    pub stats: RenderStats,
    schedule: Schedule,
    /// Draws with every skip off.
    thorough: Renderer,
}

impl Studio {
    /// A black sky, no light and no tone curve, seen down −Z by an orthographic camera 4 m high.
    pub fn new() -> Option<Self> {
        static GPU: OnceLock<Result<Gpu, String>> = OnceLock::new();
        let gpu = match GPU
            .get_or_init(|| pollster::block_on(Gpu::headless()).map_err(|error| error.to_string()))
        {
            Ok(gpu) => gpu.clone(),
            Err(error) => return becalm_profiling::test_data::skip(error),
        };
        let mut blueprint = Blueprint::default();
        blueprint.add_plugin(picture::plugin);
        let (mut world, schedule) = blueprint.build().unwrap();
        world.insert_resource(Canvas { size: Vec2::splat(SIDE as f32), ..Canvas::default() });
        world.insert_resource(Quality {
            cascade_size: 128,
            spot_size: 128,
            shadow_distance: 20.0,
            ..Quality::default()
        });
        world.insert_resource(Sky::Flat(Color::BLACK));
        world.insert_resource(Post { tone_map: ToneMap::Clamp, ..Post::default() });
        world.insert_resource(Environment { ambient_strength: 0.0, ..Environment::default() });
        let camera = world.spawn((Camera::orthographic(4.0), Transform::from_xyz(0.0, 0.0, 5.0)));

        let (renderer, mut thorough) = (Renderer::new(&gpu), Renderer::new(&gpu));
        thorough.set_skipping(false);
        Some(Self { world, camera, gpu, renderer, stats: RenderStats::default(), schedule, thorough })
    }

    /// The same, seen in perspective from above and in front, with a white floor and a sun straight overhead.
    pub fn outdoors() -> Option<Self> {
        let mut studio = Self::new()?;
        studio.look(Camera::default(), vec3(0.0, 5.0, 6.0), Vec3::ZERO);
        studio.world.spawn((Sun { strength: 0.8, ..Sun::new(Vec3::NEG_Y) }, Transform::default()));
        studio.add_floor();
        Some(studio)
    }

    pub fn add_floor(&mut self) -> Entity {
        let floor = self.add(Shape::plane(Vec2::splat(40.0)).with_material(matt()), Vec3::ZERO);
        self.edit::<ModelRenderer>(floor).cast_shadows = false;
        floor
    }

    pub fn look(&mut self, camera: Camera, from: Vec3, at: Vec3) {
        self.world.insert(self.camera, (camera, Transform::from_translation(from).looking_at(at))).unwrap();
    }

    pub fn add(&mut self, model: impl Into<Model>, at: Vec3) -> Entity {
        let model = self.assets().add(model.into());
        self.world.spawn((ModelRenderer::new(model), Transform::from_translation(at)))
    }

    /// Another instance of the same model.
    pub fn copy(&mut self, original: Entity, at: Vec3) -> Entity {
        let renderer = self.world.get::<ModelRenderer>(original).unwrap().clone();
        self.world.spawn((renderer, Transform::from_translation(at)))
    }

    /// A square of 2 m at the origin, which faces the camera of [`Self::new`].
    pub fn add_square(&mut self, material: Material) -> Entity {
        self.add(Shape::quad(Vec2::splat(2.0)).with_material(material), Vec3::ZERO)
    }

    pub fn edit<T: Send + Sync + 'static>(&mut self, entity: Entity) -> &mut T {
        self.world.get_mut(entity).unwrap()
    }

    pub fn assets(&mut self) -> &mut Assets {
        self.world.resource_mut()
    }

    pub fn frame(&self) -> &Frame {
        self.world.resource()
    }

    /// Runs the systems, with no time passing.
    pub fn step(&mut self) {
        self.world.resource_mut::<Time>().advance(0.0);
        self.schedule.run(&mut self.world, &Threads::single()).unwrap();
    }

    /// Steps, prepares all that is loaded, and says how many calls that took.
    pub fn prepare(&mut self) -> usize {
        self.step();
        std::iter::from_fn(|| self.renderer.prepare(self.world.resource()).then_some(())).count()
    }

    pub fn draw(&mut self) -> Picture {
        self.step();
        self.stats = self.renderer.render(self.world.resource());
        self.read(&self.renderer)
    }

    /// Draws a frame that was made by hand, trusting none of its versions.
    pub fn draw_unskipped(&mut self, frame: &Frame) -> Picture {
        self.thorough.render(frame);
        assert_eq!(self.thorough.plan().verdict("bloom blur"), Some(Verdict::Run));
        self.read(&self.thorough)
    }

    /// Draws with skips on and off, and checks that every bit is the same.
    #[track_caller]
    pub fn draw_both_ways(&mut self) -> Picture {
        let skipped = self.draw();
        assert_eq!(differences(&skipped, &self.draw_unskipped(&self.frame().clone()), 0), 0);
        skipped
    }

    pub fn add_node<N: becalm_render_graph::Node + 'static>(&mut self, make: impl Fn() -> N) {
        self.renderer.add_node(Box::new(make()));
        self.thorough.add_node(Box::new(make()));
    }

    /// The colour of `picture` where a point of the world lands.
    pub fn at(&self, picture: &Picture, point: Vec3) -> [u8; 3] {
        let eye = &self.frame().camera.eye;
        let clip = (eye.clip_from_view * eye.view_from_world).project_point3(point);
        let [x, y] = [(clip.x + 1.0) * picture.size[0] as f32, (1.0 - clip.y) * picture.size[1] as f32];
        let [r, g, b, _] = picture.pixel(x as u32 / 2, y as u32 / 2);
        [r, g, b]
    }

    /// A node's verdict, and how many passes it began.
    pub fn work(&self, node: &str) -> (Verdict, u32) {
        let step = self.renderer.plan().step(node).unwrap();
        (step.verdict, step.cost.passes)
    }

    fn read(&self, renderer: &Renderer) -> Picture {
        let picture = renderer.read_picture().unwrap().wait().unwrap();
        assert_eq!(self.gpu.error(), None);
        picture
    }
}

pub fn matt() -> Material {
    Material { roughness: 1.0, ..Material::default() }
}

pub fn unlit(color: Color) -> Material {
    Material { unlit: true, ..color.into() }
}

/// A map of unfiltered texels, two to a line.
pub fn map(texels: &[[u8; 4]], srgb: bool) -> Option<becalm_systems::asset::Map> {
    use becalm_systems::asset::{Filter, Map, Sampler};

    let size = [texels.len().min(2) as u32, texels.len().div_ceil(2) as u32];
    let make = if srgb { Texture::from_rgba } else { Texture::from_linear_rgba };
    let sampler = Sampler { magnify: Filter::Nearest, ..Sampler::default() };
    Some(Map { sampler, ..std::sync::Arc::new(make(size, texels.concat()).unwrap()).into() })
}

pub fn shader(text: &str) -> std::sync::Arc<Shader> {
    Shader::new("test.wgsl", text).unwrap().into()
}

/// How many pixels differ by more than `tolerance` in some channel.
pub fn differences(a: &Picture, b: &Picture, tolerance: u8) -> usize {
    assert_eq!(a.size, b.size);
    let pixels = a.rgba.chunks(4).zip(b.rgba.chunks(4));
    pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance)).count()
}

/// How many pixels are not black.
pub fn covered(picture: &Picture) -> usize {
    picture.rgba.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

/// Checks a pixel against linear light.
#[track_caller]
pub fn assert_shows(pixel: [u8; 3], light: [f32; 3], tolerance: u8) {
    let expected = Color::linear(light[0], light[1], light[2]).to_srgb_bytes();
    assert!(
        pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance),
        "{pixel:?} is not {expected:?}"
    );
}
