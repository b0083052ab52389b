//! How a command reads its input.
//!
//! Both front ends read the disk at the start of a command, so a result never depends on what the
//! server has indexed so far. Only an editor's buffers can replace their files.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, bail};
use rayon::prelude::*;

use super::environment::{Editor, Environment, Target};
use super::writer::{self, OverwriteGuard};
use crate::faults::{Role, Version, version_started_by};
use crate::task::Task;
use crate::text::disk::{self, FileError};
use crate::text::{TextFile, message_format};
use crate::workspace::discovery::{self, FileSearch};
use crate::workspace::settings::Settings;
use crate::workspace::{Document, Workspace, trees};

pub struct Context<'a> {
    pub environment: &'a Environment<'a>,
    /// The settings that the request's flags give, which override a `faultsmith.toml`.
    pub overrides: Settings,
    target: Target,
    /// The documents that replace their files.
    buffers: Vec<&'a Document>,
    /// The guard of the output file that the user named.
    output_guard: Option<OverwriteGuard>,
    /// The directories that are known to hold no interrupted change.
    recovered_directories: HashSet<PathBuf>,
    warnings: Vec<String>,
}

/// A seeded version with its settings.
pub struct LoadedVersion {
    pub version: Version,
    pub settings: Settings,
}

impl<'a> Context<'a> {
    pub fn new(environment: &'a Environment<'a>, output: Option<&Path>) -> anyhow::Result<Self> {
        let output_guard = output.map(|path| OverwriteGuard::new(path, environment)).transpose()?;
        let mut buffers = environment.editor.map_or_default(Editor::list_buffers);
        // Only the editor knows the language of a file whose name does not identify it.
        buffers.retain(|buffer| {
            buffer.language().is_some() || environment.is_unsaved(&buffer.file().path)
        });
        Ok(Self {
            environment,
            target: Target::Disk,
            buffers,
            overrides: Settings::default(),
            output_guard,
            recovered_directories: HashSet::new(),
            warnings: Vec::new(),
        })
    }

