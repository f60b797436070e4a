//! `becalm serve`: the page on loopback, built on demand.

mod live;
mod routes;
mod watch;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use becalm_profiling::{VIEWER_PORT, ViewerServer};

use super::compile::{check_toolchain, compile};
use super::game::{Choice, Game};
use super::variant::{Profile, Variant};
use live::Live;
use routes::Server;

const USUAL_PORT: u16 = 8080;

#[derive(clap::Args, Default)]
pub struct Args {
    #[command(flatten)]
    game: Choice,
    /// The port on 127.0.0.1, or 0 for any [default: 8080 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Optimise as `build` does.
    #[arg(long)]
    release: bool,
    /// Build these variants before listening. Others are built when a browser asks.
    #[arg(long, value_name = "VARIANT", value_delimiter = ',')]
    prebuild: Vec<Variant>,
    /// Also answer to this host name, for a tunnel or proxy of your own.
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Relay the page's frames to `puffin_viewer`.
    #[arg(long)]
    profile: bool,
    /// The port on 127.0.0.1 for `puffin_viewer` [default: 8585]
    #[arg(long, value_name = "N", requires = "profile")]
    profile_port: Option<u16>,
    /// Launch parameters for the address that is printed.
    #[arg(skip)]
    hash: String,
}

impl Args {
    pub fn for_viewer(game: Choice, hash: String) -> Self {
        Self { game, hash, release: true, ..Self::default() }
    }
}

pub fn run(args: Args) -> Result<()> {
    let listener = listen(args.port)?;
    let bind_viewer = || ViewerServer::bind(args.profile_port.unwrap_or(VIEWER_PORT));
    let viewer = args.profile.then(bind_viewer).transpose()?;
    let game = Arc::new(Game::find(&args.game)?);
    check_toolchain(&game)?;
    let profile = if args.release { Profile::Release } else { Profile::Dev };
    for &variant in &args.prebuild {
        compile(&game, variant, profile, &|_| {})?;
    }

    let live = Live::start(game.clone(), profile);
    watch::start(game.clone(), live.clone())?;
    if let Some(viewer) = &viewer {
        println!("Relaying frames: run `puffin_viewer --url {}`", viewer.address());
    }
    let hash = if args.hash.is_empty() { String::new() } else { format!("#{}", args.hash) };
    println!("Serving {} at http://127.0.0.1:{}/{hash}", game.name, listener.local_addr()?.port());

    let routes = routes::all(Server { game, live, viewer, hosts: args.allow_host });
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await?;
        Ok(())
    })
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let Some(port) = port else {
        return bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on 127.0.0.1");
    };
    match bind(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("port {port} is in use; stop what is using it, or choose another with --port")
        }
        bound => bound.with_context(|| format!("cannot listen on port {port}")),
    }
}
