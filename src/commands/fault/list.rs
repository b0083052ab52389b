use std::collections::BTreeMap;

use serde::Serialize;

use super::version::VersionOption;
use crate::commands::context::Context;
use crate::commands::options::{FormatOptions, PlainFormat};
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::faults::list::Note;
use crate::faults::overlay::{Overlay, Overlays};
use crate::faults::{Fault, Version, naming};
use crate::text::{Location, message_format};

/// List each fault, whether it is on, and where its blocks are
#[derive(Debug, clap::Args)]
pub struct List {
    #[command(flatten)]
    output: FormatOptions<PlainFormat>,
    #[command(flatten)]
    version: VersionOption,
}

#[derive(Default, Serialize)]
struct Summary<'a> {
    id: &'a str,
    on: bool,
    listed: bool,
    blocks: Vec<Block>,
    state: &'a str,
    seeder: Option<&'a str>,
    kind: Option<Note>,
    marks: Vec<Note>,
    #[serde(skip)]
    is_overlay: bool,
}

#[derive(Serialize)]
struct Block {
    /// The path, relative to the version.
    path: String,
    line: u32,
    order: u32,
}

impl Request for List {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let version = self.version.load(context)?.version;
        let faults = version.faults();
        let overlays = Overlays::of(&version);
        let mut summaries: Vec<_> =
            faults.values().map(|fault| Summary::from_fault(&version, fault)).collect();
        for overlay in overlays.iter().flat_map(|overlays| overlays.by_number.values()) {
            summaries.push(Summary::from_overlay(&version, overlay));
        }
        let text = self.output.format().render(&summaries, |summaries| render_table(summaries))?;
        let output = self.output.create_output(text, &version.root.join("faults"));
        let summary = if summaries.is_empty() { "This version has no faults." } else { "" };
        Ok(Outcome::from_output(output).with_summary(summary))
    }
}

fn render_table(summaries: &[Summary<'_>]) -> String {
    let id_width = summaries.iter().map(|fault| fault.id.chars().count()).max().unwrap_or_default();
    let rows: String = summaries.iter().map(|fault| fault.render_row(id_width)).collect();
    if summaries.iter().all(|fault| fault.seeder.is_none() && fault.kind.is_none()) {
        return rows;
    }
    format!("{rows}\n{}", render_kind_counts(summaries))
}

/// Counts the kinds of each seeder's faults, since the SIR handbook asks for a mix of kinds.
fn render_kind_counts(summaries: &[Summary<'_>]) -> String {
    let mut kinds_by_seeder: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for fault in summaries {
        kinds_by_seeder.entry(fault.seeder).or_default().push(fault.kind);
    }
    let rows = kinds_by_seeder.into_iter().map(|(seeder, kinds)| {
        let count_kind = |kind| kinds.iter().filter(|&&other| other == kind).count();
        let counts =
            Note::KINDS.map(|kind| format!(", {} {kind}", count_kind(Some(kind)))).concat();
        format!(
            "{}: {}{counts}, {} of no given kind\n",
            seeder.unwrap_or("No initials"),
            message_format::pluralize(kinds.len(), "fault"),
            count_kind(None)
        )
    });
    rows.collect()
}

impl<'a> Summary<'a> {
    fn from_fault(version: &Version, fault: &Fault<'a>) -> Self {
        let blocks = fault.blocks.iter().map(|located| Block {
            path: version.relative(&located.file.file().path),
            line: located.file.opener(located.block.arm).line + 1,
            order: located.block.order,
        });
        Self {
            id: fault.id,
            on: fault.is_on(),
            listed: fault.is_listed(),
            blocks: blocks.collect(),
            state: fault.state(),
            seeder: naming::seeder(fault.id),
            kind: fault.kind(),
            marks: fault.marks().collect(),
            is_overlay: false,
        }
    }

    /// The blocks of an overlay are the lines where its copies differ from the base.
    fn from_overlay(version: &Version, overlay: &'a Overlay<'_>) -> Self {
        let blocks = overlay.changes().map(|Location { path, span }| Block {
            path: version.relative(&path),
            line: span.start.line + 1,
            order: 1,
        });
        Self {
            id: &overlay.id,
            listed: true,
            blocks: blocks.collect(),
            state: "overlay",
            is_overlay: true,
            ..Self::default()
        }
    }

    fn render_row(&self, id_width: usize) -> String {
        let is_overlay = self.is_overlay;
        let blocks = self.blocks.iter().map(|Block { path, line, order }| {
            if is_overlay {
                format!("{path}:{line}")
            } else {
                format!("{path}:{line} (order {order})")
            }
        });
        let mut locations = blocks.collect::<Vec<_>>().join(", ");
        if locations.is_empty() {
            locations = if is_overlay { "an identical copy" } else { "no block" }.into();
        }
        let notes: String =
            self.kind.iter().chain(&self.marks).map(|note| format!("  {note}")).collect();
        format!(
            "{}  {:<8}  {locations}{notes}\n",
            message_format::pad_right(self.id, id_width),
            self.state
        )
    }
}
