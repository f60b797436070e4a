//! Finds a game, and the engine that it uses, through `cargo metadata`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

/// Which game to build, as `build` and `serve` both take it.
#[derive(clap::Args, Default)]
pub struct Choice {
    /// The game's package, or a workspace that holds it.
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// Build this example.
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    pub example: Option<String>,
    /// Build this binary, where there are several.
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// The game's files [default: `assets` in its package]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// Passed on to cargo, such as `-- --features cheats`.
    #[arg(last = true, value_name = "CARGO_ARGS")]
    pub cargo_args: Vec<String>,
}

/// A binary or example that runs on Becalm.
pub struct Game {
    /// The name of its cargo target.
    pub name: String,
    /// Its package's folder.
    pub dir: PathBuf,
    /// Its files. The folder need not exist.
    pub assets: PathBuf,
    /// The folder that holds its own code alone. An example of one file has none.
    pub source: Option<PathBuf>,
    /// The `page` folder of the engine that it depends on.
    pub page: PathBuf,
    /// The root of its workspace.
    pub workspace: PathBuf,
    /// The folders of the local packages that it is built from.
    pub packages: Vec<PathBuf>,
    /// Cargo's target folder.
    pub target_dir: PathBuf,
    /// The arguments that make cargo build it.
    pub selection: Vec<String>,
    /// What its package calls `becalm`.
    pub engine_name: String,
}

impl Game {
    pub fn find(choice: &Choice) -> Result<Self> {
        let shown = choice.dir.display();
        let dir = std::path::absolute(&choice.dir)?;
        ensure!(
            dir.join("Cargo.toml").is_file(),
            "`{shown}` has no Cargo.toml; `becalm new DIR` starts a game"
        );
        let metadata = Metadata::of(&dir)?;
        let (package, target) = metadata.choose(&dir, choice)?;
        let needed = metadata.needed_by(package);
        let engine = needed.iter().find(|package| package.name == "becalm");
        let engine = engine.with_context(|| format!("`{}` does not depend on `becalm`", package.name))?;

        let kind = if choice.example.is_some() { "--example" } else { "--bin" };
        let mut selection = ["--package", &package.id, kind, &target.name].map(String::from).to_vec();
        for feature in &target.required_features {
            selection.extend(["--features".into(), feature.clone()]);
        }
        selection.extend(choice.cargo_args.iter().cloned());

        let assets = match &choice.assets {
            Some(assets) if assets.is_dir() => assets.canonicalize()?,
            Some(assets) => bail!("`{}` is not a folder", assets.display()),
            None => package.dir().join("assets"),
        };
        let source = target.src_path.parent().filter(|_| target.src_path.ends_with("main.rs"));
        let dependency = package.dependencies.iter().find(|dependency| dependency.name == "becalm");
        Ok(Self {
            name: target.name.clone(),
            dir: package.dir().to_owned(),
            assets,
            source: source.filter(|source| *source != package.dir()).map(Path::to_owned),
            page: engine.dir().join("page"),
            packages: needed.iter().filter(|it| it.source.is_none()).map(|it| it.dir().to_owned()).collect(),
            selection,
            engine_name: dependency.and_then(|it| it.rename.clone()).unwrap_or_else(|| "becalm".into()),
            workspace: metadata.workspace_root.clone(),
            target_dir: metadata.target_directory.clone(),
        })
    }

    /// Where the tool keeps what it has built.
    pub fn built_dir(&self) -> PathBuf {
        self.target_dir.join("becalm")
    }
}

/// Cargo, run in `dir` so that it reads that folder's configuration and toolchain file.
pub fn cargo(dir: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(dir).stdin(Stdio::null());
    command
}

pub const NO_CARGO: &str = "cannot run `cargo`; install Rust from https://rustup.rs";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
    workspace_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    source: Option<String>,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

#[derive(Deserialize)]
struct Resolve {
    /// The package in the folder that cargo was run in, if there is one.
    root: Option<String>,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    dependencies: Vec<String>,
}

impl Package {
    fn dir(&self) -> &Path {
        self.manifest_path.parent().expect("a manifest lies in a folder")
    }
}

impl Metadata {
    fn of(dir: &Path) -> Result<Self> {
        let output = cargo(dir)
            .args(["metadata", "--format-version=1", "--filter-platform=wasm32-unknown-unknown"])
            .stderr(Stdio::inherit())
            .output()
            .context(NO_CARGO)?;
        ensure!(output.status.success(), "cargo cannot read the package in `{}`", dir.display());
        serde_json::from_slice(&output.stdout).context("cannot understand `cargo metadata`")
    }

    fn choose(&self, dir: &Path, choice: &Choice) -> Result<(&Package, &Target)> {
        let (kind, wanted) =
            if choice.example.is_some() { ("example", &choice.example) } else { ("bin", &choice.bin) };
        let packages = self.resolve.root.as_ref().map_or(&self.workspace_members[..], std::slice::from_ref);
        let targets = |kind: &'static str| {
            let packages = self.packages.iter().filter(|package| packages.contains(&package.id));
            let targets = packages.flat_map(|package| package.targets.iter().map(move |it| (package, it)));
            targets.filter(move |(_, target)| target.kind.iter().any(|it| it == kind))
        };
        let is_wanted = |target: &Target| wanted.as_ref().is_none_or(|name| *name == target.name);
        let found: Vec<_> = targets(kind).filter(|(_, target)| is_wanted(target)).collect();
        if let [only] = found[..] {
            return Ok(only);
        }
        let flags = |kind| targets(kind).map(move |(_, target)| format!("\n  --{kind} {}", target.name));
        let flags: String = flags("bin").chain(flags("example")).collect();
        let dir = dir.display();
        match wanted {
            _ if flags.is_empty() => bail!("`{dir}` has no binary or example; a game starts in src/main.rs"),
            Some(name) if found.is_empty() => bail!("`{dir}` has no {kind} `{name}`; it has:{flags}"),
            _ => bail!("name the game's own folder, or say which game in `{dir}` you mean:{flags}"),
        }
    }

    /// `package` and everything that it depends on.
    fn needed_by<'a>(&'a self, package: &'a Package) -> Vec<&'a Package> {
        let mut ids = std::collections::BTreeSet::new();
        let mut waiting = vec![&package.id];
        while let Some(id) = waiting.pop() {
            if ids.insert(id) {
                let node = self.resolve.nodes.iter().find(|node| node.id == *id);
                waiting.extend(node.into_iter().flat_map(|node| &node.dependencies));
            }
        }
        self.packages.iter().filter(|package| ids.contains(&package.id)).collect()
    }
}
