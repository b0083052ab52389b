//! This module lets a single check skip parsing the sources that cannot contain a fault, which are
//! the majority.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::{Document, Workspace, discovery};
use crate::faults::source::Directive;
use crate::faults::{Part, Role, Vocabulary, overlay};
use crate::text::{disk, has_extension};

/// Removes the sources that cannot contain a fault from `files`, and returns them.
pub fn remove_faultless_sources(files: &mut BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let lists =
        files.iter().filter(|path| Role::of(path).is_some_and(|role| !role.is_code())).cloned();
    let lists: Vec<_> = discovery::load(&lists.collect::<Vec<_>>()).into_iter().flatten().collect();
    let entries = lists.iter().filter_map(Document::part).flat_map(|part| match part {
        Part::List(list) => &list.entries[..],
        Part::Source(_) | Part::Sibling(_) | Part::Kept(_) => &[],
    });
    let vocabulary = Vocabulary::new(entries.map(|entry| entry.id.clone()));

    // Java has features, and an overlay is compared whole.
    let is_plain_c = |path: &PathBuf| {
        Role::of(path) == Some(Role::Source)
            && !has_extension(path, &["cpp"])
            && !overlay::is_in_layout(path)
    };
    let is_without_faults = |path: &PathBuf| {
        is_plain_c(path)
            && disk::read_bytes(path)
                .is_ok_and(|bytes| !vocabulary.may_be_tested_in(&disk::decode(&bytes)))
    };
    let (removed, kept): (Vec<_>, Vec<_>) =
        Vec::from_iter(std::mem::take(files)).into_par_iter().partition(is_without_faults);
    files.extend(kept);
    removed
}

/// Returns whether a seeded source in `workspace` may include the header through a file that
/// [`remove_faultless_sources`] removed.
pub fn needs_every_source(workspace: &Workspace) -> bool {
    let mut seeded = workspace
        .versions()
        .flat_map(crate::faults::Version::seeded_files)
        .filter(|file| !file.is_java);
    seeded.any(|file| {
        let first_block_line = file.blocks.first().map_or(0, |block| block.id_span.start.line);
        !file.source.directives_on(0..first_block_line).iter().any(Directive::includes_the_header)
    })
}
