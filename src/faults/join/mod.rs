//! Merges two seeders' independent copies of one program into one version.

mod source;

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::changes::Code;
use super::edit::{record_line, renumberings};
use super::list::{Entry, List};
use super::seeded::Choice;
use super::sibling::Sibling;
use super::source::tokens;
use super::tree::Tree;
use super::{Refusal, Role, Version};
use crate::text::{Change, FilePath, PieceTable, TextEdit, TextFile};

/// The lists hold the first copy's faults and then the second's, renumbered. A fault that both have
/// under one id stands once.
pub fn join(first: &Version, second: &Version) -> Result<Tree, Refusal> {
    [first, second].into_iter().try_for_each(require_nothing_toggled)?;
    let mut tree = Tree::copy_of(first);
    tree.files.extend(Tree::copy_of(second).files);
    tree.layers.insert(0, second.root.to_path_buf());

    // The joined version, as if it were written over the first.
    let mut joined = Change::default();
    let (ours, mut theirs) = (Code::of_version(first), Code::of_version(second));
    for (path, ours) in &ours {
        let pieces = match theirs.remove(path) {
            Some(theirs) => source::join(first, ours, &theirs)?,
            None => PieceTable::from_file(ours.file.file()),
        };
        let is_seeded_java = second
            .seeded_file(&second.root.join(Sibling::source_path(path)))
            .is_some_and(|f| f.is_java);
        let target = if is_seeded_java {
            first.root.join(Sibling::source_path(path)).into()
        } else {
            ours.file.file().path.clone()
        };
        joined.write(target, pieces);
    }
    for code in theirs.values() {
        joined.write(
            first.root.join(second.relative(&code.file.file().path)),
            PieceTable::from_file(code.file.file()),
        );
    }

    let lists = [Role::Header, Role::Record]
        .into_iter()
        .filter_map(|role| JoinedList::new(first, second, role));
    let lists: Vec<_> = lists.collect();
    lists.iter().for_each(|list| joined.write(list.path.clone(), list.content(None)));
    let version = first.after(&joined);
    lists.iter().for_each(|list| joined.write(list.path.clone(), list.content(Some(&version))));
    [first, second].into_iter().try_for_each(|copy| require_same_faults(copy, &version))?;

    for (path, change) in joined.files {
        if let crate::text::FileChange::Write(pieces) = change {
            tree.set(first, &path, Some(pieces));
        }
    }
    // A `.java` with a fault on would be left on in the join.
    for file in
        version.seeded_files().filter(|file| file.sibling.faults().is_some_and(|on| !on.is_empty()))
    {
        let own = first.seeded_file(&file.file().path).unwrap_or(file);
        tree.set(
            first,
            &Sibling::path_beside(&file.file().path),
            Some(own.variant(&Choice::default())?.pieces()),
        );
    }
    Ok(tree)
}

/// One copy's list, and the copy whose faults are added to it.
struct JoinedList<'a> {
    path: FilePath,
    base: &'a List,
    other: &'a Version,
}

impl<'a> JoinedList<'a> {
    fn new(first: &'a Version, second: &'a Version, role: Role) -> Option<Self> {
        let (base, other) = full_list(first, role)
            .map(|l| (l, second))
            .or(full_list(second, role).map(|l| (l, first)))?;
        let name = if role == Role::Header { Role::HEADER_NAME } else { base.file.name() };
        Some(Self { path: first.root.join(name).into(), base, other })
    }

    fn content(&self, joined: Option<&Version>) -> PieceTable {
        let renumber = |list: &List| -> Vec<TextEdit> {
            joined.map_or_default(|joined| renumberings(joined, list, |_| true))
        };
        let added = List::new(
            TextFile::new(
                &self.path,
                &[self.added_lines(), self.added_constants()].concat().join("\n"),
            ),
            self.base.role,
        );
        let added = added.file.text.edited(&renumber(&added));
        let lines: Vec<_> =
            added.lines_from(0).filter(|line| !line.is_empty()).map(String::from).collect();
        let mut edits = renumber(self.base);
        edits.extend(self.base.entries.iter().filter_map(|entry| self.added_notes(entry)));
        edits.push(self.base.append(&lines));
        PieceTable::from_edited_file(&self.base.file, &edits)
    }

    /// The marks that only the other copy gives a fault that both have.
    fn added_notes(&self, entry: &Entry) -> Option<TextEdit> {
        let (own, theirs) = (entry.placement()?, self.other.fault(&entry.id).ok()?);
        let marks = theirs.marks().filter(|mark| own.notes.iter().all(|(note, _)| note != mark));
        Some(TextEdit::replace(
            own.file_columns.after().on(entry.line),
            marks.map(|mark| format!(" {mark}")).collect::<String>(),
        ))
    }

