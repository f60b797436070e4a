//! A small scene with one of everything that can reach the picture.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use becalm::Harness;
use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::render::graph::{Attachments, Declaration, Recorder};
use becalm::render::{GpuError, Node, Resident, passes};
use becalm::systems::asset::{Asset, File, MorphDelta};
use becalm::systems::frame::Frame;

/// Above the picture, where the sun throws a shadow into it.
pub const OVERHEAD: Vec3 = Vec3::new(1.0, 9.0, 1.0);
/// Out of every view.
pub const AWAY: Vec3 = Vec3::new(60.0, 0.0, 60.0);
/// Far to the side, where a line and a sprite wait for the camera.
pub const YONDER: Vec3 = Vec3::new(-40.0, 0.0, 0.0);

/// A floor, a camera and a sun, on a canvas small enough to draw in software.
pub fn stage() -> App {
    let mut app = App::new("Audit");
    app.set_options(Options { size: Some([96, 64]), ..Options::default() }).insert_resource(Quality {
        cascades: 2,
        cascade_size: 128,
        spot_size: 64,
        shadow_distance: 14.0,
        msaa: false,
        ..Quality::default()
    });
    let world = app.world_mut();
    let floor = add(world, Model::from(Shape::plane(Vec2::splat(9.0))));
    world.spawn((ModelRenderer::new(floor).without_casting(),));
    world.spawn((
        Name::new("Eye"),
        Camera::default(),
        Transform::from_xyz(0.0, 5.0, 6.0).looking_at(Vec3::ZERO),
    ));
    world.spawn((Name::new("Sun"), Sun::new(vec3(-0.1, -1.0, 0.1))));
    app
}

/// The game under audit, or `None` on a machine with no GPU.
pub fn audited(app: &mut App) -> Option<Harness> {
    match Harness::audited(app) {
        Err(error) if error.is::<GpuError>() => skip(&error.to_string()),
        game => Some(game.unwrap()),
    }
}

pub fn add<T: Asset>(world: &mut World, asset: T) -> Handle<T> {
    world.resource_mut::<Assets>().add(asset)
}

/// The resource through which edits reach the assets.
#[derive(Clone)]
pub struct Wardrobe {
    pub cube: Handle<Model>,
    pub tower: Handle<Model>,
    pub ball: Handle<Model>,
    pub paint: Handle<Material>,
    pub glass: Handle<Material>,
    pub lace: Handle<Material>,
    pub glow: Handle<Material>,
    /// That of half of a model.
    pub pane: Handle<Material>,
    pub badge: Handle<Texture>,
    pub font: Handle<LabelFont>,
}

/// The resource that holds the ends of a gizmo line.
#[derive(Default)]
pub struct Guide(pub Option<[Vec3; 2]>);

fn draw_guide(guide: Res<Guide>, mut gizmos: ResMut<Gizmos>) {
    if let Some([from, to]) = guide.0 {
        gizmos.line(from, to, Color::BLACK);
    }
}

/// A system that draws the same line in every frame, and so keeps the picture's lazy systems awake.
pub fn draw_yonder(mut gizmos: ResMut<Gizmos>) {
    gizmos.line(YONDER - Vec3::X * 2.0, YONDER + Vec3::X * 2.0, Color::BLACK);
}

/// The resource that holds the metres a second at which fixed steps move the runner.
#[derive(Default)]
pub struct Pace(pub f32);

fn run(time: Res<Time>, pace: Res<Pace>, mut runners: Query<&mut Transform, With<Interpolated>>) {
    for runner in &mut runners {
        runner.translation.x = (runner.translation.x + pace.0 * time.delta()) % 3.0;
    }
}

/// One of two fonts with different letters.
pub fn font(is_first: bool) -> LabelFont {
    let bytes =
        if is_first { epaint_default_fonts::HACK_REGULAR } else { epaint_default_fonts::UBUNTU_LIGHT };
    LabelFont::decode(&File::new("font.ttf", bytes)).unwrap()
}

/// The resource for something that a node reads and the engine cannot see.
#[derive(Clone, Default)]
pub struct PowerCut(pub Arc<AtomicBool>);

