//! Which lines declare a name, and which may mention it. Both ignore letter case.

use std::hash::BuildHasher;
use std::ops::BitOrAssign;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use smol_str::{SmolStr, StrExt};

use crate::text::LineChange;

/// The lines that declare each name, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct NameIndex {
    slots: FxHashMap<SmolStr, SmallVec<Slot, 2>>,
    /// Each slot's line, side by side so that a new line renumbers them all in one short pass.
    lines: Vec<u32>,
    free: Vec<Slot>,
}

type Slot = u32;

/// A Bloom filter of names. Scanning one for each line finds the lines that a changed declaration
/// can affect, with no reverse index to keep up when lines move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct NameFilter([u64; 2]);

impl NameIndex {
    pub fn lines(&self, name: &str) -> impl Iterator<Item = u32> + Clone + use<'_> {
        let slots = self.slots.get(&name.to_lowercase_smolstr()).map_or(&[][..], |slots| slots);
        slots.iter().map(|&slot| self.lines[slot as usize])
    }

    pub fn insert(&mut self, name: &str, line: u32) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.lines.push(0);
            self.lines.len() as Slot - 1
        });
        self.lines[slot as usize] = line;
        let slots = self.slots.entry(name.to_lowercase_smolstr()).or_default();
        slots.insert(slots.partition_point(|&other| self.lines[other as usize] < line), slot);
    }

    /// Drops the replaced lines, which declared `old_names`, and renumbers those below.
    pub fn apply<'a>(&mut self, change: LineChange, old_names: impl Iterator<Item = &'a str>) {
        for name in old_names.map(StrExt::to_lowercase_smolstr) {
            let Some(slots) = self.slots.get_mut(&name) else { continue };
            let before = |line| slots.partition_point(|&slot| self.lines[slot as usize] < line);
            let replaced = before(change.old_lines().start)..before(change.old_lines().end);
            self.free.extend(slots.drain(replaced));
            if slots.is_empty() {
                self.slots.remove(&name);
            }
        }
        if change.removed != change.inserted {
            self.lines.iter_mut().for_each(|line| *line = change.moved(*line));
        }
    }
}

impl NameFilter {
    pub fn of(name: &str) -> Self {
        let hash = FxBuildHasher.hash_one(name.to_lowercase_smolstr());
        let bit = |index: u32| 1 << ((hash >> (6 * index)) & 63);
        Self([bit(0) | bit(1), bit(2) | bit(3)])
    }

    pub fn may_contain(self, other: Self) -> bool {
        (other.0[0] & !self.0[0]) | (other.0[1] & !self.0[1]) == 0
    }
}

impl BitOrAssign for NameFilter {
    fn bitor_assign(&mut self, other: Self) {
        self.0 = [self.0[0] | other.0[0], self.0[1] | other.0[1]];
    }
}
