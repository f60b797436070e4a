use becalm::Harness;
use becalm::prelude::*;
use becalm::runtime::AuditError;
use becalm::systems::frame::{self, Frame};

use crate::scene::{cube, on_gpu, spin};

#[test]
fn every_frame_is_compared_whether_drawn_or_skipped() {
    let Some(mut game) = on_gpu(Harness::audited(cube().add_system(spin))) else { return };
    game.steps(3).unwrap().world_mut().resource_mut::<Time>().pause();
    let report = game.steps(3).unwrap().report();
    assert_eq!((report.frames.drawn, report.frames.skipped, report.audited), (3, 3, 6));
}

#[test]
fn the_first_frame_that_shows_something_else_than_the_world_is_reported() {
    // Stands in for a bug in the engine: the retained frame drifts from the world.
    fn meddle(time: Res<Time>, mut frame: ResMut<Frame>) {
        if time.frame() >= 3 {
            let version = frame.version + 1;
            frame.version = version;
            *frame.sky.edit(version) = frame::Sky::Flat(Color::BLACK);
        }
    }
    let mut app = cube();
    app.add_system(meddle.after(becalm::systems::picture::dirty_aggregation));
    let Some(mut game) = on_gpu(Harness::audited(&mut app)) else { return };
    let error = game.steps(6).err().unwrap().downcast::<AuditError>().unwrap();
    assert_eq!(error.frame, 3);
    assert!(error.to_string().contains("first at (0, 0)"), "{error}");
}
