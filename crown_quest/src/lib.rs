//! Crown Quest, a logic puzzle on Becalm.
//!
//! | module | its job |
//! |---|---|
//! | [`puzzle`], [`round`] | the rules, and one attempt at a board, with no engine in them |
//! | [`progress`] | what is saved, and which board comes next |
//! | `title`, `levels`, `board`, `result` | one plug-in for each [`Screen`] |
//! | `dialogs` | settings, and boards of the player's own |
//! | [`court`], `stage`, `clay` | the characters, their turns, and the shapes that all is made of |
//! | `look`, `framing`, `sounds` | light and theme, the camera, and the sounds |
//!
//! Nothing here asks for a redraw or switches a hidden thing off. Systems say how things are, again and again, and
//! the game rests as soon as they say the same.

mod board;
mod clay;
pub mod court;
mod dialogs;
mod framing;
mod levels;
mod look;
pub mod progress;
pub mod puzzle;
mod result;
pub mod round;
mod sounds;
mod stage;
mod title;

use becalm::prelude::*;
pub use board::cell_center;

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    /// The logo and the court.
    Title,
    /// The campaign's levels.
    Levels,
    /// A puzzle.
    Board,
    /// A puzzle has been solved.
    Result,
}

/// The whole game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::new("Crown Quest");
    app.insert_resource(Rest::Deadlines)
        .add_state(Screen::Title)
        .add_plugin(progress::plugin)
        .add_plugin(look::plugin)
        .add_plugin(title::plugin)
        .add_plugin(levels::plugin)
        .add_plugin(board::plugin)
        .add_plugin(result::plugin)
        .add_plugin(dialogs::plugin)
        .add_plugin(stage::plugin)
        .add_plugin(framing::plugin)
        .add_plugin(sounds::plugin);
    app
}
