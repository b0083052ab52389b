use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::Fault;
use crate::text::{Change, TextEdit, message_format};

rule! {
    /// A list names a fault that has no block.
    ///
    /// Switching it on changes nothing, so a matrix shows it as a fault that no test finds. The fixes
    /// offer the nearest id that no list names, or remove the line.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_2
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    RULE = "orphaned-fault-id", Error
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for fault in context.faults.values().filter(|fault| fault.blocks.is_empty()) {
        for &(list, entry) in &fault.entries {
            let id = fault.id;
            let message =
                format!("`{id}` is listed, but no source of this version has a block for it");
            sink.report(&RULE, list.id_location(entry), message)
                .fixes(|| respellings(context, fault))
                .fix(|| {
                    let title = format!("Remove `{id}` from {}", list.file.name());
                    Fix::suggestion(title, Change::from_edits(&list.file, list.delete([entry])))
                });
        }
    }
}

/// Changes the id, in every list that has it, to one that those lists lack.
fn respellings(context: &Context<'_>, fault: &Fault<'_>) -> Vec<Fix> {
    let is_missing = |other: &&Fault<'_>| {
        !other.blocks.is_empty()
            && fault.entries.iter().all(|(list, _)| other.entry_in(list.role).is_none())
    };
    let candidates = context.faults.values().filter(is_missing).map(|other| other.id.as_str());
    let respell = |near: &str| {
        let mut change = Change::default();
        for (list, entry) in &fault.entries {
            change.edit(&list.file, TextEdit::replace(entry.id_span(), near));
        }
        Fix::suggestion(format!("Change to `{near}`"), change)
    };
    message_format::find_similar_names(fault.id, candidates).into_iter().map(respell).collect()
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn an_id_in_a_comment_a_backup_or_another_version_is_no_block() {
        check(
            "
//- v1/FaultSeeds.h
/* #define F_1 */
           ^^^ orphaned-fault-id: `F_1` is listed, but no source of this version has a block for it
//- v1/a.c
/*
#ifdef F_1
*/
//- v1/a.c.before
#ifdef F_1
#endif
//- v1/inner/FaultSeeds.h
/* #define F_1 */
//- v1/inner/a.c
#include <FaultSeeds.h>
#if !defined (F_1)
x();
#endif
",
        );
    }

    #[test]
    fn offers_an_unlisted_id_or_removal() {
        let source = "//- a.c\n#ifdef F_HD_1\n#endif\n";
        let before = format!("//- FaultSeeds.h\n//#define F_DH$0_1\n{source}");
        check_fix("Change to `F_HD_1`", &before, "//- FaultSeeds.h\n//#define F_HD_1\n");
        check_fix("Remove `F_DH_1` from FaultSeeds.h", &before, "//- FaultSeeds.h\n");
    }
}
