//! One built variant, in a scratch copy of SIR's layout.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use memchr::memmem;
use object::{Object, ObjectSection, SectionKind};

use super::execute::Ending;
use super::files::Files;
use super::invocation::Invocation;
use super::plan::Launch;
use super::process::{Lane, Scratch};
use super::{Digest, Plan, Result, digest};
use crate::text::{disk, has_extension};

/// So that `__DATE__` and `__TIME__` are the same in every variant: the first day of 2000.
const BUILD_TIME: &str = "946684800";
const MAX_BUILD_OUTPUT: usize = 256 << 20;
const SHOWN_LINES: usize = 15;
/// The folders that each test finds empty.
const EMPTIED: [&str; 3] = ["scripts", "outputs", ".tmp"];

pub struct Sandbox<'a> {
    pub plan: &'a Plan,
    pub lane: Lane,
    /// `experiment_root`. Its length is the same for every sandbox.
    root: PathBuf,
    subject: PathBuf,
    /// The inputs as they were written.
    stamps: std::collections::BTreeMap<&'a Path, Stamp>,
}

type Stamp = Option<(u64, SystemTime)>;

impl<'a> Sandbox<'a> {
    pub fn new(plan: &'a Plan, scratch: &Scratch, number: usize, source: &Files) -> Result<Self> {
        let name = format!("{number:07}");
        let root = disk::canonical_path(scratch.path()).join(&name);
        let (subject, lane) = (root.join(&plan.subject), scratch.lane(&name)?);
        let mut sandbox = Self { plan, lane, root, subject, stamps: [].into() };
        source.write(&sandbox.path("source"))?;
        for (place, files) in &plan.beside {
            files.write(&sandbox.subject.join(place))?;
        }
        EMPTIED.into_iter().try_for_each(|name| empty(&sandbox.path(name)))?;
        sandbox.write_inputs()?;
        Ok(sandbox)
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.subject.join(relative)
    }

