use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::edit;

rule! {
    /// The header holds just one line of `FaultSeeds.save`.
    ///
    /// The handbook's loop leaves it so. Faultsmith takes the faults and their order from the saved file,
    /// and the fix, or `fault restore`, puts it back.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// #define F_HD_2
    /// //- FaultSeeds.save
    /// #define F_HD_1
    /// #define F_HD_2
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// #define F_HD_1
    /// #define F_HD_2
    /// //- sort.c
    /// #include "FaultSeeds.h"
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// ```
    RULE = "header-cut-down", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let Some((header, saved)) = context.version.header().zip(context.version.saved_header()) else {
        return;
    };
    let (kept, whole, name) = (header.entries.len(), saved.entries.len(), saved.file.name());
    let place = header
        .file
        .at(header.file.text.content_span(header.entries.first().map_or(0, |entry| entry.line)));
    sink.report(&RULE, place, format!("this header has {kept} of the {whole} faults in {name}"))
        .fixes(|| {
            Some(Fix::suggestion(
                format!("Restore the header from {name}"),
                edit::restore_header(context.version).ok()?,
            ))
        });
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, check_fix};

    const VERSION: &str =
        "//- FaultSeeds.h\n$0#define F_2\n//- FaultSeeds.save\n#define F_1\n#define F_2\n";

    #[test]
    fn the_saved_header_gives_the_order_and_can_be_restored() {
        assert_eq!(Fixture::new(VERSION).version().columns(), ["F_1", "F_2"]);
        check_fix(
            "Restore the header from FaultSeeds.save",
            VERSION,
            "//- FaultSeeds.h\n#define F_1\n#define F_2\n",
        );
    }
}
