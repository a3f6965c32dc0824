//! Linux, macOS and their kin.
//!
//! No handler runs after `kill -9`, so cleaning up is left to small shells. Each blocks reading a
//! pipe that only this process can write to, and wakes when the kernel closes it for us.

use std::{
    env,
    fs::{self, File, Metadata},
    io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::{
            fs::MetadataExt,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use super::Output;

/// A shell in a process group of its own, which runs `script` once this process is gone.
fn mourner(script: &str) -> io::Result<Command> {
    static LIFELINE: Mutex<Option<(PipeReader, PipeWriter)>> = Mutex::new(None);
    let mut lifeline = LIFELINE.lock().unwrap_or_else(PoisonError::into_inner);
    let (reader, _) = match &mut *lifeline {
        Some(pipe) => pipe,
        empty => empty.insert(io::pipe()?),
    };
    let mut command = shell(&format!("trap '' HUP INT TERM; read line; {script}"));
    command.stdin(reader.try_clone()?).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(0);
    Ok(command)
}

/// A process with all its descendants. They are killed on drop, or when this process ends.
///
/// The group is apart from the terminal's, so Ctrl-C does not look like a crash of the engine.
pub(crate) struct Group {
    pub(crate) child: Child,
    /// It exists before the child does and is reaped after, so the group's id is never stale.
    leader: Child,
}

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut leader = mourner("kill -s KILL 0")?.spawn()?;
        match command.process_group(leader.id() as i32).spawn() {
            Ok(child) => Ok(Self { child, leader }),
            Err(error) => {
                end(&mut leader);
                Err(error)
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: it takes no pointers, and the id is that of our own unreaped child.
        unsafe { libc::killpg(self.leader.id() as i32, libc::SIGKILL) };
        // By its own id too, in case it has left the group.
        end(&mut self.child);
        end(&mut self.leader);
    }
}

fn end(child: &mut Child) {
    // Either fails only when the child is already gone.
    let _ = child.kill();
    let _ = child.wait();
}

/// Removes a folder if this process ends while the value exists.
pub(crate) struct Sweeper(Child);

impl Sweeper {
    pub(crate) fn new(folder: &Path) -> io::Result<Self> {
        mourner("rm -rf -- \"$1\"")?.arg("sh").arg(folder).spawn().map(Self)
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        end(&mut self.0);
    }
}

/// A child's three pipes, served by the calling thread alone.
pub(crate) struct Pipes {
    stdin: File,
    /// Standard output and standard error, until they end.
    outputs: [Option<File>; 2],
    /// Which is read when both are ready. They take turns, so that neither starves the other.
    favourite: usize,
}

impl Pipes {
    pub(crate) fn new(child: &mut Child) -> io::Result<Self> {
        let stdin = file(child.stdin.take()).ok_or(ErrorKind::NotConnected)?;
        // SAFETY: the descriptor is open, and these arguments are plain numbers.
        if unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
            return Err(io::Error::last_os_error());
        }
        let outputs = [file(child.stdout.take()), file(child.stderr.take())];
        Ok(Self { stdin, outputs, favourite: 0 })
    }

    /// Writes what the pipe has room for, which may be nothing.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.stdin.write(bytes) {
            Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
            result => result,
        }
    }

    /// Waits up to `timeout` for output.
    pub(crate) fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> Output {
        let mut polled = self.outputs.each_ref().map(|output| libc::pollfd {
            fd: output.as_ref().map_or(-1, File::as_raw_fd),
            events: libc::POLLIN,
            revents: 0,
        });
        let milliseconds = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(i32::MAX);
        // SAFETY: the array has the two entries that the call is told of. If the call fails, no
        // event is set.
        unsafe { libc::poll(polled.as_mut_ptr(), 2, milliseconds) };

        let order = [self.favourite, 1 - self.favourite];
        let Some(ready) = order.into_iter().find(|&index| polled[index].revents != 0) else {
            return Output::Nothing;
        };
        self.favourite = 1 - ready;
        match self.outputs[ready].as_mut().map(|output| output.read(buffer)) {
            Some(Ok(count @ 1..)) if ready == 0 => Output::Stdout(count),
            Some(Ok(count @ 1..)) => Output::Stderr(count),
            Some(Err(error)) if error.kind() == ErrorKind::Interrupted => Output::Nothing,
            _ => {
                self.outputs[ready] = None;
                if ready == 0 { Output::Closed } else { Output::Stderr(0) }
            }
        }
    }
}

fn file(pipe: Option<impl Into<OwnedFd>>) -> Option<File> {
    pipe.map(|pipe| File::from(pipe.into()))
}

/// A command that runs one line in the system's shell.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

/// How a process ended, as it reads after its name.
pub(crate) fn describe_exit(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("exited with status {}", status.code().unwrap_or_default());
    };
    let meaning = match signal {
        libc::SIGSEGV => " (segmentation fault)",
        libc::SIGABRT => " (aborted)",
        libc::SIGILL => " (illegal instruction: built for another processor?)",
        libc::SIGKILL => " (killed: out of memory?)",
        _ => "",
    };
    format!("exited on signal {signal}{meaning}")
}

pub(crate) fn is_executable(metadata: &Metadata) -> bool {
    metadata.is_file() && metadata.mode() & 0o111 != 0
}

/// Numbers that change when the file is replaced or written to.
pub(crate) fn file_identity(metadata: &Metadata) -> [u64; 4] {
    [metadata.ino(), metadata.len(), metadata.ctime() as u64, metadata.ctime_nsec() as u64]
}

pub(crate) fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// The user's folder for caches.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    let within_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(within_home)))
}

/// How many more files may be opened, once the soft limit has been raised as far as it goes.
pub(crate) fn spare_files() -> Option<u64> {
    // macOS refuses more than this, and some engines walk all descriptors up to the limit.
    const ENOUGH: libc::rlim_t = 10_240;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live `rlimit`.
    if unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &raw mut limit) } != 0 {
        return None;
    }
    let raised = libc::rlimit { rlim_cur: limit.rlim_max.min(ENOUGH).max(limit.rlim_cur), ..limit };
    // SAFETY: as above.
    if unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &raw const raised) } == 0 {
        limit = raised;
    }
    let open = fs::read_dir("/dev/fd").map_or(0, Iterator::count);
    Some(limit.rlim_cur.saturating_sub(open as u64))
}

/// The bytes of memory that can be had without swapping, within a container's limit if any.
pub(crate) fn available_memory() -> Option<u64> {
    let number = |path: &Path| fs::read_to_string(path).ok()?.trim().parse::<u64>().ok();
    let root = Path::new("/sys/fs/cgroup");
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = membership.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let limits = Path::new(own).ancestors().map(|group| root.join(group).join("memory.max"));
    let limits = limits.chain([root.join("memory/memory.limit_in_bytes")]);
    let free = kilobytes("/proc/meminfo", "MemAvailable:").or_else(installed_memory);
    limits.filter_map(|path| number(&path)).chain(free).min()
}

fn installed_memory() -> Option<u64> {
    // SAFETY: it takes and returns plain numbers.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    Some(ask(libc::_SC_PHYS_PAGES)? * ask(libc::_SC_PAGESIZE)?)
}

/// The bytes that a process holds and does not share with others of the same program.
pub(crate) fn resident_memory(child: &Child) -> Option<u64> {
    let status = format!("/proc/{}/status", child.id());
    kilobytes(&status, "RssAnon:").or_else(|| kilobytes(&status, "VmRSS:"))
}

/// In bytes, a line such as `MemAvailable: 123 kB`.
fn kilobytes(path: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let amount = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(1024 * amount.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}
