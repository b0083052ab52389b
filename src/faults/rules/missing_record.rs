use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::{Role, edit};
use crate::text::Change;

rule! {
    /// The record lacks a fault that the header has.
    ///
    /// The handbook's loop looks up a fault's order and file in the record.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- FaultSeeds.org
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
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    RULE = "missing-record", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let Some(record) = context.version.record() else { return };
    for fault in context.faults.values().filter(|fault| fault.entry_in(Role::Record).is_none()) {
        let Some(&(list, entry)) = fault.entries.first() else { continue };
        let name = record.file.name();
        sink.report(&RULE, list.id_location(entry), format!("`{}` is not in {name}", fault.id))
            .fixes(|| {
                let edit = record.append(&[edit::record_line(context.version, record, fault)?]);
                Some(Fix::safe(
                    format!("Add `{}` to {name}", fault.id),
                    Change::from_edit(&record.file, edit),
                ))
            });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    #[test]
    fn the_line_is_appended() {
        check_fix(
            "Add `F_2` to FaultSeeds.org",
            "//- FaultSeeds.h\n//#define F_$02\n//- FaultSeeds.org\nF_1 1 a.c\n//- a.c\n#if F_1\n#elif F_2\n#endif\n",
            "//- FaultSeeds.org\nF_1 1 a.c\nF_2 2 a.c\n",
        );
    }
}
