//! Turns pointer samples into taps, drags and pinches.

use glam::Vec2;

use super::{MouseButton, PointerAction, PointerId, PointerKind, PointerSample};

/// A button or finger that is down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    /// Which pointer.
    pub pointer: PointerId,
    /// What it is.
    pub kind: PointerKind,
    /// Which of its buttons.
    pub button: MouseButton,
    /// Where it went down.
    pub start: Vec2,
    /// Where it is now.
    pub position: Vec2,
    /// Where a drag would be measured from: `start`, or where a pinch left it.
    anchor: Vec2,
    may_tap: bool,
}

/// A press and release in one place. Also sent as an event, which a fixed-step system sees exactly once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    /// Where it went down.
    pub position: Vec2,
    /// Which button.
    pub button: MouseButton,
}

/// A press that has moved too far to be a tap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drag {
    /// Which pointer.
    pub pointer: PointerId,
    /// Which of its buttons.
    pub button: MouseButton,
    /// Where it began.
    pub start: Vec2,
    /// Where it is now.
    pub position: Vec2,
    /// How far it moved this frame. A drag's deltas add up to `position - start`.
    pub delta: Vec2,
    /// Whether this is its first frame.
    pub started: bool,
    /// Whether this is its last frame, which may also be its first.
    pub ended: bool,
}

/// One straight step of a pressed pointer. A press begins with one of no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Which pointer.
    pub pointer: PointerId,
    /// Which of its buttons.
    pub button: MouseButton,
    /// Its last position, which may be from an earlier frame.
    pub from: Vec2,
    /// Its new position.
    pub to: Vec2,
}

/// What two fingers did this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pinch {
    /// Midway between them.
    pub center: Vec2,
    /// Their distance, over what it was a frame ago.
    pub scale: f32,
    /// How far `center` moved.
    pub pan: Vec2,
    /// Radians that they turned, clockwise on screen.
    pub twist: f32,
}

/// The presses in progress, and this frame's gestures.
#[derive(Clone, Debug, Default)]
pub(super) struct Gestures {
    pub presses: Vec<Press>,
    pub taps: Vec<Tap>,
    pub drags: Vec<Drag>,
    pub strokes: Vec<Stroke>,
    pub pinch: Option<Pinch>,
}

impl Gestures {
    pub fn begin_frame(&mut self) {
        self.taps.clear();
        self.strokes.clear();
        self.pinch = None;
        self.drags.retain_mut(|drag| {
            (drag.delta, drag.started) = (Vec2::ZERO, false);
            !drag.ended
        });
    }

    pub fn apply(&mut self, sample: PointerSample) {
        match sample.action {
            PointerAction::Down(button) => self.press(sample, button),
            PointerAction::Move => self.travel(sample),
            PointerAction::Up(button) => {
                self.travel(sample);
                if let Some(press) = self.release(sample.id, button).filter(|press| press.may_tap) {
                    self.taps.push(Tap { position: press.start, button });
                }
            }
            PointerAction::Cancel => {
                while let Some(press) = self.presses.iter().find(|press| press.pointer == sample.id) {
                    self.release(sample.id, press.button);
                }
            }
            PointerAction::Leave => {}
        }
    }

    /// Adds one step to this frame's pinch.
    pub fn add_pinch(&mut self, step: Pinch) {
        self.pinch = Some(self.pinch.map_or(step, |sum| Pinch {
            center: step.center,
            scale: sum.scale * step.scale,
            pan: sum.pan + step.pan,
            twist: sum.twist + step.twist,
        }));
    }

    fn press(&mut self, sample: PointerSample, button: MouseButton) {
        let PointerSample { id: pointer, kind, position, .. } = sample;
        // A release can be lost, as when a dialog opens over the game.
        self.release(pointer, button);
        self.presses.push(Press {
            pointer,
            kind,
            button,
            start: position,
            position,
            anchor: position,
            may_tap: true,
        });
        self.strokes.push(Stroke { pointer, button, from: position, to: position });
        if self.two_fingers().is_some() {
            for finger in self.presses.iter_mut().filter(|press| press.kind == PointerKind::Touch) {
                (finger.may_tap, finger.anchor) = (false, finger.position);
                if let Some(drag) = live_drag(&mut self.drags, finger) {
                    drag.ended = true;
                }
            }
        }
    }

    fn travel(&mut self, sample: PointerSample) {
        let before = self.two_fingers();
        let to = sample.position;
        for press in &mut self.presses {
            let Press { pointer, button, position: from, anchor, .. } = *press;
            if pointer != sample.id || from == to {
                continue;
            }
            press.position = to;
            self.strokes.push(Stroke { pointer, button, from, to });
            if before.is_some() && press.kind == PointerKind::Touch {
                press.anchor = to;
            } else if let Some(drag) = live_drag(&mut self.drags, press) {
                (drag.position, drag.delta) = (to, drag.delta + (to - from));
            } else if anchor.distance(to) > slop(press.kind) {
                press.may_tap = false;
                let (start, delta) = (anchor, to - anchor);
                self.drags.push(Drag {
                    pointer,
                    button,
                    start,
                    position: to,
                    delta,
                    started: true,
                    ended: false,
                });
            }
        }
        if let Some((before, after)) =
            before.zip(self.two_fingers()).filter(|(before, after)| before != after)
        {
            self.add_pinch(pinch_between(before, after));
        }
    }

    fn release(&mut self, pointer: PointerId, button: MouseButton) -> Option<Press> {
        let index =
            self.presses.iter().position(|press| (press.pointer, press.button) == (pointer, button))?;
        let press = self.presses.remove(index);
        if let Some(drag) = live_drag(&mut self.drags, &press) {
            drag.ended = true;
        }
        Some(press)
    }

    /// Where the two fingers that went down first are.
    fn two_fingers(&self) -> Option<[Vec2; 2]> {
        let mut fingers = self.presses.iter().filter(|press| press.kind == PointerKind::Touch);
        Some([fingers.next()?.position, fingers.next()?.position])
    }
}

/// How far a press may wander, in logical pixels, and still be a tap.
fn slop(kind: PointerKind) -> f32 {
    if kind == PointerKind::Mouse { 4.0 } else { 10.0 }
}

fn live_drag<'a>(drags: &'a mut [Drag], press: &Press) -> Option<&'a mut Drag> {
    drags.iter_mut().find(|drag| !drag.ended && (drag.pointer, drag.button) == (press.pointer, press.button))
}

fn pinch_between([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Pinch {
    let (was, is) = (b - a, d - c);
    let center = c.midpoint(d);
    // Fingers on one spot have no distance to divide by, and no angle.
    let (scale, twist) = if was.length().min(is.length()) < 1.0 {
        (1.0, 0.0)
    } else {
        (is.length() / was.length(), was.perp_dot(is).atan2(was.dot(is)))
    };
    Pinch { center, scale, pan: center - a.midpoint(b), twist }
}
