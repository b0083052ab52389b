use super::Context;
use crate::diagnostic::{DiagnosticSink, rule};
use crate::text::message_format;

rule! {
    /// A fault's blocks have different order numbers.
    ///
    /// Another fault's block lies between them or, in Java, they are in different files. SIR's
    /// EqualizeLineNumbers switches on one number in one file, and so only a part of the fault. The C
    /// preprocessor and `fault apply` switch on all of it.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// F_HD_2 2 sort.c
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// #ifndef F_HD_1
    ///     swap(b, c);
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// F_HD_2 2 sort.c
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// #ifndef F_HD_1
    ///     swap(b, c);
    /// #endif
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// ```
    RULE = "split-fault", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for fault in context.faults.values() {
        for pair in fault.blocks.windows(2) {
            let (before, after) = (pair[0], pair[1]);
            let problem = if std::ptr::eq(before.file, after.file) {
                let [first, second] = [before, after]
                    .map(|placed| message_format::format_ordinal(placed.block.order));
                (first != second).then(|| {
                    format!(
                        "is both the {first} and the {second} fault in {}",
                        after.file.file().name()
                    )
                })
            } else {
                after
                    .file
                    .is_java
                    .then(|| format!("also has a block in {}", before.file.file().name()))
            };
            if let Some(problem) = problem {
                let message = format!(
                    "`{}` {problem}, so EqualizeLineNumbers would switch on only a part",
                    fault.id
                );
                sink.report(&RULE, after.id_location(), message)
                    .related(before.id_location(), "its block before");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn neighbours_of_one_id_share_a_number() {
        check(
            "
//- FaultSeeds.org
F_B_1 1 a.c
F_A_1 2 a.c
//- a.c
#ifdef F_B_1
a();
#endif
#ifdef F_A_1
b();
#endif
#ifdef F_B_1
       ^^^^^ split-fault: `F_B_1` is both the 1st and the 3rd fault in a.c, so EqualizeLineNumbers would switch on only a part
c();
#endif
#ifdef F_B_1
d();
#endif
",
        );
    }
}
