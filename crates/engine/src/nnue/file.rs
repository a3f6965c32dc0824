//! A network as a file: plylab's `network.nnue`, or bullet's `quantised.bin`.
//!
//! Both hold the parameters as little-endian 16-bit numbers. plylab's has 16 bytes before them: the
//! letters `PLYLABNN`, and as four such numbers the format's version, the hidden units, flags for its
//! inputs, and the output buckets. bullet's has nothing before them, so its size gives its width.

use std::{
    fs::File,
    io::Read,
    path::Path,
    sync::{Arc, LazyLock},
};

use super::{Architecture, Network};

const MAGIC: &[u8] = b"PLYLABNN";
/// A network without threats is written as version 1, so that every plylab reads it.
const FORMAT_VERSION: u16 = 2;
const MIRRORED: u16 = 1;
const THREATS: u16 = 2;
const HEADER_BYTES: usize = 16;
/// bullet pads its files to a multiple of this, with this word over and over. Older ones use zeros.
const BULLET_ALIGNMENT: usize = 64;
const BULLET_PADDING: &[u8] = b"bullet";
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A network that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", file.as_ref().map_or(String::new(), |file| format!("{file}: ")))]
pub struct NetworkError {
    file: Option<String>,
    cause: String,
}

impl NetworkError {
    pub(super) fn new(cause: String) -> Self {
        Self { file: None, cause }
    }
}

impl Network {
    /// The one that is built in, read once for all engines.
    pub(crate) fn shipped() -> &'static Arc<Self> {
        static SHIPPED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let network = Network::from_bytes(include_bytes!("../../../../data/network.nnue"));
            Arc::new(network.expect("the shipped network is well formed"))
        });
        &SHIPPED
    }

    /// Reads a `network.nnue`, or a `quantised.bin` of bullet's plain network. The word `default` names
    /// the shipped one.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        if path == Path::new("default") {
            return Ok(Self::clone(Self::shipped()));
        }
        let read = File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| NetworkError::new(format!("cannot read the network: {error}")));
        read.and_then(|_| Self::from_bytes(&bytes))
            .map_err(|error| NetworkError { file: Some(path.display().to_string()), ..error })
    }

    /// The same from the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(NetworkError::new(format!(
                "a network has at most {} MB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let (architecture, body) = if bytes.starts_with(MAGIC) {
            (read_header(bytes)?, &bytes[HEADER_BYTES..])
        } else {
            (bullet_architecture(bytes.len())?, bytes)
        };
        let parameters = words(body).take(architecture.parameters()).map(u16::cast_signed);
        Self::new(architecture, &parameters.collect::<Vec<_>>())
    }

    /// The contents of a `network.nnue`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let shape = self.architecture();
        let (hidden, buckets) = (shape.hidden() as u16, shape.output_buckets() as u16);
        let (version, threats) =
            if shape.sees_threats() { (FORMAT_VERSION, THREATS) } else { (1, 0) };
        let flags = threats | if shape.is_mirrored() { MIRRORED } else { 0 };
        let header = [version, hidden, flags, buckets];
        let words = header.into_iter().chain(self.parameters().map(i16::cast_unsigned));
        MAGIC.iter().copied().chain(words.flat_map(u16::to_le_bytes)).collect()
    }

    /// The contents of bullet's `quantised.bin`, if the network is plain.
    pub fn to_bullet_bytes(&self) -> Option<Vec<u8>> {
        let shape = self.architecture();
        let bytes = self.parameters().flat_map(i16::to_le_bytes);
        let padded = bytes.chain(BULLET_PADDING.iter().copied().cycle());
        shape.is_plain().then(|| padded.take(bullet_sizes(shape)[1]).collect())
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes)
}

fn read_header(bytes: &[u8]) -> Result<Architecture, NetworkError> {
    let header: Vec<u16> = words(&bytes[MAGIC.len()..]).take(4).collect();
    let architecture = match header[..] {
        [1, hidden, flags @ 0..=1, buckets] | [FORMAT_VERSION, hidden, flags @ 0..=3, buckets] => {
            Architecture::new(hidden.into(), flags & MIRRORED != 0, buckets.into())?
                .with_threats(flags & THREATS != 0)
        }
        [version, ..] if version > FORMAT_VERSION => {
            return Err(NetworkError::new(format!(
                "the network has format {version}, and this plylab reads up to {FORMAT_VERSION}; upgrade it"
            )));
        }
        _ => return Err(NetworkError::new("the network's header is cut short or damaged".into())),
    };
    let (size, due) = (bytes.len(), HEADER_BYTES + 2 * architecture.parameters());
    if size != due {
        return Err(NetworkError::new(format!(
            "the file has {size} bytes, but its network, {architecture}, takes {due}"
        )));
    }
    Ok(architecture)
}

/// Without padding, and with it.
fn bullet_sizes(architecture: Architecture) -> [usize; 2] {
    let size = 2 * architecture.parameters();
    [size, size.next_multiple_of(BULLET_ALIGNMENT)]
}

fn bullet_architecture(size: usize) -> Result<Architecture, NetworkError> {
    let all = Architecture::all_plain();
    if let Some(fitting) = all.clone().find(|&plain| bullet_sizes(plain).contains(&size)) {
        return Ok(fitting);
    }
    let smaller = all.clone().filter(|&plain| bullet_sizes(plain)[0] < size).count();
    let nearest = all.skip(smaller.saturating_sub(1)).take(2).map(|plain| {
        let [bare, padded] = bullet_sizes(plain);
        format!("{bare} or {padded} bytes for {} units", plain.hidden())
    });
    Err(NetworkError::new(format!(
        "the file is no network of plylab's, and its {size} bytes fit no plain (768 → N)×2 → 1 of \
         bullet's; the nearest sizes are {}",
        nearest.collect::<Vec<_>>().join(", and ")
    )))
}
