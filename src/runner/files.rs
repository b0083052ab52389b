//! Folders held in memory. A run reads the user's files once, so an edit meanwhile cannot reach it.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::{Digest, Result, digest, process, refusal};
use crate::faults::Role;
use crate::faults::source::tokens::fingerprint;
use crate::faults::tree::Tree;
use crate::text::disk::{self, FileError};
use crate::workspace::trees;

const MAX_BYTES: u64 = 2 << 30;

/// By relative path, so that a folder comes before what it holds.
#[derive(Default)]
pub struct Files(pub BTreeMap<PathBuf, Entry>);

#[derive(Clone)]
pub struct Entry {
    /// Nothing for a folder.
    pub bytes: Option<Arc<[u8]>>,
    pub digest: Digest,
    is_executable: bool,
    modified: SystemTime,
}

/// Reads each file once, and keeps equal contents once.
pub struct Reader {
    by_path: HashMap<PathBuf, Entry>,
    by_digest: HashMap<Digest, Arc<[u8]>>,
    size: u64,
    started: SystemTime,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            by_path: HashMap::new(),
            by_digest: HashMap::new(),
            size: 0,
            started: SystemTime::now(),
        }
    }

    pub fn folder(&mut self, folder: &Path) -> Result<Files> {
        folder.read_dir().map_err(|cause| FileError::reading(folder, cause))?;
        self.tree(&Tree { layers: vec![folder.to_owned()], ..Tree::default() }, |_| false)
    }

    /// Products of an earlier build may be among the files. So that `make` trusts none of them,
    /// code is newer than all else, and code with faults is newest.
    pub fn tree(&mut self, tree: &Tree, is_left_out: impl Fn(&Path) -> bool) -> Result<Files> {
        let (started, mut files) = (self.started, BTreeMap::new());
        let ago = |seconds| started - Duration::from_secs(seconds);
        for (relative, path) in trees::list_layer_files(tree, Path::new(""))?.sources {
            if !is_left_out(&path) {
                let mut entry = self.read(&path)?;
                let is_code = Role::of(&path).is_some_and(Role::is_code);
                entry.modified = if is_code { ago(4) } else { entry.modified.min(ago(6)) };
                files.insert(relative, entry);
            }
        }
        for (relative, pieces) in &tree.files {
            let is_executable = files.remove(relative).is_some_and(|old| old.is_executable);
            if let Some(pieces) = pieces {
                let mut entry = self.entry(Some(disk::assemble(pieces)), is_executable, ago(2));
                if Role::of(relative) == Some(Role::Header) {
                    // What is left of a retired fault's line is no reason to run the others again.
                    entry.digest = fingerprint(&pieces.text()).into();
                }
                files.insert(relative.clone(), entry);
            }
        }
        Ok(Files(files))
    }

    fn read(&mut self, path: &Path) -> Result<Entry> {
        if let Some(known) = self.by_path.get(path) {
            return Ok(known.clone());
        }
        let failed = |cause| FileError::reading(path, cause);
        let metadata = path.metadata().map_err(failed)?;
        if self.size + metadata.len() > MAX_BYTES {
            let (path, limit) = (path.display(), MAX_BYTES >> 30);
            return Err(refusal(format!(
                "with {path}, the files to copy pass the limit of {limit} GiB"
            )));
        }
        let bytes = metadata.is_file().then(|| fs::read(path)).transpose().map_err(failed)?;
        let entry = self.entry(
            bytes,
            process::is_executable(&metadata),
            metadata.modified().map_err(failed)?,
        );
        self.by_path.insert(path.to_owned(), entry.clone());
        Ok(entry)
    }

    fn entry(
        &mut self,
        bytes: Option<Vec<u8>>,
        is_executable: bool,
        modified: SystemTime,
    ) -> Entry {
        let digest = digest((&bytes, is_executable));
        let bytes = bytes.map(|bytes| {
            let new = || {
                self.size += bytes.len() as u64;
                bytes.into()
            };
            self.by_digest.entry(digest).or_insert_with(new).clone()
        });
        Entry { bytes, digest, is_executable, modified }
    }
}

impl Files {
    pub fn digest(&self) -> Digest {
        self.digest_of_those(|_| true)
    }

    pub fn digest_of_those(&self, is_wanted: impl Fn(&Path) -> bool) -> Digest {
        let wanted = self.0.iter().filter(|(path, _)| is_wanted(path));
        digest(wanted.map(|(path, entry)| (path, entry.digest)).collect::<Vec<_>>())
    }

    pub fn has(&self, relative: &str) -> bool {
        self.0.contains_key(Path::new(relative))
    }

    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        self.0.values().filter_map(|entry| entry.bytes.as_deref())
    }

    pub fn make_executable(&mut self) {
        self.0.values_mut().for_each(|entry| entry.is_executable = true);
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        for (relative, entry) in &self.0 {
            let path = folder.join(relative);
            let Some(bytes) = &entry.bytes else {
                fs::create_dir_all(path)?;
                continue;
            };
            let mut file = File::create(path)?;
            file.write_all(bytes)?;
            file.set_modified(entry.modified)?;
            entry.is_executable.then(|| process::make_executable(&file)).transpose()?;
        }
        // A folder's time then shows whether a test has added to it.
        let folders = self.0.iter().filter(|(_, entry)| entry.bytes.is_none());
        folders
            .map(|(relative, entry)| (folder.join(relative), entry.modified))
            .chain([(folder.to_owned(), SystemTime::UNIX_EPOCH)])
            .try_for_each(|(path, modified)| File::open(path)?.set_modified(modified))
    }
}
