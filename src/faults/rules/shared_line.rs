use super::Context;
use crate::diagnostic::{DiagnosticSink, rule};

rule! {
    /// The header keeps two faults that change the same lines.
    ///
    /// The handbook keeps only one fault for each changed line. Mark the other, and retire it.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //#define F_HD_2
    /// //- sort.c
    /// #include "FaultSeeds.h"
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
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// F_HD_2 2 sort.c easy
    /// //- sort.c
    /// #include "FaultSeeds.h"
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
    RULE = "shared-line", Info
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let is_kept = |id: &str| context.faults[id].is_kept();
    for placed in context.blocks() {
        let (file, block) = (placed.file, placed.block);
        if block.arm.branch == 0 && file.conditionals[block.arm.conditional].parent.is_none() {
            continue;
        }
        let earlier_links = file
            .blocks_of(block.arm.conditional)
            .filter(|other| other.arm.branch < block.arm.branch);
        let originals = file
            .arms_around(block.arm.conditional)
            .filter(|&arm| file.is_taken(arm, None) == Some(true));
        let mut rivals =
            earlier_links.chain(originals.flat_map(|arm| file.blocks_of(arm.conditional)));
        if let Some(rival) =
            rivals.find(|rival| rival.id != block.id && is_kept(&rival.id) && is_kept(&block.id))
        {
            let message = format!(
                "`{}` changes the same lines as `{}`, and the header keeps both",
                block.id, rival.id
            );
            sink.report(&RULE, placed.id_location(), message)
                .related(file.file().at(rival.id_span), "its rival");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn the_links_of_a_chain_are_rivals() {
        check(
            r#"
//- FaultSeeds.h
//#define F_1
//#define F_2
//- a.c
#include "FaultSeeds.h"
#if F_1
a();
#elif F_2
      ^^^ shared-line: `F_2` changes the same lines as `F_1`, and the header keeps both
b();
#endif
"#,
        );
    }
}
