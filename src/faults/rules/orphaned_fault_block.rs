use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, Severity, rule};
use crate::faults::{Fault, PlacedBlock, edit};
use crate::text::{Change, TextEdit, message_format};

rule! {
    /// No list names the id of a fault block.
    ///
    /// The fault can never be switched on, yet it shifts the order numbers of those below it. In a
    /// version without a record this is only information, since the fault may have been filtered out
    /// of the header. The fixes offer the nearest listed id that has no block, or list the fault.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    RULE = "orphaned-fault-block", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let (severity, remark) = match context.version.record() {
        Some(_) => (Severity::Warning, ""),
        None => (Severity::Info, "; it may have been retired"),
    };
    for fault in context.faults.values().filter(|fault| !fault.is_listed()) {
        for &placed in &fault.blocks {
            let lists = message_format::join_list(
                context.version.lists().map(|list| list.file.name()),
                "or",
            );
            let message = format!("`{}` is not listed in {lists}{remark}", fault.id);
            sink.report(&RULE, placed.id_location(), message)
                .severity(severity)
                .fixes(|| respellings(context, placed))
                .fix(|| add_to_lists(context, fault))
                .fixes(|| add_to_record(context, fault));
        }
    }
}

fn respellings(context: &Context<'_>, placed: PlacedBlock<'_>) -> Vec<Fix> {
    let orphans = context.faults.values().filter(|other| other.blocks.is_empty());
    let respell = |near: &str| {
        let edit = TextEdit::replace(placed.block.id_span, near);
        Fix::suggestion(format!("Change to `{near}`"), Change::from_edit(placed.file.file(), edit))
    };
    let nearest = message_format::find_similar_names(
        &placed.block.id,
        orphans.map(|other| other.id.as_str()),
    );
    nearest.into_iter().map(respell).collect()
}

/// Safe, unless the id may be a misspelling of a listed one.
fn add_to_record(context: &Context<'_>, fault: &Fault<'_>) -> Option<Fix> {
    let record = context.version.record()?;
    let change = Change::from_edit(
        &record.file,
        record.append(&[edit::record_line(context.version, record, fault)?]),
    );
    let is_safe = respellings(context, fault.blocks[0]).is_empty();
    Some(Fix {
        title: format!("Add `{}` to {} only", fault.id, record.file.name()),
        change,
        is_safe,
    })
}

fn add_to_lists(context: &Context<'_>, fault: &Fault<'_>) -> Fix {
    let (version, first) = (context.version, fault.blocks[0]);
    let file = version.listed_name(first.file);
    let mut change = Change::default();
    for list in version.full_lists() {
        change.edit(&list.file, list.append(&[list.new_line(fault.id, first.block.order, &file)]));
    }
    let lists = message_format::join_list(version.full_lists().map(|list| list.file.name()), "and");
    Fix::suggestion(format!("Add `{}` to {lists}", fault.id), change)
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn without_a_record_it_may_be_retired() {
        check(
            "
//- FaultSeeds.h
//- a.c
#include <FaultSeeds.h>
#if HAVE_X11 && !defined F_OK
  # ifndef F_JR_1 /* too easy */
           ^^^^^^ orphaned-fault-block: `F_JR_1` is not listed in FaultSeeds.h; it may have been retired
  x();
  # endif
#endif
",
        );
    }

    #[test]
    fn any_numbered_macro_counts_in_java_but_not_in_cpp() {
        check(
            "
//- FaultSeeds.org
//- A.cpp
package org.example;
#ifdef XU_HD_1
       ^^^^^^^ orphaned-fault-block: `XU_HD_1` is not listed in FaultSeeds.org
x();
#endif
//- b.cpp
#ifdef WIN32
#endif
",
        );
    }

    #[test]
    fn a_new_fault_is_listed_in_each_lists_own_form() {
        check_fix(
            "Add `F_2` to FaultSeeds.h and FaultSeeds.org",
            "
//- FaultSeeds.h
/* #define F_1 */
//- FaultSeeds.org
F_1 1 a.c
//- lib/a.c
#ifdef F_1
#elif F_$02
#endif
",
            "
//- FaultSeeds.h
/* #define F_1 */
/* #define F_2 */
//- FaultSeeds.org
F_1 1 a.c
F_2 2 a.c
",
        );
    }
}
