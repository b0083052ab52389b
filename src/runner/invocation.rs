use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

/// A program to start.
pub struct Invocation {
    /// The first is the name that the program sees, which is the same in every sandbox.
    pub words: Vec<String>,
    /// On top of this process's own.
    pub variables: BTreeMap<OsString, OsString>,
    pub folder: PathBuf,
    pub input: Option<File>,
    pub max_file_bytes: Option<u64>,
}

impl Invocation {
    /// A bare name is to be looked up on this process's `PATH`.
    pub fn program(&self) -> PathBuf {
        let name = &self.words[0];
        if name.contains('/') { &self.folder } else { Path::new("") }.join(name)
    }

    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }
}
