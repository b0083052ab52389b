//! This module provides the editor features of a seeded version's files. In a source they apply
//! only to fault blocks, and the language's own server handles the rest.

mod actions;
mod completion;
mod display;
pub mod overview;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use actions::{create_run_action, create_seed_action};

use super::{Action, Completion, Features, Hint, Hover, Lens, Reference, Symbol, Token, TokenKind};
use crate::faults::overlay::Overlays;
use crate::faults::seeded::SeededFile;
use crate::faults::{Fault, FaultId, Version};
use crate::text::{Change, Location, Position, Span, TextFile};
use crate::workspace::{Workspace, columns};

pub(super) struct FaultFile<'a> {
    workspace: &'a Workspace,
    file: &'a TextFile,
    version: Option<&'a Version>,
}

/// Returns the fault of the list entry, the innermost block or the overlay at `location`.
pub fn fault_at(workspace: &Workspace, location: &Location) -> Option<FaultId> {
    FaultFile::new(workspace, workspace.file(&location.path)?)
        .ids_on(location.span.start.line)
        .into_iter()
        .next()
}

impl<'a> FaultFile<'a> {
    pub fn new(workspace: &'a Workspace, file: &'a TextFile) -> Self {
        Self { workspace, file, version: workspace.find_enclosing_version(&file.path) }
    }

    fn seeded(&self) -> Option<&'a SeededFile> {
        self.version?.seeded_file(&self.file.path)
    }

    /// Returns the ids of the faults on `line`, innermost first.
    fn ids_on(&self, line: u32) -> Vec<FaultId> {
        let Some(version) = self.version else { return Vec::new() };
        let entry = version.list_at(&self.file.path).and_then(|list| list.entry_at(line));
        let blocks = self.seeded().into_iter().flat_map(|file| file.blocks_at(line));
        let overlay = Overlays::of(version)
            .and_then(|overlays| Some(overlays.holding(&self.file.path)?.id.clone()));
        let ids = entry.map(|entry| &entry.id).into_iter().chain(blocks.map(|block| &block.id));
        let mut ids: Vec<_> = ids.cloned().chain(overlay).collect();
        ids.dedup();
        ids
    }

    /// Returns the fault whose id is at `position`, and the span of that id.
    fn find_fault_mention(&self, position: Position) -> Option<(Fault<'a>, Span)> {
        let version = self.version?;
        let (id, span) =
            version.mentions_in(&self.file.path).find(|(_, span)| span.contains(position))?;
        Some((version.fault(id).ok()?, span))
    }
}

impl Features for FaultFile<'_> {
    fn actions(&self, selection: Span) -> Vec<Action> {
        actions::at(self, selection)
    }

    fn lenses(&self) -> Vec<Lens> {
        display::compute_lenses(self)
    }

    fn hints(&self) -> Vec<Hint> {
        display::compute_hints(self)
    }

    fn hover(&self, position: Position) -> Option<Hover> {
        let (fault, span) = self.find_fault_mention(position)?;
        Some(Hover { span, markdown: display::describe_fault(self.version?, &fault) })
    }

    fn completions(&self, position: Position) -> Vec<Completion> {
        self.version
            .map_or_default(|version| completion::compute_completions(version, self.file, position))
    }

    /// Returns the mentions of the fault at `position`. In a list, the blocks count as its
    /// definitions; in a source, the list entries do.
    fn references(&self, position: Position) -> Vec<Reference> {
        let Some((fault, _)) = self.find_fault_mention(position) else { return Vec::new() };
        let is_in_block = self.seeded().is_some();
        let entries =
            fault.entries.iter().map(|(list, entry)| (list.id_location(entry), is_in_block));
        let blocks = fault.blocks.iter().map(|block| (block.id_location(), !is_in_block));
        entries
            .chain(blocks)
            .map(|(location, is_definition)| Reference { location, is_definition })
            .collect()
    }

    fn rename(&self, position: Position, new_name: &str) -> Option<Result<Change, String>> {
        let version = self.version?;
        let (fault, _) = self.find_fault_mention(position)?;
        Some(columns::rename_fault(version, fault.id, new_name).map_err(|error| error.to_string()))
    }

    fn symbols(&self) -> Vec<Symbol> {
        display::compute_symbols(self)
    }

    fn folds(&self) -> Vec<(u32, u32)> {
        let Some(file) = self.seeded().filter(|file| file.require_balanced().is_ok()) else {
            return Vec::new();
        };
        let seeded = (0..file.conditionals.len())
            .filter(|&conditional| file.blocks_of(conditional).next().is_some());
        let arms = seeded
            .flat_map(|conditional| file.arms(conditional))
            .filter(|&arm| !file.arm_lines(arm).is_empty());
        arms.map(|arm| (file.opener(arm).line, file.arm_lines(arm).end - 1)).collect()
    }

    fn tokens(&self) -> Vec<Token> {
        let spans = self
            .inactive_lines()
            .into_iter()
            .flatten()
            .map(|line| self.file.text.content_span(line));
        spans
            .filter(|span| span.start != span.end)
            .map(|span| Token { span, kind: TokenKind::Comment })
            .collect()
    }

    fn inactive_lines(&self) -> Vec<Range<u32>> {
        self.version
            .zip(self.seeded())
            .map_or_default(|(version, file)| display::find_inactive_lines(version, file))
    }
}
