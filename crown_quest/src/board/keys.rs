//! Playing by keyboard.

use becalm::prelude::*;

use super::{Action, Visit};
use crate::puzzle::Cell;
use crate::round::Round;
use crate::sounds::Cue;

pub(super) fn read_keys(
    input: Res<Input>,
    mut round: ResMut<Round>,
    mut visit: ResMut<Visit>,
    mut actions: EventWriter<Action>,
    mut cues: EventWriter<Cue>,
) {
    let size = round.board.size();
    for &key in input.keystrokes() {
        // The first arrow shows the cursor, and the others move it, round the edges.
        let step = |cursor: Option<Cell>, down: usize, right: usize| {
            let moved = |cell: Cell| {
                Cell::new((usize::from(cell.row) + down) % size, (usize::from(cell.column) + right) % size)
            };
            Some(cursor.map(moved).unwrap_or_default())
        };
        // A key that is held repeats, and must not spend hearts.
        let marking = visit.cursor.filter(|_| round.is_open() && input.pressed(key));
        match (key, marking) {
            (Key::ArrowUp, _) => visit.cursor = step(visit.cursor, size - 1, 0),
            (Key::ArrowDown, _) => visit.cursor = step(visit.cursor, 1, 0),
            (Key::ArrowLeft, _) => visit.cursor = step(visit.cursor, 0, size - 1),
            (Key::ArrowRight, _) => visit.cursor = step(visit.cursor, 0, 1),
            (Key::Space, Some(cell)) => cues.send(round.tap(cell).into()),
            (Key::Enter, Some(cell)) => cues.send(round.toggle_crown(cell).into()),
            (Key::Space | Key::Enter, None) => visit.cursor = step(visit.cursor, 0, 0),
            (Key::Escape, _) => actions.send(Action::Leave),
            _ => {}
        }
    }
    let is_repeat = !input.keystrokes().iter().any(|&key| input.pressed(key));
    for letter in letters(&input) {
        match (letter, visit.cursor) {
            ('x', Some(cell)) if round.is_open() && !is_repeat => cues.send(round.toggle_cross(cell).into()),
            ('x', None) => visit.cursor = Some(Cell::default()),
            ('z', _) if !input.shift() => actions.send(Action::Undo),
            ('z' | 'y', _) => actions.send(Action::Redo),
            ('h', _) => actions.send(Action::Hint),
            _ => {}
        }
    }
}

/// The letters typed, in the player's layout. Ctrl+Z and other alphabets type none, and go by the key's place.
fn letters(input: &Input) -> impl Iterator<Item = char> {
    let is_latin = input.text().is_ascii();
    let placed = input.keystrokes().iter().filter_map(move |key| match key {
        Key::Z if !is_latin || (input.shortcut() && input.text().is_empty()) => Some('z'),
        Key::Y if !is_latin => Some('y'),
        Key::X if !is_latin => Some('x'),
        Key::H if !is_latin => Some('h'),
        _ => None,
    });
    input.text().chars().map(|letter| letter.to_ascii_lowercase()).chain(placed)
}