/// A game's own node, which turns the picture black while its slot is filled or the power is cut.
struct Blackout(PowerCut);

impl Blackout {
    fn is_on(&self, frame: &Frame) -> bool {
        self.0.0.load(Ordering::Relaxed) || frame.slots.get("blackout").is_some_and(|slot| !slot.is_empty())
    }
}

impl Node for Blackout {
    fn name(&self) -> &str {
        "blackout"
    }

    fn declare(&self, frame: &Frame, _: &Resident, node: &mut Declaration) {
        if self.is_on(frame) {
            node.edit(passes::HDR);
        }
    }

    fn run(&mut self, frame: &Frame, _: &mut Resident, recorder: &mut Recorder) {
        if self.is_on(frame) {
            recorder.begin(Attachments::color(passes::HDR));
        }
    }
}

pub fn shader(text: &str) -> Arc<Shader> {
    Arc::new(Shader::new("audit.wgsl", text).unwrap())
}

/// Two texels by two, of one shade and four opacities.
pub fn chequer(shade: u8) -> Texture {
    let texels = [255, 0, 140, 255].map(|alpha| [shade, 255 - shade, alpha, alpha]);
    Texture::from_rgba([2, 2], texels.concat()).unwrap()
}

/// A model with the pieces `Base` and `Top`.
fn tower() -> Model {
    let mut builder = ModelBuilder::new("Tower");
    let base = builder.joint("Base", None, Vec3::ZERO);
    let top = builder.joint("Top", base, Vec3::Y);
    builder.add(base, Shape::cube(0.6)).add(top, Shape::cuboid(vec3(1.4, 0.3, 0.8)).at(Vec3::Y));
    builder.build().unwrap()
}

/// Two cubes side by side, each in a material of its own.
fn skylight() -> Model {
    let mut builder = ModelBuilder::new("Skylight");
    let root = builder.joint("Skylight", None, Vec3::ZERO);
    builder.add(root, Shape::cube(0.6)).add(root, Shape::cube(0.6).at(Vec3::X).with_material(Color::BLACK));
    builder.build().unwrap()
}

/// A cube whose one morph target makes it three times as wide.
fn dough() -> Model {
    let mut builder = ModelBuilder::new("Dough");
    let root = builder.joint("Dough", None, Vec3::ZERO);
    builder.add(root, Shape::cube(0.6));
    let mut source = builder.into_source();
    let cube = &mut source.meshes[0].primitives[0];
    let widen = |position: &Vec3| MorphDelta { position: [position.x * 2.0, 0.0, 0.0], normal: [0.0; 3] };
    cube.morphs = vec![cube.positions.iter().map(widen).collect()];
    source
        .nodes
        .iter_mut()
        .filter(|node| node.mesh.is_some())
        .for_each(|node| node.morph_weights = vec![0.0]);
    Model::compile(&source).unwrap()
}

