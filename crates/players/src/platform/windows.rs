//! Windows. A job object ends the processes, and threads read the pipes, which cannot time out.

use std::{
    env,
    fs::{self, Metadata},
    io::{self, ErrorKind, Read, Write},
    os::windows::{
        fs::MetadataExt,
        io::{AsRawHandle, HandleOrNull, OwnedHandle},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, ExitStatus},
    ptr,
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::Duration,
};

use windows_sys::Win32::System::{
    JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    },
    SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX},
    Threading::CREATE_NEW_PROCESS_GROUP,
};

use super::Output;

/// No more than the buffer that [`Pipes::read`] is given.
const CHUNK_BYTES: usize = 4096;
const CHUNKS_IN_FLIGHT: usize = 64;

/// A process with all its descendants. They are killed on drop, or when this process ends.
pub(crate) struct Group {
    pub(crate) child: Child,
    _job: OwnedHandle,
}

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        // SAFETY: null asks for the defaults, and the result is a new handle or null.
        let job =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        let handle = job.as_raw_handle();
        // SAFETY: the handle is open, and `limits` has the type and size that the call is told.
        if unsafe { SetInformationJobObject(handle, class, (&raw const limits).cast(), size) } == 0
        {
            return Err(io::Error::last_os_error());
        }
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let mut group = Self { child, _job: job };
        // SAFETY: both handles are open.
        if unsafe { AssignProcessToJobObject(handle, group.child.as_raw_handle()) } == 0 {
            let error = io::Error::last_os_error();
            group.child.try_wait()?.ok_or(error)?;
        }
        Ok(group)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Either fails only when the child is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Here a killed process leaves its temporary folder to the system's cleaning.
pub(crate) struct Sweeper;

impl Sweeper {
    pub(crate) fn new(_folder: &Path) -> io::Result<Self> {
        Ok(Self)
    }
}

/// A child's three pipes.
pub(crate) struct Pipes {
    stdin: ChildStdin,
    chunks: Receiver<(Output, Vec<u8>)>,
    /// Keeps `chunks` waiting, rather than failing, once both outputs have ended.
    _sender: SyncSender<(Output, Vec<u8>)>,
}

impl Pipes {
    pub(crate) fn new(child: &mut Child) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
        forward(child.stdout.take(), Output::Stdout, Output::Closed, sender.clone())?;
        forward(child.stderr.take(), Output::Stderr, Output::Stderr(0), sender.clone())?;
        let stdin = child.stdin.take().ok_or(ErrorKind::NotConnected)?;
        Ok(Self { stdin, chunks, _sender: sender })
    }

    /// Every command is answered before more are sent, so the pipe does not fill and block.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdin.write(bytes)
    }

    /// Waits up to `timeout` for output.
    pub(crate) fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> Output {
        self.chunks.recv_timeout(timeout).map_or(Output::Nothing, |(output, bytes)| {
            buffer[..bytes.len()].copy_from_slice(&bytes);
            output
        })
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    label: fn(usize) -> Output,
    end: Output,
    sender: SyncSender<(Output, Vec<u8>)>,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(ErrorKind::NotConnected)?;
    let reader = thread::Builder::new().spawn(move || {
        let mut buffer = [0; CHUNK_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            sender.send((label(count), buffer[..count].to_vec()))?;
        }
        sender.send((end, Vec::new()))
    });
    reader.map(drop)
}

/// A command that runs one line in the system's shell.
pub(crate) fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    command
}

/// How a process ended, as it reads after its name.
pub(crate) fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() {
        exception @ ..0 => format!("exited with status {exception:#X}"),
        code => format!("exited with status {code}"),
    }
}

pub(crate) fn is_executable(metadata: &Metadata) -> bool {
    metadata.is_file()
}

/// Numbers that change when the file is replaced or written to.
pub(crate) fn file_identity(metadata: &Metadata) -> [u64; 4] {
    [metadata.len(), metadata.creation_time(), metadata.last_write_time(), 0]
}

/// A symbolic link needs privileges here, so it is the second choice.
pub(crate) fn link(original: &Path, link: &Path) -> io::Result<()> {
    if original.is_dir() {
        return std::os::windows::fs::symlink_dir(original, link);
    }
    fs::hard_link(original, link).or_else(|_| std::os::windows::fs::symlink_file(original, link))
}

/// The user's folder for caches.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

/// There is no limit on handles that a run could reach.
pub(crate) fn spare_files() -> Option<u64> {
    None
}

/// The bytes of memory that can be had without swapping.
pub(crate) fn available_memory() -> Option<u64> {
    let dw_length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: dw_length, ..Default::default() };
    // SAFETY: the pointer is to a live struct that states its own size.
    (unsafe { GlobalMemoryStatusEx(&raw mut status) } != 0).then_some(status.ullAvailPhys)
}

/// Not measured here: an engine's memory is estimated from its `Hash`.
pub(crate) fn resident_memory(_child: &Child) -> Option<u64> {
    None
}
