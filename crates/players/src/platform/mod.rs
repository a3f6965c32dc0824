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
        heeding_nohup(|| unsafe { libc::signal(signal, libc::SIG_DFL) });
    }
}

/// Has `install` change how signals are handled. If hangups were ignored, as under `nohup`, they stay so.
#[doc(hidden)]
pub fn heeding_nohup<T>(install: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    // SAFETY: with no new action, this only reads the present one into a zeroed C struct.
    let is_ignored = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    };
    let installed = install();
    #[cfg(unix)]
    if is_ignored {
        // SAFETY: ignoring a signal runs no code of ours.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
    installed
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
