//! The desktop's clipboard.

use crate::host::HostEvent;

/// Opened on first use. On X11 what was copied lasts for as long as this does.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// Returns the refusal, if there is one.
    pub fn copy(&mut self, text: String) -> Option<HostEvent> {
        self.open().and_then(|clipboard| clipboard.set_text(text)).err().map(|error| refused("copy", &error))
    }

    /// Returns the text or the refusal.
    pub fn paste(&mut self) -> HostEvent {
        match self.open().and_then(|clipboard| clipboard.get_text()) {
            Ok(text) => HostEvent::Pasted(text),
            // A page reads an empty clipboard as empty text too.
            Err(arboard::Error::ContentNotAvailable) => HostEvent::Pasted(String::new()),
            Err(error) => refused("paste", &error),
        }
    }

    fn open(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let clipboard = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(clipboard))
    }
}

fn refused(command: &str, error: &arboard::Error) -> HostEvent {
    HostEvent::Refused { command: command.into(), reason: error.to_string() }
}