    pub fn task(&self) -> &'a Task {
        &self.environment.task
    }

    /// Makes this an editing command: see [`Target::Buffers`]. Call it before reading any file.
    pub fn target_buffers(&mut self) {
        self.target = Target::Buffers;
        self.buffers = self.environment.editor.map_or_default(Editor::list_buffers);
    }

    pub fn target(&self) -> Target {
        self.target
    }

    pub fn buffers(&self) -> &[&'a Document] {
        &self.buffers
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings
    }

    pub fn output_guard(&self) -> Option<&OverwriteGuard> {
        self.output_guard.as_ref()
    }

    /// Returns an error if the output would replace `path`, which the command reads.
    pub fn protect_input(&self, path: &Path) -> anyhow::Result<()> {
        self.output_guard.iter().try_for_each(|guard| guard.protect_input(path))
    }

    /// Returns the canonical form of `path`, which must exist on disk or in a buffer.
    pub fn resolve_existing_path(&mut self, path: &Path) -> Result<PathBuf, FileError> {
        // An untitled buffer has a relative path, which is not in any directory.
        if self.find_buffer(path).is_some() && path.is_relative() {
            return Ok(path.to_owned());
        }
        let resolved = self.environment.resolve_path(path);
        self.recover_ancestors(&resolved)?;
        if self.find_buffer(&resolved).is_none() {
            resolved.metadata().map_err(|cause| FileError::reading(path, cause))?;
        }
        Ok(resolved)
    }

    /// Reads the input file `path`.
    pub fn read_file(&mut self, path: &Path) -> anyhow::Result<TextFile> {
        let path = self.resolve_existing_path(path)?;
        self.protect_input(&path)?;
        match self.find_buffer(&path) {
            Some(document) => Ok(document.file().clone()),
            None => Ok(disk::read(&path)?),
        }
    }

    /// Reads and parses the input file `path`, with the settings that apply to it.
    pub fn load_document(&mut self, path: &Path) -> anyhow::Result<Arc<Document>> {
        let document = self.load_replaceable_document(path)?;
        self.protect_input(&document.file().path)?;
        Ok(document)
    }

    /// Does what [`Self::load_document`] does, but lets the output replace `path`.
    pub fn load_replaceable_document(&mut self, path: &Path) -> anyhow::Result<Arc<Document>> {
        let path = self.resolve_existing_path(path)?;
        let workspace = self.load_file_with(&path, |search| search.add_settings(&path))?;
        Ok(workspace.document(&path).expect("the file was inserted").clone())
    }

    /// Loads the file at the resolved `path`, whatever its kind, and the files that `add_files` finds.
    pub fn load_file_with(
        &mut self,
        path: &Path,
        add_files: impl Fn(&mut FileSearch),
    ) -> anyhow::Result<Workspace> {
        let mut search =
            if path.is_absolute() { self.search(add_files)? } else { FileSearch::default() };
        search.dependencies.remove(path);
        search.candidates.remove(path);
        let mut workspace = self.load_workspace(search)?;
        workspace.insert(match self.find_buffer(path) {
            Some(document) => document.clone(),
            None => match self.environment.find_current_document(path) {
                Some(document) => document,
                None => Document::new(disk::read(path)?),
            },
        });
        workspace.propagate_changes();
        Ok(workspace)
    }

    /// Returns the files that `add_files` finds, after recovering any interrupted change to them.
    pub fn search(&mut self, add_files: impl Fn(&mut FileSearch)) -> Result<FileSearch, FileError> {
        loop {
            let mut search = FileSearch::default();
            add_files(&mut search);
            let warning_count = self.warnings.len();
            let paths = search.dependencies.iter().chain(&search.candidates);
            for directory in paths.filter_map(|path| path.parent()) {
                self.recover_ancestors(directory)?;
            }
            // A recovery may have created or deleted files.
            if self.warnings.len() == warning_count {
                return Ok(search);
            }
        }
    }

    /// Loads the files of `search`. An unreadable file or invalid settings are an error.
    pub fn load_workspace(&self, search: FileSearch) -> anyhow::Result<Workspace> {
        let (workspace, errors) = self.load_partial_workspace(search);
        if let Some(error) = errors.into_iter().next() {
            return Err(error.into());
        }
        if let Some(error) = workspace.find_settings_error() {
            let path = self.environment.format_path(&error.location.path);
            bail!("{path}:{}: {}", error.location.span.start.line + 1, error.message);
        }
        Ok(workspace)
    }

    /// Loads the readable files of `search`, and returns the errors of the others.
    pub fn load_partial_workspace(&self, search: FileSearch) -> (Workspace, Vec<FileError>) {
        let FileSearch { dependencies, candidates, mut errors, .. } = search;
        let mut workspace = Workspace::with_overrides(self.overrides.clone());
        if let Some(editor) = self.environment.editor {
            workspace.set_default_settings(editor.get_default_settings());
        }
        let mut paths: BTreeSet<_> = dependencies.into_iter().chain(candidates).collect();
        for &buffer in &self.buffers {
            if paths.remove(&*buffer.file().path) && !buffer.is_unrelated() {
                workspace.insert(buffer.clone());
            }
        }
        let environment = self.environment;
        let current: Vec<_> =
            paths.par_iter().filter_map(|path| environment.find_current_document(path)).collect();
        for document in current {
            paths.remove(&*document.file().path);
            workspace.insert(document);
        }
        tracing::debug!(file_count = paths.len(), "parsing files");
        for document in discovery::load(&Vec::from_iter(paths)) {
            match document {
                Ok(document) => workspace.insert(document),
                Err(error) => errors.push(error),
            }
        }
        workspace.propagate_changes();
        (workspace, errors)
    }

    /// Returns the settings that apply to the resolved `path`.
    pub fn load_settings(&mut self, path: &Path) -> anyhow::Result<Settings> {
        let search = self.search(|search| search.add_settings(path))?;
        Ok(self.load_workspace(search)?.settings(path))
    }

    /// Loads the lists and the sources of the version at `root`, and the settings of `path`.
    pub fn load_version_workspace(
        &mut self,
        root: &Path,
        path: &Path,
    ) -> anyhow::Result<Workspace> {
        let mut search = self.search(|search| {
            search.add_settings(path);
            search.add_version(root);
        })?;
        // The candidates are the version's matrices, which these commands do not read.
        search.candidates.clear();
        // A buffer may be a source that has not been saved yet.
        let buffer_paths =
            self.list_version_buffers(root).map(|buffer| buffer.file().path.to_path_buf());
        search.dependencies.extend(buffer_paths);
        self.load_workspace(search)
    }

    /// Loads the seeded version at or above `path`, or else the only one under it.
    pub fn load_version(&mut self, path: &Path) -> anyhow::Result<LoadedVersion> {
        let root = self.require_version_root(path)?;
        let workspace = self.load_version_workspace(&root, &root)?;
        let version = workspace.find_enclosing_version(&root).with_context(|| {
            format!("{} has no fault lists and no sources", self.environment.format_path(&root))
        })?;
        Ok(LoadedVersion { version: version.clone(), settings: workspace.settings(&root) })
    }

    /// Loads all the C and Java code under the resolved `root`, which need not have fault lists.
    pub fn load_program(&self, root: &Path) -> anyhow::Result<Version> {
        let mut version = discovery::load_program(root)?;
        for part in self.list_version_buffers(root).filter_map(Document::part) {
            version.update(part);
        }
        Ok(version)
    }

    pub fn require_version_root(&mut self, path: &Path) -> anyhow::Result<PathBuf> {
        let path = self.resolve_existing_path(path)?;
        self.find_version_root(&path)?.with_context(|| {
            format!("there is no {} in, above or under {}", Role::HEADER_NAME, path.display())
        })
    }

    /// Returns the root of the version at or above the resolved `path`, or of the only one under it.
    pub fn find_version_root(&mut self, path: &Path) -> anyhow::Result<Option<PathBuf>> {
        if let Some(root) = discovery::find_version_root(path) {
            return Ok(Some(root.to_owned()));
        }
        let search = self.search(|search| search.add_tree(path))?;
        let mut roots: BTreeSet<_> =
            search.dependencies.iter().filter_map(|path| version_started_by(path)).collect();
        if !roots.iter().all(|root| trees::is_variant_directory(root)) {
            roots.retain(|root| !trees::is_variant_directory(root));
        }
        if roots.len() > 1 {
            let names = roots.into_iter().map(|root| self.environment.format_path(root));
            let names = message_format::join_list(names, "or");
            bail!("there are several seeded versions here; choose {names} with -C");
        }
        Ok(roots.first().map(|root| root.to_path_buf()))
    }

    fn find_buffer(&self, path: &Path) -> Option<&'a Document> {
        self.buffers.iter().copied().find(|buffer| *buffer.file().path == *path)
    }

    fn list_version_buffers(&self, root: &Path) -> impl Iterator<Item = &'a Document> {
        let buffers = self.buffers.iter().copied();
        buffers
            .filter(move |buffer| buffer.part().is_some() && buffer.file().path.starts_with(root))
    }

    /// Recovers interrupted changes at and above `path`, which is where their journals can be.
    fn recover_ancestors(&mut self, path: &Path) -> Result<(), FileError> {
        for directory in path.ancestors() {
            if self.recovered_directories.contains(directory) {
                break;
            }
            self.recovered_directories.insert(directory.to_owned());
            self.warnings.extend(writer::recover(directory)?);
        }
        Ok(())
    }
}
