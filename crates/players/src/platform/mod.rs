//! All that differs between systems: process groups, pipes that can time out, and resources.

mod cpus;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use cpus::{allowed_cpus, pin_thread};
pub(crate) use system::{
    Group, Pipes, Sweeper, available_memory, cache_folder, describe_exit, file_identity,
    is_executable, link, resident_memory, shell, spare_files,
};

/// Lets a closed terminal or a plain `kill` end this process at once, whatever handles Ctrl-C.
pub fn end_on_hangup() {
    #[cfg(unix)]
    for signal in [libc::SIGHUP, libc::SIGTERM] {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// What came of waiting for a process's output. A count is of bytes now in the buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Stdout(usize),
    Stderr(usize),
    /// Its standard output has ended.
    Closed,
    Nothing,
}
