//! Compiles one variant of a game to wasm.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanBytes;
use serde::Deserialize;

use super::bindings::{self, Built};
use super::game::{Game, NO_CARGO, cargo};
use super::progress::Progress;
use super::variant::{Profile, Variant};

/// What wasm-bindgen needs to start threads. The page makes the memory, with a maximum that the device accepts.
const THREAD_LINK_ARGS: [&str; 7] = [
    "--shared-memory",
    "--import-memory",
    "--max-memory=4294967296",
    "--export=__wasm_init_tls",
    "--export=__tls_size",
    "--export=__tls_align",
    "--export=__tls_base",
];

/// What the compiler says when a linker is missing, and the fix.
const MISSING_LINKERS: [(&str, &str); 2] = [
    (
        "linker `rust-lld` not found",
        "\nThis toolchain has no linker for wasm: install Rust from https://rustup.rs.",
    ),
    (
        "linker `cc` not found",
        "\nBuild scripts need a C linker: install `build-essential`, or your system's C compiler.",
    ),
];

/// Fails, with the fix, if the toolchain that `game` uses cannot build a page.
pub fn check_toolchain(game: &Game) -> Result<()> {
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).current_dir(&game.dir).output();
    let sysroot = sysroot.context("cannot run `rustc`; install Rust from https://rustup.rs")?;
    let sysroot = String::from_utf8_lossy(&sysroot.stdout);
    ensure!(
        Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library/std").is_dir(),
        "a page needs the source of Rust's standard library, which is missing from `{}`; \
         run `rustup component add rust-src`, or install your system's rust-src package",
        sysroot.trim()
    );
    Ok(())
}

/// Builds `variant`, telling `doing` about each step. The error holds the compiler's own text.
pub fn compile(
    game: &Game,
    variant: Variant,
    profile: Profile,
    doing: &(dyn Fn(&str) + Sync),
) -> Result<Built> {
    let progress = Progress::start(format!("{} ({variant})", game.name));
    let doing = |what: &str| {
        progress.doing(what);
        doing(what);
    };

    // Cargo leaves every variant at the same path, so two tools at once take turns.
    let built_dir = game.built_dir();
    fs::create_dir_all(&built_dir).with_context(|| format!("cannot create `{}`", built_dir.display()))?;
    let turn = File::create(built_dir.join(profile.name()).with_extension("lock"))?;
    if turn.try_lock().is_err() {
        doing("Waiting for another build");
        turn.lock()?;
    }

    let wasm = run_cargo(command(game, variant, profile), &progress, &doing)?;
    doing("Writing its JavaScript bindings");
    let built = bindings::generate(game, variant, profile, &wasm)?;
    progress.finish(&format!("{} of wasm", HumanBytes(built.bytes)));
    Ok(built)
}

fn command(game: &Game, variant: Variant, profile: Profile) -> Command {
    let mut command = cargo(&game.dir);
    // Stable cargo builds the standard library only with this set. Flags from the environment are meant for the
    // desktop, and would replace those in web.toml.
    command.env("RUSTC_BOOTSTRAP", "1").env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    command.args(["rustc", "--message-format=json", "--color=never", "--profile", profile.name()]);
    command.arg("--config").arg(game.page.join("cargo/web.toml"));
    if variant.has_threads() {
        command.arg("--config").arg(game.page.join("cargo/threads.toml"));
    }
    command.arg("--features").arg(format!("{}/{}", game.engine_name, variant.feature()));
    command.args(&game.selection);
    if variant.has_threads() {
        command.arg("--").args(THREAD_LINK_ARGS.map(|arg| format!("-Clink-arg={arg}")));
    }
    command
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum CargoMessage {
    CompilerArtifact {
        executable: Option<PathBuf>,
    },
    CompilerMessage {
        message: Diagnostic,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: String,
}

impl Diagnostic {
    /// Every threaded build gets a warning that atomics are unstable, which a game can do nothing about.
    fn is_routine(&self) -> bool {
        self.message.ends_with("`-Ctarget-feature`: `atomics`") || self.message.ends_with(" emitted")
    }
}

/// Runs cargo to its end, and returns the wasm file that it made.
fn run_cargo(mut command: Command, progress: &Progress, doing: &(dyn Fn(&str) + Sync)) -> Result<PathBuf> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().context(NO_CARGO)?;
    let (messages, remarks) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
    let mut wasm = None;
    let mut errors = String::new();
    let remarks = std::thread::scope(|scope| {
        let remarks = scope.spawn(|| follow_remarks(BufReader::new(remarks), doing));
        for line in BufReader::new(messages).lines().map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(CargoMessage::CompilerArtifact { executable: Some(path) }) => wasm = Some(path),
                Ok(CargoMessage::CompilerMessage { message }) if message.level == "warning" => {
                    if !message.is_routine() {
                        progress.print(&message.rendered);
                    }
                }
                Ok(CargoMessage::CompilerMessage { message }) => errors += &message.rendered,
                Ok(_) => {}
                // A build script or a macro printed this.
                Err(_) => progress.print(&line),
            }
        }
        remarks.join().expect("reading lines does not panic")
    });
    if !child.wait()?.success() {
        let fix = MISSING_LINKERS.iter().find(|(sign, _)| errors.contains(sign)).map_or("", |(_, fix)| fix);
        bail!("the game does not compile\n\n{errors}{}{fix}", remarks.trim_end());
    }
    if !remarks.is_empty() {
        progress.print(&remarks);
    }
    wasm.context("cargo made no wasm file")
}

/// Passes cargo's status lines to `doing`, and returns everything else that it said.
fn follow_remarks(remarks: impl BufRead, doing: &(dyn Fn(&str) + Sync)) -> String {
    let mut rest = String::new();
    for line in remarks.lines().map_while(Result::ok) {
        match line.split_whitespace().next() {
            Some("Compiling" | "Downloading" | "Downloaded" | "Updating" | "Blocking") => doing(line.trim()),
            Some("Finished") => {}
            _ => rest.extend([&line, "\n"]),
        }
    }
    rest
}
