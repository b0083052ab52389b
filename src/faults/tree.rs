//! A whole program with some faults on, and the patch that puts a fault in.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::overlay::Overlays;
use super::seeded::{Choice, SeededFile};
use super::sibling::Sibling;
use super::source::Directive;
use super::{Part, PlacedBlock, Refusal, Role, Version};
use crate::text::{PieceTable, message_format};

/// A folder to be written.
#[derive(Debug, Default)]
pub struct Tree {
    /// Folders to copy, each over the one before.
    pub layers: Vec<PathBuf>,
    /// Files that differ from those, by relative path. Nothing leaves a file out.
    pub files: BTreeMap<PathBuf, Option<PieceTable>>,
}

impl Tree {
    /// A copy of a version without the hidden files that say what is on in it.
    pub(super) fn copy_of(version: &Version) -> Self {
        let mut tree = Self { layers: vec![version.root.to_path_buf()], ..Self::default() };
        let kept = version.parts().filter(|part| matches!(part, Part::Kept(_))).map(Part::file);
        let lists = version.all_lists().map(|list| &list.file);
        kept.chain(lists).for_each(|file| tree.set(version, &file.path, None));
        tree
    }

    pub(super) fn set(&mut self, version: &Version, path: &Path, content: Option<PieceTable>) {
        self.files.insert(version.relative(path).into(), content);
    }
}

/// The version with every block decided, and no faults left in its header.
pub fn variant(version: &Version, choice: &Choice) -> Result<Tree, Refusal> {
    if let Some(overlays) = Overlays::of(version) {
        return overlaid(version, &overlays, choice);
    }
    require_known(version, choice)?;
    let mut tree = Tree::copy_of(version);
    for source in version.sources() {
        if version.is_java(source) || version.seeded_file(&source.file.path).is_some() {
            let file = version.structure_of(source);
            tree.set(version, &source.file.path, None);
            tree.set(version, &compiled_path(&file), Some(file.variant(choice)?.pieces()));
        }
    }

    // Sources still include the header, and an empty one tells the copy from a seeded version.
    let path = version.root.join(Role::HEADER_NAME);
    let emptied =
        version.header().map(|it| PieceTable::from_edited_file(&it.file, &it.delete(&it.entries)));
    tree.set(version, &path, Some(emptied.unwrap_or_default()));
    Ok(tree)
}

/// A unified diff from the variant with no fault to that with one. `bytes` gives a file's bytes.
pub fn patch(
    version: &Version,
    id: &str,
    features: &BTreeSet<smol_str::SmolStr>,
    bytes: impl Fn(&PieceTable) -> Vec<u8>,
) -> Result<Vec<u8>, Refusal> {
    let mut pairs = Vec::new();
    if let Some(overlays) = Overlays::of(version) {
        for file in &overlays.get(id)?.files {
            let [base, copy] = [file.base, Some(file.copy)]
                .map(|part| part.map(|part| PieceTable::from_file(part.file())));
            pairs.push((file.relative.to_string_lossy().into_owned(), base, copy));
        }
    } else {
        let [off, on] = [Choice::default(), Choice::only(id)]
            .map(|choice| Choice { features: features.clone(), ..choice });
        require_known(version, &on)?;
        for file in version.seeded_files().filter(|file| file.tests_fault(id)) {
            let [off, on] =
                [file.variant(&off)?, file.variant(&on)?].map(|variant| Some(variant.pieces()));
            pairs.push((version.relative(&compiled_path(file)), off, on));
        }
    }

    let mut patch = Vec::new();
    for (name, old, new) in pairs {
        let old_name = if old.is_some() { format!("a/{name}") } else { "/dev/null".into() };
        let [old, new] = [old, new].map(|pieces| bytes(&pieces.unwrap_or_default()));
        write_file_patch(&mut patch, [&old_name, &format!("b/{name}")], [&old, &new])
            .expect("writing to memory succeeds");
    }
    Ok(patch)
}