/// The stage with the whole cast on it, each under its name.
pub fn full_stage() -> App {
    let mut app = stage();
    let cut = PowerCut::default();
    app.insert_resource(cut.clone()).add_node(move || Blackout(cut.clone()));
    app.init_resource::<Guide>().add_system(draw_guide);
    app.init_resource::<Pace>().add_fixed_system(run.run_if(|pace: Res<Pace>| pace.0 != 0.0));
    let world = app.world_mut();
    // Long steps, so that most frames fall between two.
    world.resource_mut::<Time>().set_fixed_step(0.11);
    let lace = Material { alpha: AlphaMode::Mask(0.5), double_sided: true, ..Arc::new(chequer(40)).into() };
    let skylight = add(world, skylight());
    let wardrobe = Wardrobe {
        pane: world.resource::<Assets>().get(&skylight).unwrap().batches[1].material.clone(),
        cube: add(world, Model::from(Shape::cube(0.9))),
        tower: add(world, tower()),
        ball: add(world, Model::from(Shape::sphere(0.5))),
        paint: add(world, Material::from(Color::hex(0xcc4422))),
        glass: add(world, Material::from(Color::WHITE.with_alpha(0.6))),
        lace: add(world, lace),
        glow: add(world, Material { shader: Some(shader(include_str!("glow.wgsl"))), ..Material::default() }),
        badge: add(world, chequer(200)),
        font: add(world, font(true)),
    };
    let (king, dough) = (add(world, mannequin()), add(world, dough()));
    let plain = |model: &Handle<Model>| ModelRenderer::new(model.clone());
    let cube_in = |material: &Handle<Material>| plain(&wardrobe.cube).with_material(material.clone());
    for (name, renderer, at) in [
        ("Prop", plain(&wardrobe.tower).with_material(wardrobe.paint.clone()), vec3(-2.5, 0.5, 1.0)),
        ("Ball", plain(&wardrobe.ball), vec3(-1.2, 0.6, 2.2)),
        ("Cloud", plain(&wardrobe.tower), OVERHEAD),
        ("Veil", cube_in(&wardrobe.lace), OVERHEAD + Vec3::X * 1.5),
        ("Skylight", plain(&skylight), OVERHEAD + Vec3::Z * 1.5),
        ("Red", cube_in(&wardrobe.glass).with_tint(Color::hex(0xff0000)), vec3(-3.0, 0.5, -1.0)),
        ("Blue", cube_in(&wardrobe.glass).with_tint(Color::hex(0x0000ff)), vec3(-3.0, 0.5, -1.3)),
        ("Chest", cube_in(&wardrobe.glow), vec3(3.0, 0.5, -1.0)),
        ("Tower", plain(&wardrobe.tower), vec3(1.5, 0.3, -1.5)),
        ("Catapult", plain(&wardrobe.tower), AWAY),
        ("Dough", plain(&dough), vec3(2.0, 0.6, 0.7)),
        ("Runner", plain(&wardrobe.cube), vec3(0.0, 0.5, 3.0)),
        ("King", plain(&king), vec3(-0.5, 0.0, 0.0)),
    ] {
        world.spawn((Name::new(name), renderer, Transform::from_translation(at)));
    }
    let named = |world: &World, name| world.find(name).unwrap();
    world.insert(named(world, "Tower"), (Pieces::default(),)).unwrap();
    world.insert(named(world, "Catapult"), (Pieces::default(),)).unwrap();
    world.insert(named(world, "Runner"), (Interpolated::default(),)).unwrap();
    world.insert(named(world, "Dough"), (Morphs::default(),)).unwrap();
    world.insert(named(world, "King"), (Animator::playing("Run"), Bar::above(2.2))).unwrap();
    let rider = (Name::new("Rider"), plain(&wardrobe.cube), Transform::from_xyz(0.0, 0.5, 0.0));
    let rider = world.spawn_child(named(world, "Tower"), rider).unwrap();
    world.insert(rider, (AttachedTo::joint("Top"),)).unwrap();
    let cart = world.spawn((Name::new("Cart"), Transform::IDENTITY));
    world.set_parent(named(world, "Prop"), cart).unwrap();

    let badge = Billboard::new(wardrobe.badge.clone(), Vec2::splat(0.6));
    world.spawn((
        Name::new("Sign"),
        Transform::from_xyz(0.0, 0.5, -3.0),
        badge.clone(),
        Label::above(0.6, "Hi"),
    ));
    world.spawn((Transform::from_translation(YONDER + Vec3::Y), badge));
    // Side by side and overlapping, so which is in front depends on the way that the camera faces.
    for (x, fill) in [(-2.1, 0xff0000), (-1.9, 0x0000ff)] {
        let bar = Bar { fill: Color::hex(fill), size: Vec2::splat(0.8), on_top: true, ..Bar::above(0.0) };
        world.spawn((Transform::from_xyz(x, 0.5, -3.5), bar));
    }
    let motto =
        Label { font: Some(wardrobe.font.clone()), height: 1.5, on_top: true, ..Label::above(0.0, "W") };
    world.spawn((Transform::from_xyz(2.5, 0.5, -3.5), motto));
    world.spawn((Name::new("Bulb"), PointLight::default(), Transform::from_xyz(-2.0, 2.5, 2.0)));
    let down = Transform::from_xyz(-2.0, 6.0, 2.0).looking_at(vec3(-2.0, 0.0, 1.0));
    world.spawn((Name::new("Spot"), SpotLight::default(), down));
    world.insert_resource(wardrobe);
    app
}
