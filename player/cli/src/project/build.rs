//! `becalm build`: a folder for any static host.
//!
//! Everything under `static/` is named after its content, so it can be cached for ever.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::compile::{check_toolchain, compile};
use super::folder::{hash, public_files};
use super::game::{Choice, Game};
use super::page::{self, Files, Manifest};
use super::shaders;
use super::variant::{Profile, Variant};

const HOST_FILES: [(&str, &str); 5] = [
    ("_headers", include_str!("../../template/site/_headers")),
    ("vercel.json", include_str!("../../template/site/vercel.json")),
    (".htaccess", include_str!("../../template/site/root.htaccess")),
    ("static/.htaccess", include_str!("../../template/site/static.htaccess")),
    (".nojekyll", ""),
];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: Choice,
    /// Where to write the page [default: `dist` in DIR]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Build only these variants [default: all four]
    #[arg(long, value_delimiter = ',')]
    variant: Vec<Variant>,
    /// Build quickly, without optimising.
    #[arg(long)]
    dev: bool,
    /// Never install the service worker that isolates the page on a host that sends no headers.
    #[arg(long)]
    no_service_worker: bool,
}

pub fn run(args: Args) -> Result<()> {
    let game = Game::find(&args.game)?;
    let out = args.out.unwrap_or_else(|| args.game.dir.join("dist"));
    check_destination(&out, &game)?;
    check_toolchain(&game)?;
    shaders::check(&game)?;

    // Each file of `static/`, and where it comes from.
    let mut copies = BTreeMap::new();
    let mut assets = BTreeMap::new();
    for (name, path) in public_files(&game.assets)? {
        let content = fs::read(&path).with_context(|| format!("cannot read `{}`", path.display()))?;
        let published = published_name(&name, &content);
        copies.insert(published.clone(), path);
        assets.insert(name, published);
    }

    let profile = if args.dev { Profile::Dev } else { Profile::Release };
    let mut variants = BTreeMap::new();
    for &variant in Variant::value_variants() {
        if args.variant.is_empty() || args.variant.contains(&variant) {
            let built = compile(&game, variant, profile, &|_| {})?;
            let files = public_files(&game.built_dir().join(&built.folder))?;
            copies.extend(files.into_iter().map(|(name, path)| (format!("{}/{name}", built.folder), path)));
            variants.insert(variant, built);
        }
    }

    let manifest = Manifest::Published { variants, assets, isolate: !args.no_service_worker };
    let modules = page::modules(&game, &manifest)?;
    let folder = format!("static/page-{}", hash(&modules.values().flatten().copied().collect::<Vec<_>>()));
    let mut files = page::root_files(&game, &folder, &modules)?;
    files.extend(modules.into_iter().map(|(name, content)| (format!("{folder}/{name}"), content)));
    files.extend(HOST_FILES.map(|(name, text)| (name.into(), text.into())));

    write(&out, &files, &copies).with_context(|| format!("cannot write `{}`", out.display()))?;
    println!("Wrote {}", out.display());
    Ok(())
}

/// Refuses a folder in which a build would replace something that it did not write.
fn check_destination(out: &Path, game: &Game) -> Result<()> {
    let shown = out.display();
    let is_ours = out.join("becalm.js").is_file();
    let mut written = ["index.html", "static"].into_iter().chain(HOST_FILES.map(|(name, _)| name));
    let is_used = written.any(|name| out.join(name).exists());
    ensure!(is_ours || !is_used, "`{shown}` holds another site; choose a folder of its own with --out");
    ensure!(
        !std::path::absolute(out)?.starts_with(&game.assets),
        "`{shown}` lies among the game's assets; choose another folder with --out"
    );
    Ok(())
}

/// A hash, so that no name has to be escaped, and the extension, by which hosts choose what to compress.
fn published_name(name: &str, content: &[u8]) -> String {
    let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
    let extension = extension.filter(|extension| extension.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    format!("assets/{}.{}", hash(content), extension.unwrap_or("bin"))
}

fn write(out: &Path, files: &Files, copies: &BTreeMap<String, PathBuf>) -> std::io::Result<()> {
    let make_room = |path: PathBuf| fs::create_dir_all(path.parent().unwrap_or(out)).map(|()| path);
    let fixed = out.join("static");
    if fixed.exists() {
        fs::remove_dir_all(&fixed)?;
    }
    for (name, content) in files {
        fs::write(make_room(out.join(name))?, content)?;
    }
    for (name, source) in copies {
        fs::copy(source, make_room(fixed.join(name))?)?;
    }
    Ok(())
}
