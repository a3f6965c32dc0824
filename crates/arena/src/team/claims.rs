//! Which task plays which block of games, settled through files in a shared folder.
//!
//! The file `B.K` names the `K`th task to have taken block `B`. Only one task can create it, on
//! any file system. Two that play the same block waste time and no more, as a game counts once.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::PathBuf,
};

use crate::Error;

pub(super) struct Claims(PathBuf);

/// Who has a block.
pub(super) struct Holder {
    /// How many have taken it so far.
    pub(super) turns: u32,
    /// The last of them, unless it has not signed its claim.
    pub(super) task: Option<u32>,
}

impl Claims {
    pub(super) fn open(folder: PathBuf) -> Result<Self, Error> {
        fs::create_dir_all(&folder).map_err(writing(folder.clone()))?;
        Ok(Self(folder))
    }

    fn path(&self, block: u64, turn: u32) -> PathBuf {
        self.0.join(format!("{block}.{turn}"))
    }

    /// Takes `block` as the next after `turns` others, unless another task is quicker.
    pub(super) fn take(&self, block: u64, turns: u32, task: u32) -> Result<bool, Error> {
        let path = self.path(block, turns + 1);
        match File::create_new(&path)
            .and_then(|mut file| file.write_all(task.to_string().as_bytes()))
        {
            Ok(()) => Ok(true),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(cause) => Err(writing(path)(cause)),
        }
    }

    pub(super) fn holder(&self, block: u64) -> Holder {
        let mut holder = Holder { turns: 0, task: None };
        while let Ok(text) = fs::read_to_string(self.path(block, holder.turns + 1)) {
            holder = Holder { turns: holder.turns + 1, task: text.parse().ok() };
        }
        holder
    }

    /// Forgets all claims. No task may be running.
    pub(super) fn clear(self) -> Result<(), Error> {
        fs::remove_dir_all(&self.0).map_err(writing(self.0))
    }
}

fn writing(path: PathBuf) -> impl FnOnce(io::Error) -> Error {
    |cause| plylab_store::Error::Write { path, cause }.into()
}