    /// Says why if it fails. `may_go_on` is asked at intervals, with the time so far.
    pub fn build(
        &self,
        may_go_on: impl FnMut(Duration) -> Result<bool>,
    ) -> Result<std::result::Result<(), String>> {
        let mut build =
            self.invocation(["sh", "-c", &self.plan.build].map(String::from).into(), "source");
        let time = std::env::var_os("SOURCE_DATE_EPOCH").unwrap_or(BUILD_TIME.into());
        build.set("SOURCE_DATE_EPOCH", time);
        let ran = self.lane.run(build, MAX_BUILD_OUTPUT, may_go_on)?;
        let failure = match (ran.ending, &self.plan.launch) {
            (Ending::Exit(0), Launch::Program(path))
                if !self.path("source").join(path).is_file() =>
            {
                format!("the build made no {}", path.display())
            }
            (Ending::Exit(0), _) => {
                empty(&self.path(".tmp"))?;
                return Ok(Ok(()));
            }
            (Ending::Exit(status), _) => format!("the build ended with status {status}"),
            (Ending::Hang, _) => "the build did not finish".into(),
            (Ending::Flood, _) => format!("the build printed over {} MiB", MAX_BUILD_OUTPUT >> 20),
            (Ending::Signal(_), _) => "the build was killed".into(),
        };
        let output = disk::decode(&ran.output);
        let lines: Vec<_> = output.lines().collect();
        let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].iter();
        Ok(Err(last.fold(failure, |text, line| format!("{text}\n    {line}"))))
    }

    /// Of the programs, libraries and classes.
    pub fn built_digest(&self) -> u64 {
        let source = self.path("source");
        let is_built = |path: &PathBuf| match &self.plan.launch {
            Launch::Program(program) if *path == source.join(program) => true,
            _ if has_extension(path, &["class", "so"]) => true,
            _ => disk::read_prefix(path, 4).is_ok_and(|start| start == b"\x7fELF"),
        };
        let mut walker = ignore::WalkBuilder::new(&source);
        let paths = walker.standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
        let built =
            paths.map(ignore::DirEntry::into_path).filter(|path| path.is_file()).filter(is_built);
        digest(
            built
                .map(|path| fs::read(path).ok().map(|bytes| self.digest_of_code(&bytes)))
                .collect::<Vec<_>>(),
        ) as u64
    }

    /// Leaves out the debugging information and the build id, which follow the sandbox's path.
    fn digest_of_code(&self, bytes: &[u8]) -> Digest {
        use SectionKind::{Data, ReadOnlyData, ReadOnlyString, Text};
        let Ok(file) = object::File::parse(bytes) else { return self.digest_of(bytes) };
        let loaded = file.sections().filter(|section| {
            matches!(section.kind(), Text | Data | ReadOnlyData | ReadOnlyString)
        });
        digest(
            loaded
                .map(|section| self.digest_of(section.data().unwrap_or_default()))
                .collect::<Vec<_>>(),
        )
    }

    /// A command that runs in one of this sandbox's folders.
    pub fn invocation(&self, words: Vec<String>, folder: &str) -> Invocation {
        let folder = self.path(folder);
        let variables =
            [("PWD", &folder), ("experiment_root", &self.root), ("TMPDIR", &self.path(".tmp"))];
        Invocation {
            variables: variables.map(|(name, value)| (name.into(), value.into())).into(),
            words,
            folder,
            input: None,
            max_file_bytes: None,
        }
    }

    /// The same for bytes that differ only in which sandbox they name.
    pub fn digest_of(&self, bytes: &[u8]) -> Digest {
        let (root, mut start) = (self.root.as_os_str().as_encoded_bytes(), 0);
        let ends = memmem::find_iter(bytes, root).chain([bytes.len()]);
        digest(
            ends.map(|end| &bytes[std::mem::replace(&mut start, end + root.len())..end])
                .collect::<Vec<_>>(),
        )
    }

    /// Undoes what a test has done, except in `source`. With many inputs, only those that it names
    /// are looked at.
    pub fn reset(&mut self, named: Option<&[&Path]>) -> io::Result<()> {
        const FEW: usize = 100;
        EMPTIED.into_iter().try_for_each(|name| empty(&self.path(name)))?;
        let inputs = self.path("inputs");
        let is_changed = |path: &&Path| self.stamps.get(path) != Some(&stamp(&inputs.join(path)));
        let has_changed = match named.filter(|_| self.stamps.len() > FEW) {
            Some(named) => named.iter().chain([&Path::new("")]).any(is_changed),
            None => self.stamps.keys().any(is_changed),
        };
        if has_changed {
            remove(&inputs)?;
            self.write_inputs()?;
        }
        Ok(())
    }

    /// Removes a file, unless it is outside this sandbox.
    pub fn discard(&self, file: &Path) -> io::Result<()> {
        if file.is_file() && disk::canonical_path(file).starts_with(&self.root) {
            remove(file)
        } else {
            Ok(())
        }
    }

    fn write_inputs(&mut self) -> io::Result<()> {
        let (folder, inputs) = (self.path("inputs"), &self.plan.inputs);
        inputs.write(&folder)?;
        let paths = inputs.0.keys().map(PathBuf::as_path).chain([Path::new("")]);
        self.stamps = paths.map(|path| (path, stamp(&folder.join(path)))).collect();
        Ok(())
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        // What stays goes with the scratch folder.
        let _ = fs::remove_dir_all(&self.root);
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.symlink_metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// An emptied folder is dated long ago, so one look shows whether a test has used it.
fn empty(folder: &Path) -> io::Result<()> {
    match folder.symlink_metadata().ok().filter(fs::Metadata::is_dir) {
        Some(found) if found.modified()? == SystemTime::UNIX_EPOCH => return Ok(()),
        Some(_) => disk::list_directory(folder).try_for_each(|left| remove(&left))?,
        // A link in its place would lead to files that are not the sandbox's.
        None => remove(folder).and_then(|()| fs::create_dir(folder))?,
    }
    fs::File::open(folder)?.set_modified(SystemTime::UNIX_EPOCH)
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound {
            return Ok(());
        }
        // The test has locked a folder of its own.
        Command::new("chmod").args(["-R", "u+rwx"]).arg(path).output()?;
        fs::remove_dir_all(path)
    })
}