    /// The other header's constants, which its faults may use.
    fn added_constants(&self) -> Vec<String> {
        let Some(theirs) = self.other.header().filter(|_| self.base.role != Role::Record) else {
            return Vec::new();
        };
        let is_constant = |line: &str| {
            line.trim_start().starts_with("#define") && tokens::tokens(line).count() > 3
        };
        let is_new = |line: &str| self.base.file.text.lines_from(0).all(|own| own != line);
        let lines = (0..)
            .zip(theirs.file.text.lines_from(0))
            .filter(|(number, _)| theirs.entry_at(*number).is_none());
        lines
            .map(|(_, line)| line.into_owned())
            .filter(|line| is_constant(line) && is_new(line))
            .collect()
    }

    /// The other record's own lines keep their marks and comments.
    fn added_lines(&self) -> Vec<String> {
        let is_new = |id: &str| self.base.entry(id).is_none();
        if let Some(theirs) = self.other.record().filter(|_| self.base.role == Role::Record) {
            let has = |line: &str| self.base.file.text.lines_from(0).any(|own| own == line);
            let lines = (0..).zip(theirs.file.text.lines_from(0));
            let wanted = lines.filter(|(number, line)| {
                theirs.entry_at(*number).map_or(!has(line), |e| is_new(&e.id))
            });
            return wanted.map(|(_, line)| line.into_owned()).collect();
        }
        let faults = self.other.faults().into_values();
        let wanted = faults.filter(|fault| {
            is_new(fault.id) && (self.base.role == Role::Record || fault.is_kept())
        });
        let lines = wanted.filter_map(|fault| record_line(self.other, self.base, &fault));
        // Two headers of one live line each make a catalogue.
        let is_all_live = |list: &List| list.entries.iter().all(Entry::is_live);
        let is_catalogue =
            is_all_live(self.base) && full_list(self.other, Role::Header).is_some_and(is_all_live);
        lines
            .map(|line| if is_catalogue { line.trim_start_matches('/').to_owned() } else { line })
            .collect()
    }
}

/// A header of one live line may be a catalogue, but a toggled fault would stay on in the join.
fn require_nothing_toggled(copy: &Version) -> Result<(), Refusal> {
    let is_mixed = |header: &List| {
        header.entries.iter().any(Entry::is_live) && !header.entries.iter().all(Entry::is_live)
    };
    if copy.header().is_some_and(is_mixed)
        || copy.seeded_files().any(|file| copy.kept_for(&file.file().path).is_some())
    {
        return Err(Refusal(format!(
            "a fault is on in {}; run `fault off` there first",
            copy.root.display()
        )));
    }
    Ok(())
}

fn full_list(version: &Version, role: Role) -> Option<&List> {
    version.saved_header().filter(|_| role == Role::Header).or(version.list_with(role))
}

/// Every fault of a copy must make the same program in the join as it did there.
fn require_same_faults(copy: &Version, joined: &Version) -> Result<(), Refusal> {
    let program = |version: &Version, relative: &Path, id: &str| {
        let file = version
            .seeded_file(&version.root.join(relative))
            .filter(|file| file.tests_fault(id))?;
        let text = file.variant(&Choice::only(id)).ok()?.text();
        let code: Vec<_> = text.lines().filter(|line| !line.contains(Role::HEADER_NAME)).collect();
        Some(tokens::fingerprint(&code.join("\n")))
    };
    let (joined_faults, [changes, joined_changes]) =
        (joined.faults(), [copy, joined].map(changes_by_fault));
    // Whole programs take long to compare. Most faults change the same lines in the same way.
    let may_differ = |id: &str| changes.get(id) != joined_changes.get(id);
    for fault in
        copy.faults().values().filter(|fault| !fault.blocks.is_empty() && may_differ(fault.id))
    {
        let own = fault.blocks.iter().map(|placed| copy.relative(&placed.file.file().path));
        let there =
            joined_faults.get(fault.id.as_str()).into_iter().flat_map(|fault| &fault.blocks);
        for path in
            own.chain(there.map(|placed| joined.relative(&placed.file.file().path))).unique()
        {
            if program(copy, path.as_ref(), fault.id) != program(joined, path.as_ref(), fault.id) {
                return Err(Refusal(format!(
                    "`{}` would not stay the same fault in {path}; if both copies use this id, change one with `fault rename`",
                    fault.id,
                )));
            }
        }
    }
    Ok(())
}

/// A block's file, its place among the lines of code, and the tokens there without and with its fault.
type BlockChange = (String, Option<(u32, u64, u64)>);

fn changes_by_fault(version: &Version) -> HashMap<&str, Vec<BlockChange>> {
    let mut changes = HashMap::<_, Vec<_>>::new();
    for file in version.seeded_files() {
        let code = Code::new(version.structure_of(&file.source));
        for block in &file.blocks {
            let change =
                block.effect.map(|it| (code.within(0..it.site).end, it.original, it.faulty));
            changes
                .entry(&*block.id)
                .or_default()
                .push((version.relative(&file.file().path), change));
        }
    }
    changes
}
