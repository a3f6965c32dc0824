//! Opens a file or standard input, unpacks it and decodes it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use memchr::{memchr, memchr_iter, memmem, memrchr2};

use crate::Error;

/// Small enough that a block is still in the processor's cache when it is parsed.
const BLOCK_BYTES: usize = 128 << 10;
/// Enough to tell formats and encodings apart.
const HEAD_BYTES: usize = 16;
/// The largest window that `zstd --long` writes.
const ZSTD_WINDOW_LOG: u32 = 31;
const BYTE_ORDER_MARK: &str = "\u{feff}";
const DOS_END_OF_FILE: u8 = 0x1a;

/// Files that people mistake for ones we read, by their first bytes.
const FOREIGN_FORMATS: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a zip archive or an office document; unpack it, or save it as plain text"),
    (b"BZh9", "packed with bzip2; pipe it in with `bzcat FILE | plylab ... -`"),
    (b"\xfd7zXZ\0", "packed with xz; pipe it in with `xzcat FILE | plylab ... -`"),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive; unpack it first"),
    (b"Rar!\x1a\x07", "a rar archive; unpack it first"),
    (b"%PDF-", "a PDF document, not plain text"),
    (b"{\\rtf", "a rich-text document; save it as plain text"),
    (b"\xff\xfe\0\0", "in UTF-32; save it as UTF-8"),
];

type Bytes = Box<dyn Read + Send>;

/// Decoded text: UTF-8 with `\n` line ends and no byte order marks.
///
/// The input may be plain, gzip or zstd, which is told from its first bytes and not from its name.
/// It may be UTF-8, UTF-16 or Windows-1252, and may mix the first and the last line by line.
///
/// ```
/// use std::io::BufRead;
///
/// let text = plylab_pgn::Text::new("names", &b"Zo\xe9\r\nZo\xc3\xa9\r"[..])?;
/// assert_eq!(text.lines().collect::<Result<Vec<_>, _>>()?, ["Zoé", "Zoé"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Text {
    name: String,
    bytes: Bytes,
    utf16: Option<Decoder>,
    /// Bytes read and not yet decoded.
    raw: Vec<u8>,
    ended: bool,
    /// Held back until the text before it has been handed out.
    failure: Option<io::Error>,
    /// What [`BufRead`] is handing out, and how much of it has been taken.
    block: String,
    taken: usize,
}

impl Text {
    /// Opens `path`, where `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::new("<stdin>", io::stdin());
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Self::new(name, file),
            Err(source) => Err(Error::Open { file: name, source }),
        }
    }

    /// Decodes any stream of bytes. `name` stands for it in messages.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Result<Self, Error> {
        let name = name.into();
        let (head, bytes) = match unpack(Box::new(bytes)).and_then(peek) {
            Ok(opened) => opened,
            Err(source) => return Err(Error::Open { file: name, source }),
        };
        if let Some(&(_, what)) = FOREIGN_FORMATS.iter().find(|(magic, _)| head.starts_with(magic))
        {
            return Err(Error::Format { file: name, what });
        }
        Ok(Self {
            name,
            bytes,
            utf16: utf16_encoding(&head).map(Encoding::new_decoder_without_bom_handling),
            raw: Vec::new(),
            ended: false,
            failure: None,
            block: String::new(),
            taken: 0,
        })
    }

    /// The input's name, for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Appends the next block to `out`. Returns false at the end of the input.
    pub(crate) fn append_block(&mut self, out: &mut String) -> io::Result<bool> {
        // What a caller only looked at, through `fill_buf`, comes first.
        if self.taken < self.block.len() {
            out.push_str(&self.block[self.block.floor_char_boundary(self.taken)..]);
            self.taken = self.block.len();
            return Ok(true);
        }
        if self.ended {
            return self.failure.take().map_or(Ok(false), Err);
        }
        self.read_raw();
        let length = if self.ended { self.raw.len() } else { decodable_length(&self.raw) };
        let start = out.len();
        decode(&self.raw[..length], out);
        tidy(out, start);
        self.raw.drain(..length);
        Ok(true)
    }

    /// Appends a block to `self.raw`, turning UTF-16 into UTF-8 on the way.
    fn read_raw(&mut self) {
        let start = self.raw.len();
        self.raw.reserve(BLOCK_BYTES);
        let read = self.bytes.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut self.raw);
        self.ended = !matches!(read, Ok(BLOCK_BYTES));
        self.failure = read.err();
        if let Some(decoder) = &mut self.utf16 {
            // Two bytes of UTF-16 make at most three of UTF-8, so the whole block fits.
            let mut utf8 = String::with_capacity(2 * BLOCK_BYTES);
            let _ = decoder.decode_to_string(&self.raw[start..], &mut utf8, self.ended);
            self.raw.truncate(start);
            self.raw.extend_from_slice(utf8.as_bytes());
        }
    }
}

