use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::split_word;
use crate::text::{Change, TextEdit};

rule! {
    /// A line of a list is in no known form.
    ///
    /// A header's line is `#define ID`, perhaps in a comment. A record's line is an id, an order number
    /// and a file, and then perhaps marks and a kind. Blank lines and comments are allowed in both.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 sort.c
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
    RULE = "malformed-entry", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for list in context.version.lists() {
        let message = if list.has_placements() {
            "expected an id, an order number and a file, as in `F_HD_1 2 sort.c`; a comment starts with `#`"
        } else {
            "expected `#define ID`, perhaps in a comment"
        };
        for &span in &list.malformed {
            sink.report(&RULE, list.file.at(span), message).fixes(|| {
                let written = list.file.text.slice(span);
                let fault = context
                    .faults
                    .get(split_word(&written).0)
                    .filter(|f| f.entry_in(list.role).is_none())?;
                let first = fault.blocks.first()?;
                let line = list.new_line(
                    fault.id,
                    first.block.order,
                    &context.version.listed_name(first.file),
                );
                let title = format!("Change to `{line}`");
                Some(Fix::suggestion(
                    title,
                    Change::from_edit(&list.file, TextEdit::replace(span, line)),
                ))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn remarks_are_fine() {
        check(
            "
//- FaultSeeds.h
/* Seeded
   in May */

#define
^^^^^^^ malformed-entry: expected `#define ID`, perhaps in a comment
",
        );
    }

    #[test]
    fn a_known_fault_gets_its_line() {
        let source = "//- a.c\n#ifdef F_1\n#endif\n";
        check_fix(
            "Change to `F_1 1 a.c`",
            &format!("//- FaultSeeds.org\nF_1 $0a.c\n{source}"),
            "//- FaultSeeds.org\nF_1 1 a.c\n",
        );
    }
}
