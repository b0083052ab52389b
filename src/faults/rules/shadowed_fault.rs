use super::Context;
use crate::diagnostic::{DiagnosticSink, rule};
use crate::text::message_format;

rule! {
    /// A block is never compiled while only its own fault is on.
    ///
    /// It stands in another fault's faulty arm, or under `#if 0`. A rival fault on the same lines belongs
    /// in the original arm.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// F_HD_2 2 sort.c
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     i < n
    /// #else
    /// #ifndef F_HD_2
    ///     i <= n
    /// #else
    ///     i > n
    /// #endif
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
    /// #ifndef F_HD_2
    ///     i < n
    /// #else
    ///     i > n
    /// #endif
    /// #else
    ///     i <= n
    /// #endif
    /// ```
    RULE = "shadowed-fault", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for placed in context.blocks() {
        let Some(arm) = placed.file.shadow_over(placed.block) else { continue };
        let (file, cause) = (
            placed.file.file(),
            placed.file.directive(placed.file.conditionals[arm.conditional].branches[0]),
        );
        let (id, quoted) =
            (&placed.block.id, message_format::truncate(&file.text.slice(cause.span())));
        let message = format!(
            "`{id}` can never fire alone here, because of `{quoted}` on line {}",
            cause.line + 1
        );
        sink.report(&RULE, placed.id_location(), message)
            .related(file.at(cause.span()), "this hides it");
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn only_what_is_certain_hides_a_block() {
        check(
            "
//- FaultSeeds.org
F_1 1 a.c
F_2 2 a.c
//- a.c
#if 0
#ifdef F_1
       ^^^ shadowed-fault: `F_1` can never fire alone here, because of `#if 0` on line 1
a();
#endif
#elif HAVE_X
#ifdef F_2
b();
#endif
#endif
",
        );
    }
}
