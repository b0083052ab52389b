use std::fs::File;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// A hash of a file's bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(String);

impl Digest {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::from_hash(xxh3_128(bytes))
    }

    /// Returns `None` if `path` is not a regular file or a link to one.
    pub fn from_file(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut hasher = Xxh3Default::new();
        io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(Some(Self::from_hash(hasher.digest128())))
    }

    fn from_hash(hash: u128) -> Self {
        Self(format!("{hash:032x}"))
    }
}
