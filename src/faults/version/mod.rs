//! A seeded version: the folder tree under one `FaultSeeds.h`.

mod fault;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use fault::{Fault, Faults, PlacedBlock};
pub use vocabulary::Vocabulary;

use super::list::{Entry, List};
use super::seeded::{Previous, SeededFile};
use super::sibling::{Kept, Sibling};
use super::source::{Directive, DirectiveKind, Source};
use super::{FaultId, Part, Role};
use crate::text::{Change, FileChange, FilePath, LineChange, Span, TextFile, has_extension};

#[derive(Clone, Debug)]
pub struct Version {
    pub root: FilePath,
    lists: BTreeMap<(Role, FilePath), Arc<List>>,
    /// Every file but the lists.
    parts: BTreeMap<FilePath, Part>,
    vocabulary: Vocabulary,
    /// The sources that test a fault.
    seeded: BTreeMap<FilePath, Arc<SeededFile>>,
}

impl Version {
    pub fn new<'a>(root: FilePath, parts: impl Iterator<Item = &'a Part>) -> Self {
        let (lists, seeded, vocabulary) =
            (BTreeMap::new(), BTreeMap::new(), Vocabulary::new(std::iter::empty()));
        let mut version = Self { root, lists, parts: BTreeMap::new(), vocabulary, seeded };
        parts.for_each(|part| version.store(part));
        version.vocabulary = version.listed_vocabulary();
        version.find_seeded_files();
        version
    }

    /// Takes the new state of one file.
    pub fn update(&mut self, part: &Part) {
        self.store(part);
        let path = &part.file().path;
        match part {
            Part::List(_) => self.follow_lists(),
            Part::Source(source) => {
                let old = self.seeded.get(path).cloned();
                self.follow_source(path, old.as_deref().zip(source.last_change));
            }
            Part::Sibling(_) => self.follow_source(&Sibling::source_path(path), None),
            Part::Kept(_) => self.follow_source(&Kept::source_path(path), None),
        }
    }

    /// This version as it would be after the files of a change were written.
    pub fn after(&self, change: &Change) -> Self {
        let mut version = self.clone();
        for (path, change) in &change.files {
            let Some((text, role)) = change.result().zip(Role::of(path)) else { continue };
            let file = TextFile { path: path.clone(), text };
            match (change, self.part(path).cloned()) {
                (FileChange::Edit { base, edits }, Some(mut part)) if part.file().text == *base => {
                    let lines = LineChange::from_edits(base, edits, &file.text);
                    part.update(file, lines);
                    version.update(&part);
                }
                _ => version.update(&Part::new(file, role)),
            }
        }
        version
    }

    pub fn list_with(&self, role: Role) -> Option<&List> {
        self.lists.values().map(Arc::as_ref).find(|list| list.role == role)
    }

    pub fn header(&self) -> Option<&List> {
        self.list_with(Role::Header)
    }

    pub fn record(&self) -> Option<&List> {
        self.list_with(Role::Record)
    }

    /// The whole header, if the handbook's loop has left just one of its lines in `FaultSeeds.h`.
    pub fn saved_header(&self) -> Option<&List> {
        let (header, saved) = (self.header()?, self.list_with(Role::SavedHeader)?);
        let is_cut_down = header.entries.len() <= 1
            && saved.entries.len() > 1
            && header.entries.iter().all(|entry| saved.entry(&entry.id).is_some());
        is_cut_down.then_some(saved)
    }

    /// The lists that name its faults. The first gives the order of a matrix's columns.
    pub fn lists(&self) -> impl Iterator<Item = &List> {
        let own = self.lists.values().map(Arc::as_ref).filter(|list| list.role.starts_a_version());
        self.saved_header().into_iter().chain(own)
    }

    /// The lists that a new fault goes into: all but a header that is cut down.
    pub fn full_lists(&self) -> impl Iterator<Item = &List> {
        let is_cut_down = self.saved_header().is_some();
        self.lists().filter(move |list| !(is_cut_down && list.role == Role::Header))
    }

    /// The files that say which faults are on, whether or not they exist.
    pub fn switch_paths(&self) -> Vec<PathBuf> {
        let lists = self.lists.keys().map(|(_, path)| path.to_path_buf());
        let java = self.seeded_files().filter(|file| file.is_java).map(|file| &file.file().path);
        let siblings = java.flat_map(|path| [Sibling::path_beside(path), Kept::path_beside(path)]);
        lists.chain([self.root.join(Role::OFF_LINES_NAME)]).chain(siblings).collect()
    }

    /// Every list, also those that name no faults of their own.
    pub fn all_lists(&self) -> impl Iterator<Item = &List> {
        self.lists.values().map(Arc::as_ref)
    }

    /// The ids that the columns of a matrix follow.
    pub fn columns(&self) -> Vec<FaultId> {
        let header = self.saved_header().or(self.header());
        header.iter().flat_map(|list| &list.entries).map(|entry| entry.id.clone()).collect()
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.values()
    }

    pub fn part(&self, path: &Path) -> Option<&Part> {
        self.parts.get(path)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.parts()
            .filter_map(|part| if let Part::Source(source) = part { Some(source) } else { None })
    }

    pub fn sibling_of(&self, source: &Path) -> Option<&Sibling> {
        if let Part::Sibling(sibling) = self.part(&Sibling::path_beside(source))? {
            Some(sibling)
        } else {
            None
        }
    }

    pub fn kept_for(&self, source: &Path) -> Option<&Kept> {
        if let Part::Kept(kept) = self.part(&Kept::path_beside(source))? {
            Some(kept)
        } else {
            None
        }
    }

    /// A C++ file may have a `.java` beside it too, but it includes headers of its own.
    pub fn is_java(&self, source: &Source) -> bool {
        let path = &source.file.path;
        let includes_others =
            |d: &Directive| d.included_name().is_some() && !d.includes_the_header();
        source.looks_like_java
            || has_extension(path, &["cpp"])
                && self.sibling_of(path).is_some()
                && !source.directives.iter().any(includes_others)
    }

    /// The conditionals of any source, whether or not it tests a fault.
    pub fn structure_of(&self, source: &Source) -> Arc<SeededFile> {
        self.seeded
            .get(&source.file.path)
            .cloned()
            .unwrap_or_else(|| self.parse(source, None).into())
    }

    pub fn list_at(&self, path: &Path) -> Option<&List> {
        self.lists().find(|list| *list.file.path == *path)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&List, &Entry)> {
        self.lists().flat_map(|list| list.entries.iter().map(move |entry| (list, entry)))
    }

    pub fn is_listed(&self, id: &str) -> bool {
        self.vocabulary.is_listed(id)
    }

    /// Whether a block with this id would be taken for a fault.
    pub fn would_recognise(&self, id: &str, in_java: bool) -> bool {
        self.vocabulary.is_fault(id, in_java)
    }

    pub fn seeded_files(&self) -> impl Iterator<Item = &SeededFile> {
        self.seeded.values().map(Arc::as_ref)
    }

    pub fn seeded_file(&self, path: &Path) -> Option<&SeededFile> {
        self.seeded.get(path).map(Arc::as_ref)
    }

    /// Each id in a list or a source, with its place.
    pub fn mentions_in(&self, path: &Path) -> impl Iterator<Item = (&FaultId, Span)> + use<'_> {
        let entries = self.list_at(path).into_iter().flat_map(|list| &list.entries);
        let blocks = self.seeded_file(path).into_iter().flat_map(|file| &file.blocks);
        entries
            .map(|entry| (&entry.id, entry.id_span()))
            .chain(blocks.map(|block| (&block.id, block.id_span)))
    }

    /// A path as the handbook's record gives it.
    pub fn relative(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.root).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn store(&mut self, part: &Part) {
        match part {
            Part::List(list) if list.file.path.parent() != Some(&self.root) => {}
            Part::List(list) => {
                self.lists.insert((list.role, list.file.path.clone()), list.clone());
            }
            _ => {
                self.parts.insert(part.file().path.clone(), part.clone());
            }
        }
    }

    fn listed_vocabulary(&self) -> Vocabulary {
        Vocabulary::new(self.entries().map(|(_, entry)| entry.id.clone()))
    }

    fn follow_lists(&mut self) {
        let vocabulary = self.listed_vocabulary();
        if vocabulary != self.vocabulary {
            self.vocabulary = vocabulary;
            self.find_seeded_files();
        }
    }

    fn find_seeded_files(&mut self) {
        let seeded = self.sources().filter(|source| self.tests_a_fault(source)).map(|source| {
            let path = &source.file.path;
            let unedited = self.seeded_file(path).map(|old| (old, LineChange::default()));
            (path.clone(), self.parse(source, unedited).into())
        });
        self.seeded = seeded.collect();
    }

    fn follow_source(&mut self, path: &Path, previous: Option<Previous<'_>>) {
        match self.parts.get(path) {
            Some(Part::Source(source)) if self.tests_a_fault(source) => {
                self.seeded.insert(source.file.path.clone(), self.parse(source, previous).into())
            }
            _ => self.seeded.remove(path),
        };
    }

    /// Without lists there are only overlays.
    fn tests_a_fault(&self, source: &Source) -> bool {
        let is_java = self.is_java(source);
        let mut macros =
            source.directives.iter().filter_map(Directive::condition).flat_map(|c| &c.macros);
        self.lists().next().is_some()
            && macros.any(|used| self.is_fault_in(source, &used.name, is_java))
    }

    /// A name that only looks like an id is an ordinary macro where the source defines it.
    fn is_fault_in(&self, source: &Source, name: &str, is_java: bool) -> bool {
        let defines_it = |directive: &Directive| matches!(&directive.kind, DirectiveKind::Define(own, true) if own == name);
        self.vocabulary.is_fault(name, is_java)
            && (self.is_listed(name) || !source.directives.iter().any(defines_it))
    }

    fn parse(&self, source: &Source, previous: Option<Previous<'_>>) -> SeededFile {
        let (path, is_java) = (&source.file.path, self.is_java(source));
        let mut file = SeededFile::new(
            source,
            is_java,
            |name| self.is_fault_in(source, name, is_java),
            previous,
        );
        if let Some(sibling) = self.sibling_of(path).filter(|_| is_java) {
            file.sibling = sibling.held(&file, self.kept_for(path));
        }
        file
    }
}
