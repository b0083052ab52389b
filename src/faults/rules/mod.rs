//! The rules on a seeded version. They all run after each edit, at a cost that grows with the number
//! of faults and not with the size of the sources.

mod duplicate_fault;
mod duplicate_fault_id;
mod fault_left_on;
mod fault_outside_change;
mod header_cut_down;
mod header_not_included;
mod identical_arms;
mod malformed_entry;
mod missing_record;
mod order_mismatch;
mod orphaned_fault_block;
mod orphaned_fault_id;
mod several_faults_on;
mod shadowed_fault;
mod shared_line;
mod sir_tool_incompatible;
mod split_fault;
mod stale_java;
mod unbalanced_conditional;
mod wrong_fault_file;

pub use fault_outside_change::check as check_against_previous;

use super::overlay::Overlays;
use super::{Faults, PlacedBlock, Version};
use crate::diagnostic::{DiagnosticSink, Rule};

pub static RULES: &[&Rule] = &[
    &orphaned_fault_id::RULE,
    &orphaned_fault_block::RULE,
    &order_mismatch::RULE,
    &wrong_fault_file::RULE,
    &duplicate_fault_id::RULE,
    &unbalanced_conditional::RULE,
    &missing_record::RULE,
    &malformed_entry::RULE,
    &duplicate_fault::RULE,
    &header_not_included::RULE,
    &header_cut_down::RULE,
    &several_faults_on::RULE,
    &split_fault::RULE,
    &shadowed_fault::RULE,
    &fault_left_on::RULE,
    &stale_java::RULE,
    &fault_outside_change::RULE,
    &identical_arms::RULE,
    &shared_line::RULE,
    &sir_tool_incompatible::RULE,
];

pub fn check(version: &Version, sink: &mut DiagnosticSink) {
    let context = &Context { version, faults: version.faults(), overlays: Overlays::of(version) };
    orphaned_fault_id::check(context, sink);
    orphaned_fault_block::check(context, sink);
    order_mismatch::check(context, sink);
    wrong_fault_file::check(context, sink);
    duplicate_fault_id::check(context, sink);
    unbalanced_conditional::check(context, sink);
    missing_record::check(context, sink);
    malformed_entry::check(context, sink);
    duplicate_fault::check(context, sink);
    header_not_included::check(context, sink);
    header_cut_down::check(context, sink);
    several_faults_on::check(context, sink);
    split_fault::check(context, sink);
    shadowed_fault::check(context, sink);
    fault_left_on::check(context, sink);
    stale_java::check(context, sink);
    identical_arms::check(context, sink);
    shared_line::check(context, sink);
    sir_tool_incompatible::check(context, sink);
}

struct Context<'a> {
    version: &'a Version,
    faults: Faults<'a>,
    overlays: Option<Overlays<'a>>,
}

impl<'a> Context<'a> {
    fn blocks(&self) -> impl Iterator<Item = PlacedBlock<'a>> {
        self.faults.values().flat_map(|fault| fault.blocks.iter().copied())
    }
}