/// Writes the unified diff of one file, whose old and new version have `names` and `contents`.
///
/// The diff library's own writer would replace bytes that are not UTF-8, and end a line at a lone
/// CR, which `patch` and `git apply` do not.
fn write_file_patch(patch: &mut Vec<u8>, names: [&str; 2], contents: [&[u8]; 2]) -> io::Result<()> {
    let [old, new] =
        contents.map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    for (index, hunk) in diff.unified_diff().iter_hunks().enumerate() {
        if index == 0 {
            let tab = if names[1].contains(' ') { "\t" } else { "" };
            writeln!(patch, "--- {}{tab}\n+++ {}{tab}", names[0], names[1])?;
        }
        writeln!(patch, "{}", hunk.header())?;
        for line in hunk.iter_changes() {
            write!(patch, "{}", line.tag())?;
            patch.write_all(line.value())?;
            if !line.value().ends_with(b"\n") {
                patch.write_all(b"\n\\ No newline at end of file\n")?;
            }
        }
    }
    Ok(())
}

/// The file that the compiler reads.
pub(super) fn compiled_path(file: &SeededFile) -> PathBuf {
    if file.is_java {
        Sibling::path_beside(&file.file().path)
    } else {
        file.file().path.to_path_buf()
    }
}

/// The macros that the version's Java tests and that are not faults.
pub fn features(version: &Version) -> BTreeSet<&str> {
    let directives = version
        .sources()
        .filter(|source| version.is_java(source))
        .flat_map(|source| source.directives.iter());
    let names = directives
        .filter_map(Directive::condition)
        .flat_map(|c| &c.macros)
        .map(|used| used.name.as_str());
    names.filter(|name| !version.would_recognise(name, true)).collect()
}

/// A misspelt feature would silently give another product.
pub fn require_features<'a>(
    version: &Version,
    mut given: impl Iterator<Item = &'a str>,
) -> Result<(), Refusal> {
    let known = features(version);
    given.find(|feature| !known.contains(feature)).map_or(Ok(()), |unknown| {
        let hint = message_format::suggest_similar_names(unknown, known);
        Err(Refusal(format!("no Java source of this version tests the feature `{unknown}`{hint}")))
    })
}

/// Every chosen fault must be compiled somewhere. Rivals on the same lines exclude each other.
fn require_known(version: &Version, choice: &Choice) -> Result<(), Refusal> {
    let is_reached = |placed: &PlacedBlock<'_>| {
        let (file, arm) = (placed.file, placed.block.arm);
        let is_taken = |arm| file.is_taken_if(arm, &|id| choice.faults.contains(id));
        file.arms(arm.conditional).take(arm.branch).all(|earlier| is_taken(earlier) != Some(true))
            && file.arms_around(arm.conditional).all(|around| {
                is_taken(around) != Some(false)
                    || file.blocks_of(around.conditional).next().is_none()
            })
    };
    choice.faults.iter().try_for_each(|id| match &version.fault(id)?.blocks[..] {
        [] => Err(Refusal(format!("`{id}` has no block"))),
        blocks if !blocks.iter().any(is_reached) && choice.faults.len() > 1 => {
            Err(Refusal(format!(
                "`{id}` changes the same lines as another of these faults, which would hide it"
            )))
        }
        _ => Ok(()),
    })
}

fn overlaid(version: &Version, overlays: &Overlays<'_>, choice: &Choice) -> Result<Tree, Refusal> {
    let chosen = choice.faults.iter().map(|id| overlays.get(id)).collect::<Result<Vec<_>, _>>()?;
    let base = overlays.base_folder();
    let layers =
        [base.clone()].into_iter().chain(chosen.iter().map(|overlay| overlay.folder.clone()));
    let mut tree = Tree { layers: layers.collect(), ..Tree::default() };
    if chosen.len() > 1 || choice.equalize {
        for file in version.parts().map(Part::file) {
            if let Ok(relative) = file.path.strip_prefix(&base) {
                tree.files.insert(
                    relative.to_owned(),
                    Some(overlays.merged(file, &chosen, choice.equalize)?),
                );
            }
        }
    }
    Ok(tree)
}
