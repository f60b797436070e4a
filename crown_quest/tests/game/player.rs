//! Someone who plays the game through its input and its HUD.

use becalm::Harness;
use becalm::input::InputEvent;
use becalm::prelude::*;
use crown_quest::puzzle::{Cell, Cells};
use crown_quest::round::Round;
use crown_quest::{Screen, cell_center};

/// The game at a phone's size, with no GPU.
pub fn game() -> Harness {
    let mut game = Harness::without_gpu(&mut crown_quest::app()).unwrap();
    game.resize([390.0, 800.0], 1.0);
    game
}

pub trait Player {
    fn wait(&mut self, seconds: f64) -> &mut Self;
    fn choose(&mut self, label: &str) -> &mut Self;
    /// Presses the key in this place, which types this text.
    fn write(&mut self, key: Key, text: &str) -> &mut Self;
    /// The same, with Control down.
    fn shortcut(&mut self, key: Key, text: &str) -> &mut Self;
    fn round(&self) -> &Round;
    fn screen(&self) -> Screen;
    fn place_of(&self, cell: Cell) -> Vec2;
    fn solution(&self) -> Cells;
    fn crown(&mut self, cell: Cell) -> &mut Self;
    fn win(&mut self) -> &mut Self;
}

impl Player for Harness {
    fn wait(&mut self, seconds: f64) -> &mut Self {
        self.run_for(seconds).unwrap();
        self
    }

    fn choose(&mut self, label: &str) -> &mut Self {
        self.click(label).unwrap().wait(0.15)
    }

    fn write(&mut self, key: Key, text: &str) -> &mut Self {
        self.key_down(key).input(InputEvent::Text(text.into())).key_up(key).wait(0.1)
    }

    fn shortcut(&mut self, key: Key, text: &str) -> &mut Self {
        self.key_down(Key::ControlLeft).key_down(key).input(InputEvent::Shortcut(text.into()));
        self.key_up(key).key_up(Key::ControlLeft).wait(0.1)
    }

    fn round(&self) -> &Round {
        self.resource()
    }

    fn screen(&self) -> Screen {
        *self.resource::<State<Screen>>().get()
    }

    fn place_of(&self, cell: Cell) -> Vec2 {
        self.resource::<Viewpoint>().world_to_screen(cell_center(&self.round().board, cell)).unwrap()
    }

    fn solution(&self) -> Cells {
        self.round().board.solution(self.round().marks().crowns, Cells::default()).unwrap().unwrap()
    }

    fn crown(&mut self, cell: Cell) -> &mut Self {
        let place = self.place_of(cell);
        if !self.round().marks().crosses.contains(cell) {
            self.tap(place);
        }
        self.tap(place).wait(0.05)
    }

    fn win(&mut self) -> &mut Self {
        for cell in (self.solution() - self.round().marks().crowns).iter() {
            self.crown(cell);
        }
        self.wait(1.5)
    }
}
