//! A binary file, read in records of a fixed size, that knows where each one starts.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use crate::{Error, Format, fault::Fault};

const BUFFER_BYTES: usize = 1 << 18;

pub(crate) struct Stream {
    name: String,
    format: Format,
    reader: BufReader<Box<dyn Read>>,
    /// Where the last record starts, and where it ends.
    record: [u64; 2],
}

impl Stream {
    /// `-` is standard input.
    pub(crate) fn open(path: &Path, format: Format) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Ok(Self::new("<stdin>".into(), format, Box::new(io::stdin()), 0));
        }
        Self::open_at(path, format, 0)
    }

    pub(crate) fn open_at(path: &Path, format: Format, offset: u64) -> Result<Self, Error> {
        let name = path.display().to_string();
        let open = || {
            let mut file = File::open(path)?;
            // A pipe cannot seek, even to where it is.
            if offset > 0 {
                file.seek(SeekFrom::Start(offset))?;
            }
            Ok(file)
        };
        let file = open().map_err(|cause| Error::Read { file: name.clone(), cause })?;
        Ok(Self::new(name, format, Box::new(file), offset))
    }

    fn new(name: String, format: Format, source: Box<dyn Read>, offset: u64) -> Self {
        Self {
            name,
            format,
            reader: BufReader::with_capacity(BUFFER_BYTES, source),
            record: [offset; 2],
        }
    }

    /// Where the next record starts.
    pub(crate) fn offset(&self) -> u64 {
        self.record[1]
    }

    /// The next `N` bytes, which an error calls `what`, or `None` at the end of the file.
    #[inline]
    pub(crate) fn next<const N: usize>(
        &mut self,
        what: &'static str,
    ) -> Result<Option<[u8; N]>, Error> {
        self.record = [self.record[1], self.record[1] + N as u64];
        let mut bytes = [0; N];
        let read = match self.reader.fill_buf() {
            Ok([]) => return Ok(None),
            Ok(_) => self.reader.read_exact(&mut bytes),
            Err(cause) => Err(cause),
        };
        match read {
            Ok(()) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.refuse(Fault::Cut(what)))
            }
            Err(cause) => Err(Error::Read { file: self.name.clone(), cause }),
        }
    }

    /// The error for a fault in the last record.
    #[cold]
    pub(crate) fn refuse(&self, fault: Fault) -> Error {
        let (file, offset) = (self.name.clone(), self.record[0]);
        Error::Record { file, offset, format: self.format, cause: fault.to_string() }
    }
}
