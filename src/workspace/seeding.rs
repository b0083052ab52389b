//! Chooses the version that a new fault is added to.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::Workspace;
use super::settings::Settings;
use crate::faults::edit::{self, Seed, Seeded};
use crate::faults::{Refusal, Version, overlay};
use crate::text::TextFile;

impl Workspace {
    /// Returns the version that contains `path`, or else the one that a first fault would start at `root`.
    pub fn get_seeding_version(&self, path: &Path, root: &Path) -> Cow<'_, Version> {
        self.find_enclosing_version(path).map_or_else(
            || {
                Cow::Owned(Version::new(
                    root.into(),
                    self.documents_under(root).filter_map(|d| d.part()),
                ))
            },
            Cow::Borrowed,
        )
    }

    /// Returns whether a version, settings or SIR's layout show that faults are seeded at `path`.
    pub fn is_seeding_project(&self, path: &Path) -> bool {
        let has_settings = path
            .ancestors()
            .any(|directory| self.document(&directory.join(Settings::FILE_NAME)).is_some());
        self.find_enclosing_version(path).is_some()
            || path.is_absolute()
                && (has_settings
                    || self.settings(path).initials.is_some()
                    || find_sir_version(path).is_some())
    }
}

/// Calls [`edit::seed`], but refuses to reuse the directory of an overlay without C or Java, which
/// is not listed.
pub fn seed(version: &Version, seed: &Seed<'_>) -> Result<Seeded, Refusal> {
    let seeded = edit::seed(version, seed)?;
    let directory = version.root.join(overlay::COPIES).join(&*seeded.id);
    if directory.exists() {
        return Err(Refusal(format!(
            "{} exists, but holds no C or Java source",
            directory.display()
        )));
    }
    Ok(seeded)
}

/// Returns the directory for the lists of a first fault in `file`: its version in SIR's layout, the
/// root of its Java package, or its own directory.
pub fn choose_version_root(file: &TextFile) -> &Path {
    let directory = file.path.parent().unwrap_or(&file.path);
    let package = file.text.lines_from(0).find_map(|line| {
        Some(line.trim().strip_prefix("package ")?.split(';').next()?.trim().replace('.', "/"))
    });
    let above_package = package
        .filter(|package| directory.ends_with(package))
        .and_then(|p| directory.ancestors().nth(p.split('/').count()));
    find_sir_version(directory).or(above_package).unwrap_or(directory)
}

/// Returns the directories that may hold the previous version of `root`, the most specific first.
/// `since` may name a directory that has its sources further down, as `root` has in its own.
pub fn list_previous_roots(root: &Path, since: &Path) -> impl Iterator<Item = PathBuf> {
    let is_same_level = root.file_name() == since.file_name();
    let ancestors = root.ancestors().skip(1).take_while(|_| !is_same_level);
    let mut roots = vec![since.to_owned()];
    for ancestor in ancestors {
        roots.push(since.join(root.strip_prefix(ancestor).expect("it is an ancestor")));
        if since.starts_with(ancestor) {
            break;
        }
    }
    roots.into_iter().rev().filter(move |path| path != root)
}

fn find_sir_version(path: &Path) -> Option<&Path> {
    let holds_versions = |directory: &Path| {
        directory.ends_with("versions.seeded") || directory.ends_with("versions.alt/seeded")
    };
    path.ancestors().find(|directory| directory.parent().is_some_and(holds_versions))
}
