//! Records what Faultsmith wrote in a directory, so that it can tell its own unedited files from
//! the user's. The record is a hidden file, since CSV, JSON and copied files have no comments.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::transaction::{FileContent, Transaction};
use crate::text::disk::{self, FileError};
use crate::workspace::trees::MANIFEST_NAME;

const FORMAT: u32 = 1;

/// All paths are relative to the manifest's directory.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The results that were written under a default name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub results: BTreeMap<String, ResultRecord>,
    /// The files of the variant or join that was written to this directory.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Digest>,
    /// The directories that were created for that variant or join.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub directories: BTreeSet<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct ResultRecord {
    pub digest: Digest,
    /// The command and the arguments that the result was made with.
    pub options: String,
}

/// Keeps two commands of one server from choosing the same name or losing each other's record.
pub fn lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock()
}

impl Manifest {
    /// Reads the manifest of `directory`. An unreadable one is empty, so that nothing is replaced.
    pub fn read(directory: &Path) -> Self {
        let bytes = disk::read_bytes(&directory.join(MANIFEST_NAME)).unwrap_or_default();
        let parsed = serde_json::from_slice::<Self>(&bytes).ok();
        let mut manifest = parsed.filter(|manifest| manifest.format == FORMAT).unwrap_or_default();
        manifest.files.retain(|path, _| is_inside_directory(path));
        manifest.directories.retain(|path| is_inside_directory(path));
        manifest
    }

    /// Adds the writing of this manifest in `directory` to `transaction`.
    pub fn write(
        mut self,
        directory: &Path,
        transaction: &mut Transaction,
    ) -> Result<(), FileError> {
        self.format = FORMAT;
        let json = serde_json::to_string_pretty(&self).expect("the keys are strings") + "\n";
        let path = directory.join(MANIFEST_NAME);
        let old_digest =
            Digest::from_file(&path).map_err(|cause| FileError::reading(&path, cause))?;
        transaction.replace(path, old_digest, Some(FileContent::Bytes(json.into())));
        Ok(())
    }
}

fn is_inside_directory(relative_path: &str) -> bool {
    Path::new(relative_path).components().all(|part| matches!(part, Component::Normal(_)))
}
