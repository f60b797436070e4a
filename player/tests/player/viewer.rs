use becalm::Harness;
use becalm::prelude::*;
use becalm::viewer::{self, Crowd};

#[test]
fn a_crowd_fills_a_wide_or_a_tall_canvas_with_every_copy_in_view() {
    for (count, size) in [(100, [1280, 720]), (1000, [300, 900])] {
        let mut game = Harness::without_gpu(
            App::new("Viewer")
                .set_options(Options { size: Some(size), ..Options::default() })
                .insert_resource(Crowd { count, ..Crowd::default() })
                .add_plugin(viewer::plugin),
        )
        .unwrap();
        let view = *game.step().unwrap().resource::<Viewpoint>();
        let copies = game.world().iter::<(&Transform, &Animator)>().map(|(place, _)| place.translation);
        let ends = copies.flat_map(|foot| [foot, foot + Vec3::Y * 1.8]);
        let offsets =
            ends.map(|end| (view.world_to_screen(end).unwrap() / view.size() - 0.5).abs().max_element());
        let farthest = offsets.fold(0.0, f32::max);
        assert!((0.38..0.5).contains(&farthest), "{count} copies reach {farthest} from the middle");
    }
}
