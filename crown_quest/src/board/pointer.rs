//! Taps and swipes.

use becalm::input::PointerId;
use becalm::prelude::*;

use super::Visit;
use crate::puzzle::{Cell, Cells};
use crate::round::Round;
use crate::sounds::Cue;

/// Logical pixels that a tap may slip into the next cell.
const SLIP: f32 = 10.0;

/// The press in progress.
pub(super) struct Press {
    pointer: PointerId,
    button: MouseButton,
    /// On the screen.
    start: Vec2,
    /// On the board, in cells.
    last: Vec2,
    first: Option<Cell>,
    passed: Cells,
    /// Once it is a swipe, whether it rubs crosses out, as one that starts on a cross does.
    rubs_out: Option<bool>,
    has_changed: bool,
}

pub(super) fn read_pointer(
    (input, view): (Res<Input>, Res<Viewpoint>),
    (mut round, mut visit): (ResMut<Round>, ResMut<Visit>),
    mut cues: EventWriter<Cue>,
    mut held: Local<Option<Press>>,
) {
    let size = round.board.size();
    for sample in input.pointer_samples() {
        let Some(point) = view.ray(sample.position).hit_ground(0.0).filter(|_| round.is_open()) else {
            continue;
        };
        let at = vec2(point.x, point.z) + size as f32 / 2.0;
        if let PointerAction::Down(button) = sample.action {
            let (pointer, start, first) = (sample.id, sample.position, cell_at(at, size));
            *held = Some(Press {
                pointer,
                button,
                start,
                last: at,
                first,
                passed: Cells::default(),
                rubs_out: None,
                has_changed: false,
            });
            visit.cursor = None;
        }
        let Some(press) = held.as_mut().filter(|press| press.pointer == sample.id) else { continue };
        if sample.action == PointerAction::Cancel {
            *held = None;
            continue;
        }
        press.passed |= cells_between(std::mem::replace(&mut press.last, at), at, size);
        if press.passed != press.first.into_iter().collect() && sample.position.distance(press.start) > SLIP {
            press
                .rubs_out
                .get_or_insert(press.first.is_some_and(|cell| round.marks().crosses.contains(cell)));
        }
        if let Some(rubs_out) = press.rubs_out
            && round.swipe(press.passed, rubs_out, press.has_changed)
        {
            press.has_changed = true;
            cues.send(if rubs_out { Cue::Clear } else { Cue::Cross });
        }
        if let PointerAction::Up(_) = sample.action
            && let Some(Press { first: Some(cell), rubs_out: None, button, .. }) = held.take()
        {
            cues.send(
                if button == MouseButton::Right { round.toggle_crown(cell) } else { round.tap(cell) }.into(),
            );
        }
    }
    // A release that happened behind a dialog was never seen here.
    held.take_if(|press| !input.presses().iter().any(|down| down.pointer == press.pointer));
}

fn cell_at(at: Vec2, size: usize) -> Option<Cell> {
    (at.min_element() >= 0.0 && at.max_element() < size as f32)
        .then(|| Cell::new(at.y as usize, at.x as usize))
}

/// Every cell that a straight line passes through, however long it is.
fn cells_between(from: Vec2, to: Vec2, size: usize) -> Cells {
    let crossings = (0..=size).flat_map(|line| ((line as f32 - from) / (to - from)).to_array());
    let mut stops: Vec<f32> = crossings.filter(|t| (0.0..1.0).contains(t)).chain([0.0, 1.0]).collect();
    stops.sort_by(f32::total_cmp);
    stops.windows(2).filter_map(|pair| cell_at(from.lerp(to, pair[0].midpoint(pair[1])), size)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_misses_no_cell_that_a_point_on_it_is_in() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let [from, to] = [(); 2].map(|()| vec2(random.f32(), random.f32()) * 24.0 - 3.0);
            let sampled: Cells =
                (0..=500).filter_map(|step| cell_at(from.lerp(to, step as f32 / 500.0), 18)).collect();
            let exact = cells_between(from, to, 18);
            assert!((sampled - exact).is_empty() && exact.len() <= 35, "{from} to {to}");
        }
    }
}
