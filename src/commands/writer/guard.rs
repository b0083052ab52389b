//! Decides whether a result may go to a file that the user named.

use std::path::{Path, PathBuf};

use anyhow::bail;

use crate::commands::environment::Environment;
use crate::faults::Role;
use crate::matrix::MatrixFile;
use crate::matrix::saved::Saved;
use crate::matrix::shard::Shard;
use crate::matrix::universe::Universe;
use crate::text::disk;
use crate::workspace::settings::Settings;
use crate::workspace::trees;

/// The guard of one output file. A command tells it each input as soon as that is known, so that a
/// long job is refused before it starts.
pub struct OverwriteGuard {
    /// The output file, as messages name it.
    name: String,
    path: PathBuf,
    /// The file that a write replaces, which differs from `path` if that is a link.
    target: PathBuf,
    is_existing_file: bool,
}

impl OverwriteGuard {
    /// Returns an error if `output` is of a kind that no result may replace.
    pub fn new(output: &Path, environment: &Environment<'_>) -> anyhow::Result<Self> {
        let path = environment.resolve_path(output);
        let guard = Self {
            name: environment.format_path(output),
            target: disk::resolve_link(&path),
            is_existing_file: path.is_file(),
            path,
        };
        for path in [&guard.path, &guard.target] {
            if let Some(reason) = describe_protected_file(path) {
                guard.refuse(reason)?;
            }
            if environment.is_unsaved(path) {
                guard.refuse("has unsaved edits")?;
            }
        }
        Ok(guard)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns an error if the output would replace the file `input`.
    pub fn protect_input(&self, input: &Path) -> anyhow::Result<()> {
        if self.is_existing_file && disk::resolve_link(input) == self.target {
            self.refuse("the command reads")?;
        }
        Ok(())
    }

    /// Returns an error if the output is at or under `input`, where tests would see it.
    pub fn protect_test_input(&self, input: &Path) -> anyhow::Result<()> {
        if self.is_under(input) {
            self.refuse("the tests read")?;
        }
        Ok(())
    }

    /// Returns an error if the output would replace a file under `directory`, which a matrix run
    /// copies, unless that file is empty or holds an earlier matrix or shard.
    pub fn protect_copied_directory(&self, directory: &Path) -> anyhow::Result<()> {
        const SNIFFED_BYTES: u64 = 4 << 10;
        if self.is_existing_file && self.is_under(directory) {
            let prefix = disk::read_prefix(&self.path, SNIFFED_BYTES)?;
            let text = disk::decode(&prefix);
            let is_result = MatrixFile::looks_like(text.lines()) || Shard::looks_like(text.lines());
            if !text.is_empty() && !is_result {
                self.refuse("the command reads")?;
            }
        }
        Ok(())
    }

    /// Returns an error if writing `content` would change the universe of `matrix`. A matrix does
    /// not name its universe, but it quotes it.
    pub fn protect_universe(&self, matrix: &MatrixFile, content: &str) -> anyhow::Result<()> {
        if self.is_existing_file
            && let Ok(file) = disk::read(&self.path)
        {
            let listing = Universe::new(file).listing();
            if listing != content && matrix.universe().is_some_and(|own| own.listing() == listing) {
                self.refuse("is the matrix's universe")?;
            }
        }
        Ok(())
    }

    fn is_under(&self, directory: &Path) -> bool {
        let directory = disk::resolve_link(directory);
        self.path.starts_with(&directory) || self.target.starts_with(&directory)
    }

    fn refuse(&self, reason: &str) -> anyhow::Result<()> {
        bail!("the result cannot go to {}, which {reason}", self.name)
    }
}

/// Commands find all but sources by name, so a new file must not take such a name either.
fn describe_protected_file(path: &Path) -> Option<&'static str> {
    if Role::of(path).is_some_and(|role| !role.is_code() || path.exists()) {
        Some("is a source or a list of faults")
    } else if Settings::is_file(path) {
        Some("holds the settings")
    } else if Saved::is_path(path) {
        Some("holds the columns of a matrix")
    } else if trees::is_bookkeeping_file(path) {
        Some("Faultsmith uses for its own records")
    } else {
        None
    }
}
