use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Version;
use crate::faults::list::{Entry, List, Note, Placement};
use crate::faults::seeded::{Block, SeededFile};
use crate::faults::{FaultId, Refusal, Role};
use crate::text::Location;

/// Everything that a version says about one id.
#[derive(Debug)]
pub struct Fault<'a> {
    pub id: &'a FaultId,
    pub entries: SmallVec<(&'a List, &'a Entry), 2>,
    pub blocks: SmallVec<PlacedBlock<'a>, 1>,
}

#[derive(Clone, Copy, Debug)]
pub struct PlacedBlock<'a> {
    pub file: &'a SeededFile,
    pub block: &'a Block,
}

pub type Faults<'a> = IndexMap<&'a str, Fault<'a>, FxBuildHasher>;

impl Version {
    /// In the order of the header, then of the record, then of the code.
    pub fn faults(&self) -> Faults<'_> {
        let listed = self.lists().map(|list| list.entries.len()).max().unwrap_or_default();
        let mut faults = Faults::with_capacity_and_hasher(listed + 1, FxBuildHasher);
        for (list, entry) in self.entries() {
            let fault = faults.entry(&entry.id).or_insert_with(|| Fault::new(&entry.id));
            fault.entries.push((list, entry));
        }
        for file in self.seeded_files() {
            for block in &file.blocks {
                let fault = faults.entry(&block.id).or_insert_with(|| Fault::new(&block.id));
                fault.blocks.push(PlacedBlock { file, block });
            }
        }
        faults
    }

    pub fn fault(&self, id: &str) -> Result<Fault<'_>, Refusal> {
        let mut faults = self.faults();
        faults.swap_remove(id).ok_or_else(|| Refusal::no_such_fault(id, faults.keys().copied()))
    }

    /// How this version's lists name a file: by its path, unless they use bare names.
    pub fn listed_name(&self, file: &SeededFile) -> String {
        let faults = self.faults();
        let is_bare = |(_, entry): (_, &Entry)| {
            let (placement, placed) = (entry.placement()?, faults[&*entry.id].blocks.first()?);
            let file = placed.file.file();
            (file.path.parent() != Some(&self.root)).then(|| placement.file == file.name())
        };
        let name = file.file().name();
        let is_unique =
            self.seeded_files().filter(|other| other.file().name() == name).count() <= 1;
        if is_unique && self.entries().find_map(is_bare) == Some(true) {
            return name.to_owned();
        }
        self.relative(&file.file().path)
    }
}

impl<'a> Fault<'a> {
    fn new(id: &'a FaultId) -> Self {
        Self { id, entries: SmallVec::new(), blocks: SmallVec::new() }
    }

    pub fn entry_in(&self, role: Role) -> Option<(&'a List, &'a Entry)> {
        self.entries.iter().copied().find(|(list, _)| list.role == role)
    }

    /// Its blocks in the file that a list names.
    pub fn blocks_in(
        &self,
        placement: &Placement,
    ) -> impl Iterator<Item = PlacedBlock<'a>> + Clone {
        self.blocks.iter().copied().filter(|placed| placement.names(&placed.file.file().path))
    }

    /// Its first block in the file that a list names, if none there has the listed number.
    pub fn misnumbered_block(&self, placement: &Placement) -> Option<PlacedBlock<'a>> {
        let mut blocks = self.blocks_in(placement);
        blocks.clone().next().filter(|_| blocks.all(|it| it.block.order != placement.order))
    }

    /// Of the tokens that it replaces and those that it puts there. Nothing if they are not known.
    pub fn code_checksum(&self) -> Option<u32> {
        let mut hasher = crc32fast::Hasher::new();
        for placed in &self.blocks {
            let effect = placed.block.effect?;
            hasher.update([effect.original, effect.faulty].map(u64::to_le_bytes).as_flattened());
        }
        (!self.blocks.is_empty()).then(|| hasher.finalize())
    }

    pub fn is_listed(&self) -> bool {
        !self.entries.is_empty()
    }

    /// Whether the header defines it, or a `.java` holds it.
    pub fn is_on(&self) -> bool {
        self.entry_in(Role::Header).is_some_and(|(_, entry)| entry.is_live())
            || self.is_in_a_sibling()
    }

    pub fn state(&self) -> &'static str {
        match () {
            () if self.is_on() => "on",
            () if self.is_kept() => "off",
            () if self.is_listed() => "retired",
            () => "unlisted",
        }
    }

    pub fn is_in_a_sibling(&self) -> bool {
        self.blocks
            .iter()
            .any(|placed| placed.file.sibling.faults().is_some_and(|held| held.contains(self.id)))
    }

    /// Whether the header keeps it for experiments.
    pub fn is_kept(&self) -> bool {
        self.entry_in(Role::Header).or(self.entry_in(Role::SavedHeader)).is_some()
    }

    /// Its line with an order and a file: the record's, or else the header's.
    pub fn placement(&self) -> Option<(&'a List, &'a Entry, &'a Placement)> {
        self.entries.iter().rev().find_map(|&(list, entry)| Some((list, entry, entry.placement()?)))
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let placements = self.entries.iter().filter_map(|(_, entry)| entry.placement());
        placements.flat_map(|placement| placement.notes.iter().map(|&(note, _)| note))
    }

    pub fn marks(&self) -> impl Iterator<Item = Note> {
        self.notes().filter(|note| !note.is_kind())
    }

    pub fn kind(&self) -> Option<Note> {
        self.notes().find(|note| note.is_kind())
    }
}

impl PlacedBlock<'_> {
    pub fn id_location(self) -> Location {
        self.file.file().at(self.block.id_span)
    }
}
