//! Saves as files, one each.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use crossbeam_channel::Sender;

use crate::save::{Command, Reply};

const EXTENSION: &str = ".json";

/// Where a game's saves live.
pub enum Store {
    Folder(PathBuf),
    /// The game's own copy is the only one.
    Memory,
    /// The system names no data folder for this user.
    Homeless,
}

impl Store {
    /// In the user's data folder, under the game's name.
    pub fn in_data_folder(game: &str) -> Self {
        let name: String =
            game.chars().map(|c| if c.is_alphanumeric() || c == ' ' { c } else { '_' }).collect();
        let folders = directories::ProjectDirs::from("", "", name.trim());
        folders.map_or(Self::Homeless, |folders| Self::in_folder(folders.data_dir().join("saves")))
    }

    /// In a folder, which the first write makes.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self::Folder(folder.into())
    }

    /// Empty at first, and gone when the game ends.
    pub fn in_memory() -> Self {
        Self::Memory
    }

    /// Reads every save.
    pub fn open(&self) -> Reply {
        Reply::Opened(match self {
            Self::Folder(folder) => {
                read_all(folder).map_err(|error| format!("{}: {error}", folder.display()))
            }
            Self::Memory => Ok(Vec::new()),
            Self::Homeless => Err("this user has no data folder".into()),
        })
    }

    /// Carries out a command, and waits for the disk.
    pub fn apply(&self, command: Command) -> Option<Reply> {
        let name = command.name().to_owned();
        if let Self::Folder(folder) = self
            && let Err(error) = change(folder, &command)
        {
            let full = matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
            return Some(Reply::Failed { name, full, reason: format!("{}: {error}", folder.display()) });
        }
        matches!(command, Command::Move { .. }).then_some(Reply::Moved(name))
    }

    /// Moves to a thread of its own, so that no frame waits for the disk.
    pub fn in_background(self, reply: impl Fn(Reply) + Send + 'static) -> BackgroundStore {
        let (commands, queue) = crossbeam_channel::unbounded::<Command>();
        let thread = std::thread::spawn(move || {
            while let Ok(first) = queue.recv() {
                let mut batch = std::iter::once(first).chain(queue.try_iter()).peekable();
                while let Some(command) = batch.next() {
                    let outdated = matches!((&command, batch.peek()),
                        (Command::Write { name, .. }, Some(Command::Write { name: next, .. })) if name == next);
                    if !outdated && let Some(answer) = self.apply(command) {
                        reply(answer);
                    }
                }
            }
        });
        BackgroundStore(Some((commands, thread)))
    }
}

/// A store on its own thread. Dropping it waits for every write.
pub struct BackgroundStore(Option<(Sender<Command>, JoinHandle<()>)>);

impl BackgroundStore {
    /// Queues a command.
    pub fn apply(&self, command: Command) {
        if let Some((commands, _)) = &self.0 {
            commands.send(command).expect("the store's thread runs until it is dropped");
        }
    }
}

impl Drop for BackgroundStore {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.0.take() {
            drop(commands);
            // A panic there has been printed.
            let _ = thread.join();
        }
    }
}

fn read_all(folder: &Path) -> io::Result<Vec<(String, String)>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut texts = Vec::new();
    for entry in entries {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_str().and_then(|name| name.strip_suffix(EXTENSION)) {
            // A file that cannot be read counts as damaged, so it is kept aside and never written over.
            texts.push((name.into(), fs::read_to_string(entry.path()).unwrap_or_default()));
        }
    }
    Ok(texts)
}

fn change(folder: &Path, command: &Command) -> io::Result<()> {
    let file = |name: &str| folder.join(format!("{name}{EXTENSION}"));
    let outcome = match command {
        Command::Write { name, text } => {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(text.as_bytes())?;
            draft.as_file().sync_all()?;
            return draft.persist(file(name)).map(drop).map_err(io::Error::from);
        }
        Command::Remove { name } => fs::remove_file(file(name)),
        Command::Move { name, to } => fs::rename(file(name), file(to)),
    };
    outcome.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
