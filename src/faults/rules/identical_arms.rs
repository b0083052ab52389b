use super::Context;
use crate::diagnostic::{DiagnosticSink, rule};

rule! {
    /// A fault does not change the code.
    ///
    /// Both arms have the same tokens, as they do just after seeding. An overlay that is an identical copy
    /// of the base is reported too.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #ifdef F_HD_1
    ///     i < n
    /// #else
    ///     i < n
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #ifdef F_HD_1
    ///     i <= n
    /// #else
    ///     i < n
    /// #endif
    /// ```
    RULE = "identical-arms", Info
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for placed in context.blocks() {
        let (file, block) = (placed.file, placed.block);
        let changes_nothing = block.effect.is_some_and(|effect| effect.original == effect.faulty);
        // What other macros hide has no effect here, and may have one in a build.
        let is_reached = || {
            file.shadow_over(block).is_none()
                && file.tests_only_faults(block.arm.conditional)
                && file
                    .arms_around(block.arm.conditional)
                    .all(|arm| !file.is_java || file.tests_only_faults(arm.conditional))
        };
        if changes_nothing && is_reached() {
            let message =
                format!("`{}` changes nothing here: its arms have the same tokens", block.id);
            sink.report(&RULE, placed.id_location(), message);
        }
    }
    for overlay in context.overlays.iter().flat_map(|overlays| overlays.by_number.values()) {
        if let (None, Some(first)) = (overlay.changed_files().next(), overlay.files.first()) {
            let file = first.copy.file();
            let message = format!(
                "`{}` holds no fault: it is an identical copy, comments and layout aside",
                overlay.id
            );
            sink.report(&RULE, file.at(file.text.content_span(0)), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn layout_and_comments_are_no_fault() {
        check(
            "
//- FaultSeeds.org
F_1 1 a.c
//- a.c
#ifndef F_1
        ^^^ identical-arms: `F_1` changes nothing here: its arms have the same tokens
f(a+1);
#else
f( a + 1 ); // to do
#endif
",
        );
    }

    #[test]
    fn an_overlay_that_lacks_its_fault() {
        check(
            "
//- source.alt/source.orig/a.c
a();
//- versions.alt/versions.orig/v13/a.c
a();
^^^^ identical-arms: `v13` holds no fault: it is an identical copy, comments and layout aside
",
        );
    }
}