impl BufRead for Text {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.taken == self.block.len() {
            let mut block = std::mem::take(&mut self.block);
            block.clear();
            self.taken = 0;
            if !self.append_block(&mut block)? {
                break;
            }
            self.block = block;
        }
        Ok(&self.block.as_bytes()[self.taken..])
    }

    fn consume(&mut self, amount: usize) {
        self.taken = (self.taken + amount).min(self.block.len());
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

/// The first bytes of a stream, and the stream with them put back.
fn peek(mut bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    bytes.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(bytes))))
}

fn unpack(bytes: Bytes) -> io::Result<Bytes> {
    let (head, bytes) = peek(bytes)?;
    Ok(match head[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(BufReader::new(bytes))),
        // pzstd, which packs the Lichess database, starts with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let mut decoder = zstd::Decoder::new(bytes)?;
            decoder.window_log_max(ZSTD_WINDOW_LOG)?;
            Box::new(decoder)
        }
        _ => bytes,
    })
}

/// UTF-16 shows in its byte order mark or, without one, in the zero bytes of ASCII characters.
fn utf16_encoding(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Where to cut `raw` so that no line is split if possible, and never a character or a CRLF.
fn decodable_length(raw: &[u8]) -> usize {
    let last = raw.len().saturating_sub(1);
    match memrchr2(b'\n', b'\r', &raw[..last]) {
        Some(end) if raw[end..].starts_with(b"\r\n") => end + 2,
        Some(end) => end + 1,
        None => (last.saturating_sub(3)..=last)
            .rfind(|&at| raw.get(at).is_some_and(|byte| byte & 0xc0 != 0x80))
            .unwrap_or(last),
    }
}

/// Takes each line as UTF-8 if it is valid as such, and as Windows-1252 if not.
fn decode(raw: &[u8], out: &mut String) {
    if let Ok(text) = str::from_utf8(raw) {
        out.push_str(text);
        return;
    }
    for line in raw.split_inclusive(|&byte| byte == b'\n' || byte == b'\r') {
        let line = line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(line);
        match str::from_utf8(line) {
            Ok(text) => out.push_str(text),
            Err(_) => out.push_str(&WINDOWS_1252.decode_without_bom_handling(line).0),
        }
    }
}

/// From `start` on, makes every line end `\n` and drops the marks that joined files leave behind.
fn tidy(out: &mut String, start: usize) {
    let block = &out.as_bytes()[start..];
    if memchr::memchr3(b'\r', DOS_END_OF_FILE, BYTE_ORDER_MARK.as_bytes()[0], block).is_none() {
        return;
    }
    let mut block = out.split_off(start);
    if memchr(DOS_END_OF_FILE, block.as_bytes()).is_some()
        || memmem::find(block.as_bytes(), BYTE_ORDER_MARK.as_bytes()).is_some()
    {
        block.retain(|c| c != char::from(DOS_END_OF_FILE) && c != '\u{feff}');
    }
    let mut copied = 0;
    for at in memchr_iter(b'\r', block.as_bytes()) {
        out.push_str(&block[copied..at]);
        if block.as_bytes().get(at + 1) != Some(&b'\n') {
            out.push('\n');
        }
        copied = at + 1;
    }
    out.push_str(&block[copied..]);
}
