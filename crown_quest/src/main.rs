//! Crown Quest's command line.

mod tools;

fn main() -> std::process::ExitCode {
    tools::run().unwrap_or_default()
}
