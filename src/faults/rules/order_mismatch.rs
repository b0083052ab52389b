use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::text::{Change, TextEdit, message_format};

rule! {
    /// A fault's order number is not its place among the faults of its file.
    ///
    /// SIR's EqualizeLineNumbers switches a fault on by that number, so the experiment would
    /// silently run another fault. Blocks count from 1, and a block shares the number of the one
    /// before it if both have the same id. The finding is shown at the number and at the block.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 2 sort.c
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
    RULE = "order-mismatch", Error
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for fault in context.faults.values() {
        for &(list, entry) in &fault.entries {
            let Some(placement) = entry.placement() else { continue };
            let Some(first) = fault.misnumbered_block(placement) else { continue };
            let (id, order, listed) = (fault.id, first.block.order, placement.order);
            let (place, file) = (message_format::format_ordinal(order), first.file.file().name());
            let message =
                format!("`{id}` is the {place} fault in {file}, but is listed as {listed}");
            let number = list.file.at(placement.order_columns.on(entry.line));
            let renumber = || {
                let edit = TextEdit::replace(number.span, order.to_string());
                let title = format!("List `{id}` as {order} in {}", list.file.name());
                Fix::safe(title, Change::from_edit(&list.file, edit))
            };
            sink.report(&RULE, first.id_location(), format!("{message} in {}", list.file.name()))
                .related(number.clone(), "listed here")
                .fix(renumber);
            sink.report(&RULE, number.clone(), message)
                .related(first.id_location(), "its block")
                .fix(renumber);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn is_shown_at_the_number_and_at_the_block() {
        check(
            "
//- B.cpp
package b;
#ifdef F_B_1
one();
#endif
#ifdef LOGGING
^^^^^^^^^^^^^^ sir-tool-incompatible: SIR's EqualizeLineNumbers counts this feature as a fault, which shifts the numbers below
#endif
#ifdef F_B_1
two();
#endif
#ifndef F_A_1
        ^^^^^ order-mismatch: `F_A_1` is the 2nd fault in B.cpp, but is listed as 3 in FaultSeeds.org
three();
#endif
//- FaultSeeds.org
F_B_1 1 B.cpp
F_A_1 3 ./B.cpp
      ^ order-mismatch: `F_A_1` is the 2nd fault in B.cpp, but is listed as 3
",
        );
    }

    #[test]
    fn is_fixed_from_the_block_too() {
        check_fix(
            "List `F_1` as 1 in FaultSeeds.h",
            "//- FaultSeeds.h\nF_1 2 A.cpp \n//- a/A.cpp\n#ifdef F_$01\n#endif\n",
            "//- FaultSeeds.h\nF_1 1 A.cpp \n",
        );
    }
}
