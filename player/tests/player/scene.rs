//! The small games that the tests share.

use std::sync::Arc;

use becalm::Harness;
use becalm::host::{Host, HostEvent};
use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::render::graph::{Attachments, Declaration, Recorder};
use becalm::render::{GpuError, Node, Resident, passes};
use becalm::runtime::Runtime;
use becalm::systems::asset::Files;
use becalm::systems::frame::Frame;

/// A red cube named `Cube`, in the middle of a small, plain picture.
pub fn cube() -> App {
    let mut app = App::new("Test");
    app.set_options(Options { size: Some([64, 48]), ..Options::default() })
        .insert_resource(Quality { cascades: 1, cascade_size: 64, msaa: false, ..Quality::default() })
        .insert_resource(Sky::Flat(Color::hex(0x0000ff)))
        .add_startup_system(|mut assets: ResMut<Assets>, mut commands: Commands| {
            let cube = assets.add(Model::from(Shape::cube(2.0).colored(Color::hex(0xff0000))));
            commands.spawn((Name::new("Cube"), Transform::IDENTITY, ModelRenderer::new(cube)));
            commands.spawn((Camera::default(), Transform::from_xyz(0.0, 0.0, 8.0)));
            commands.spawn((Sun::default(),));
        });
    app
}

/// A system that turns every model.
pub fn spin(time: Res<Time>, mut models: Query<&mut Transform, With<ModelRenderer>>) {
    for transform in &mut models {
        transform.rotate_y(time.delta());
    }
}

/// A node that runs a function and blacks the picture out, while the slot `blackout` is filled.
pub struct Blackout(pub fn(&Resident));

impl Node for Blackout {
    fn name(&self) -> &str {
        "blackout"
    }

    fn declare(&self, frame: &Frame, _: &Resident, node: &mut Declaration) {
        node.need_slot(frame, "blackout").edit(passes::HDR);
    }

    fn run(&mut self, _: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        recorder.begin(Attachments::color(passes::HDR));
        self.0(resident);
    }
}

/// The game with no GPU, once it rests.
pub fn resting(app: &mut App) -> Harness {
    let mut game = Harness::without_gpu(app).unwrap();
    game.settle(5.0).unwrap();
    game
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str, done: Box<dyn FnOnce(std::io::Result<Vec<u8>>) + Send>) {
        done(Err(std::io::ErrorKind::NotFound.into()));
    }
}

/// The frame loop as a window or a page has it, with the test for its host.
pub fn live(app: App, options: Options) -> Runtime {
    let host = Host { options, threads: Threads::single(), files: Arc::new(NoFiles), waker: Arc::new(|| ()) };
    let mut runtime = Runtime::new(app, host).unwrap();
    runtime.handle(HostEvent::Resized { size: [64.0, 48.0], pixel_ratio: 1.0 });
    runtime
}

/// The harness, or `None` on a machine with no GPU.
pub fn on_gpu(harness: Result<Harness>) -> Option<Harness> {
    match harness {
        Err(error) if error.is::<GpuError>() => skip(&error.to_string()),
        harness => Some(harness.unwrap()),
    }
}

/// The resource in which [`log`] keeps events.
pub struct Log<E>(pub Vec<E>);

/// A plug-in that keeps every event of one type.
pub fn log<E: Clone + Send + Sync + 'static>(app: &mut App) {
    let keep = |mut events: EventReader<E>, mut log: ResMut<Log<E>>| log.0.extend(events.read().cloned());
    app.insert_resource(Log::<E>(Vec::new())).add_system(keep);
}

pub fn is_red([red, green, blue, _]: [u8; 4]) -> bool {
    red > 60 && red / 2 > green && red / 2 > blue
}
