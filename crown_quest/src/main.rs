//! Plays Crown Quest, or runs one of its subcommands.

mod tools;

use std::process::ExitCode;

fn main() -> becalm::prelude::Result<ExitCode> {
    match tools::run() {
        Some(code) => Ok(code),
        None => crown_quest::app().run().map(|()| ExitCode::SUCCESS),
    }
}
