//! This module displays a version's faults and their states.

use std::ops::Range;

use similar::TextDiff;

use super::FaultFile;
use crate::faults::overlay::{OverlayFile, Overlays};
use crate::faults::seeded::{Block, SeededFile};
use crate::faults::{Fault, Version, naming, toggle};
use crate::ide::{Command, Hint, Lens, Symbol, SymbolKind, markdown};
use crate::text::{Span, message_format};
use crate::workspace::VersionMatrices;

/// A `Mention` is one occurrence of a fault's id in a file, with the block that it refers to.
struct Mention<'a, 'v> {
    fault: &'a Fault<'v>,
    span: Span,
    block: Option<&'a Block>,
    exposure: String,
}

pub(super) fn compute_lenses(file: &FaultFile<'_>) -> Vec<Lens> {
    let mut lenses = map_mentions(file, |version, mention| {
        let id = mention.fault.id;
        let verb = toggle_verb(version, mention.fault);
        let title = format!("{id} · {}", mention.format_summary())
            + &verb.map_or_default(|verb| format!(" · {verb}"));
        Lens { span: mention.span, title, command: verb.map(|_| Command::ToggleFault(id.clone())) }
    });
    let overlays = file.version.and_then(Overlays::of);
    if let Some(overlay) = overlays.as_ref().and_then(|overlays| overlays.holding(&file.file.path))
    {
        let matrices = file.version.map(|version| file.workspace.get_version_matrices(version));
        let exposure = matrices.map_or_default(|matrices| format_exposure(&matrices, &overlay.id));
        let copies = overlay.files.iter().filter(|copy| copy.copy.file().path == file.file.path);
        lenses.extend(copies.flat_map(OverlayFile::changed_lines).map(|lines| Lens {
            span: file.file.text.content_span(lines.start.min(file.file.text.line_count() - 1)),
            title: format!("{} · overlay{exposure} · show as a patch", overlay.id),
            command: Some(Command::DiffFault(overlay.id.clone())),
        }));
    }
    lenses
}

pub(super) fn compute_hints(file: &FaultFile<'_>) -> Vec<Hint> {
    map_mentions(file, |_, mention| Hint {
        position: file.file.text.content_span(mention.span.start.line).end,
        text: format!("{} · {}", mention.fault.id, mention.format_summary()),
    })
}

pub(super) fn compute_symbols(file: &FaultFile<'_>) -> Vec<Symbol> {
    map_mentions(file, |_, mention| {
        let line = mention.span.start.line;
        let block_lines =
            file.seeded().zip(mention.block).map(|(seeded, block)| seeded.block_lines(block));
        let kind = if block_lines.is_some() { SymbolKind::Fault } else { SymbolKind::Mention };
        let Range { start, end } = block_lines.unwrap_or(line..line + 1);
        let span = Span::new(
            file.file.text.content_span(start).start,
            file.file.text.content_span(end - 1).end,
        );
        Symbol {
            name: mention.fault.id.to_string(),
            detail: mention.format_summary(),
            kind,
            span,
            name_span: mention.span,
        }
    })
}

/// Returns the verb that describes a toggle of `fault`, or `None` if it cannot be toggled.
pub(super) fn toggle_verb(version: &Version, fault: &Fault<'_>) -> Option<&'static str> {
    if !toggle::can_toggle(version, fault) {
        return None;
    }
    Some(match (toggle::toggles_off(version, fault), fault.is_on()) {
        (true, _) => "switch off",
        (false, true) => "leave only this on",
        (false, false) => "switch on",
    })
}

/// Describes `fault` in Markdown, with a diff of each of its blocks.
pub(super) fn describe_fault(version: &Version, fault: &Fault<'_>) -> String {
    let seeder =
        naming::seeder(fault.id).map(|seeder| format!("seeded by {}", markdown::code(seeder)));
    let attributes = [fault.state().to_owned()]
        .into_iter()
        .chain(seeder)
        .chain(fault.notes().map(|note| note.to_string()));
    let mut text = format!(
        "Fault {}: {}",
        markdown::code(fault.id),
        attributes.collect::<Vec<_>>().join(", ")
    );
    for fault_block in &fault.blocks {
        let file = fault_block.file;
        let block = fault_block.block;
        let location =
            format!("{}:{}", version.relative(&file.file().path), block.id_span.start.line + 1);
        text += &format!(
            "\n\n{} fault of its file, at {}",
            message_format::format_ordinal(block.order),
            markdown::code(&location)
        );
        if file.require_balanced().is_ok() {
            let [before, after] =
                file.before_and_after(file.conditional_lines(block.arm.conditional), block);
            let diff = TextDiff::from_lines(&before, &after);
            let lines = diff
                .iter_all_changes()
                .map(|line| format!("{}{}\n", line.tag(), line.value().trim_end()));
            text += &format!("\n\n{}", markdown::block("diff", &lines.collect::<String>()));
        }
    }
    text
}

/// Returns the lines of the outermost fault block arms in `file` that a build skips.
pub(super) fn find_inactive_lines(version: &Version, file: &SeededFile) -> Vec<Range<u32>> {
    if file.require_balanced().is_err() {
        return Vec::new();
    }
    let faults = version.faults();
    let seeded = (0..file.conditionals.len())
        .filter(|&conditional| file.blocks_of(conditional).next().is_some());
    let arms = seeded.flat_map(|conditional| file.arms(conditional));
    let skipped =
        arms.filter(|&arm| file.is_taken_if(arm, &|id| faults[id].is_on()) == Some(false));
    let mut lines: Vec<_> =
        skipped.map(|arm| file.arm_lines(arm)).filter(|lines| !lines.is_empty()).collect();
    lines.sort_by_key(|lines| lines.start);
    lines.dedup_by(|inner, outer| inner.start < outer.end);
    lines
}

fn map_mentions<T>(file: &FaultFile<'_>, map: impl Fn(&Version, Mention<'_, '_>) -> T) -> Vec<T> {
    let Some(version) =
        file.version.filter(|version| version.mentions_in(&file.file.path).next().is_some())
    else {
        return Vec::new();
    };
    let faults = version.faults();
    let matrices = file.workspace.get_version_matrices(version);
    let mentions = version.mentions_in(&file.file.path).enumerate().map(|(index, (id, span))| {
        let fault = &faults[id.as_str()];
        let block = file
            .seeded()
            .map(|seeded| &seeded.blocks[index])
            .or(fault.blocks.first().map(|first| first.block));
        map(version, Mention { fault, span, block, exposure: format_exposure(&matrices, id) })
    });
    mentions.collect()
}

/// Returns a title suffix with the exposure of the fault `id`, or an empty string if none of
/// `matrices` has that fault.
fn format_exposure(matrices: &VersionMatrices<'_>, id: &str) -> String {
    matrices.of(id).map_or_default(|(_, exposure)| format!(" · {exposure}"))
}

impl Mention<'_, '_> {
    fn format_summary(&self) -> String {
        let order = self
            .block
            .map_or_else(|| "no block".to_owned(), |block| format!("order {}", block.order));
        format!("{order} · {}{}", self.fault.state(), self.exposure)
    }
}
