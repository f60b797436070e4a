//! Sends frames to the stock `puffin_viewer`.

use std::mem::ManuallyDrop;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use crate::{CaptureError, read_capture, recorder};

/// The port that `puffin_viewer` tries unless it is told another.
pub const VIEWER_PORT: u16 = puffin_http::DEFAULT_PORT;

/// The viewer's port could not be opened.
#[derive(Debug, thiserror::Error)]
#[error(
    "cannot serve the profile on {address}: {cause}. Stop what uses that port, or choose another with --profile-port"
)]
pub struct ViewerServerError {
    address: SocketAddr,
    cause: String,
}

/// Serves this process's frames, or a page's, on loopback until the process ends.
pub struct ViewerServer {
    address: SocketAddr,
    // Dropping it waits for every viewer to read, and a suspended one never does.
    _server: ManuallyDrop<puffin_http::Server>,
}

impl ViewerServer {
    /// Opens `port` on 127.0.0.1.
    pub fn bind(port: u16) -> Result<Self, ViewerServerError> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let server = puffin_http::Server::new(&address.to_string())
            .map_err(|error| ViewerServerError { address, cause: error.root_cause().to_string() })?;
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(recorder::GATHER_EVERY);
                recorder::gather();
            }
        });
        Ok(Self { address, _server: ManuallyDrop::new(server) })
    }

    /// What to give `puffin_viewer --url`.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Passes on the frames of a `.puffin` file that was recorded elsewhere.
    pub fn relay(&self, file: &[u8]) -> Result<(), CaptureError> {
        for frame in read_capture(file) {
            let frame = Arc::new(frame?);
            recorder::with_profiler(|profiler| profiler.add_frame(frame));
        }
        Ok(())
    }
}
