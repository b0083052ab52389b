//! Results on disk, by their keys. Each is appended when it is known, so a kill loses none.
//!
//! Every process appends to a file of its own, so shards can share a folder over a network.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::{Digest, Result, digest};
use crate::text::disk::{self, FileError};

const EXTENSION: &str = "results";

pub struct Journal {
    folder: PathBuf,
    earlier: Vec<PathBuf>,
    known: HashMap<Digest, u64>,
    own: Mutex<Own>,
}

#[derive(Default)]
struct Own {
    file: Option<File>,
    /// The earlier results that still apply.
    used: HashMap<Digest, u64>,
}

impl Journal {
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|cause| FileError::writing(folder, cause))?;
        let is_journal = |path: &PathBuf| crate::text::has_extension(path, &[EXTENSION]);
        let mut earlier: Vec<_> = disk::list_directory(folder).filter(is_journal).collect();
        earlier.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        let mut known = HashMap::new();
        // What cannot be read is run again.
        for bytes in earlier.iter().filter_map(|path| fs::read(path).ok()) {
            known.extend(bytes.as_chunks().0.iter().filter_map(decode));
        }
        Ok(Self { folder: folder.to_owned(), earlier, known, own: Mutex::default() })
    }

    /// On disk too, or a later run would take them up again.
    pub fn forget_all(&mut self) {
        self.known.clear();
        self.remove_earlier();
    }

    pub fn get(&self, key: Digest) -> Option<u64> {
        let value = *self.known.get(&key)?;
        self.own.lock().used.insert(key, value);
        Some(value)
    }

    pub fn put(&self, key: Digest, value: u64) -> Result<()> {
        self.own.lock().used.remove(&key);
        self.append(&encode((key, value)))
    }

    /// Drops the results that this run had no use for.
    pub fn compact(&self) -> Result<()> {
        let used = std::mem::take(&mut self.own.lock().used);
        self.append(&used.into_iter().flat_map(encode).collect::<Vec<_>>())?;
        self.remove_earlier();
        Ok(())
    }

    fn remove_earlier(&self) {
        // Another run may have removed them already.
        self.earlier.iter().for_each(|path| drop(fs::remove_file(path)));
    }

    fn append(&self, bytes: &[u8]) -> Result<()> {
        let file = &mut self.own.lock().file;
        let mut append = || -> io::Result<()> {
            if file.is_none() {
                let new = tempfile::Builder::new()
                    .prefix("")
                    .suffix(&format!(".{EXTENSION}"))
                    .tempfile_in(&self.folder)?;
                *file = Some(new.keep()?.0);
            }
            file.iter_mut().try_for_each(|file| file.write_all(bytes))
        };
        Ok(append().map_err(|cause| FileError::writing(&self.folder, cause))?)
    }
}

/// The key, the value, and a check that shows a torn record.
fn encode((key, value): (Digest, u64)) -> [u8; 32] {
    let mut record = [0; 32];
    record[..16].copy_from_slice(&key.to_le_bytes());
    record[16..24].copy_from_slice(&value.to_le_bytes());
    record[24..].copy_from_slice(&digest((key, value)).to_le_bytes()[..8]);
    record
}

fn decode(record: &[u8; 32]) -> Option<(Digest, u64)> {
    let (key, rest) = record.split_first_chunk()?;
    let entry = (Digest::from_le_bytes(*key), u64::from_le_bytes(*rest.first_chunk()?));
    (encode(entry) == *record).then_some(entry)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_and_unused_results_are_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Journal::open(folder.path()).unwrap();
        let mut bytes = [(1, 10), (2, 20), (3, 30), (4, 40)].map(encode).concat();
        bytes[32 + 16] ^= 1;
        fs::write(folder.path().join("a.results"), &bytes[..bytes.len() - 1]).unwrap();

        let journal = open();
        assert_eq!([1, 2, 4].map(|key| journal.get(key)), [Some(10), None, None]);
        journal.put(5, 50).unwrap();
        journal.compact().unwrap();
        assert_eq!([1, 3, 5].map(|key| open().get(key)), [Some(10), None, Some(50)]);
    }
}
