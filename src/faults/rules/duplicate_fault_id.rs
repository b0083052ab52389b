use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::text::Change;

rule! {
    /// An id stands twice in one list.
    ///
    /// In the header, that gives one fault two columns of a matrix. A fault may have several blocks,
    /// but it has one line in each list.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //#define F_HD_1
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
    RULE = "duplicate-fault-id", Error
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for fault in context.faults.values() {
        for same_list in fault.entries.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let (list, first) = same_list[0];
            for &(_, entry) in &same_list[1..] {
                let message =
                    format!("`{}` is already listed on line {}", fault.id, first.line + 1);
                sink.report(&RULE, list.id_location(entry), message)
                    .related(list.id_location(first), "first listed here")
                    .fix(|| {
                        let change = Change::from_edits(&list.file, list.delete([entry]));
                        Fix::suggestion(format!("Remove this line for `{}`", fault.id), change)
                    });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    const SOURCE: &str =
        "//- a.c\n#include \"FaultSeeds.h\"\n#ifdef F_1\na();\n#endif\n#ifdef F_1\nb();\n#endif\n";

    #[test]
    fn only_a_second_line_in_the_same_list_counts() {
        check(&format!(
            "//- FaultSeeds.h
//#define F_1
/* #define F_1 */
           ^^^ duplicate-fault-id: `F_1` is already listed on line 1
//- FaultSeeds.org
F_1 1 a.c
{SOURCE}"
        ));
    }

    #[test]
    fn the_later_line_can_be_removed() {
        check_fix(
            "Remove this line for `F_1`",
            &format!("//- FaultSeeds.org\nF_1 1 a.c DUP\nF_$01 1 a.c\n{SOURCE}"),
            "//- FaultSeeds.org\nF_1 1 a.c DUP\n",
        );
    }
}
