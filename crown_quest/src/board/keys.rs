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
            Some(cursor.map_or_default(moved))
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

/// The letters typed, in the player's layout, and Z or Y with Control. Other alphabets go by the key's place.
fn letters(input: &Input) -> impl Iterator<Item = char> {
    let placed = |text: &str| {
        let is_latin = text.is_ascii();
        input.keystrokes().iter().filter(move |_| !is_latin).filter_map(|key| match key {
            Key::Z => Some('z'),
            Key::Y => Some('y'),
            Key::X => Some('x'),
            Key::H => Some('h'),
            _ => None,
        })
    };
    let [typed, shortcuts] = [input.text(), input.shortcut_text()]
        .map(|text| text.chars().map(|letter| letter.to_ascii_lowercase()).chain(placed(text)));
    typed.chain(shortcuts.filter(|letter| matches!(letter, 'z' | 'y')))
}
