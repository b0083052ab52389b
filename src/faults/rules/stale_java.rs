use super::Context;
use crate::diagnostic::{DiagnosticSink, Severity, rule};
use crate::faults::sibling::{Held, Sibling};
use crate::text::file_name;

rule! {
    /// A `.java` is no variant of the seeded `.cpp` beside it.
    ///
    /// It is a warning if the `.cpp` changed while its fault was on: a build then has the old fault,
    /// until it is switched on again. It is information if the two just differ: variants are written
    /// from the `.cpp`, and so lack what only the `.java` has.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// F_A_HD_1 1 A.cpp
    /// //- A.cpp
    /// #ifndef F_A_HD_1
    ///     size++;
    /// #endif
    /// //- A.java
    ///     size += 2;
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// F_A_HD_1 1 A.cpp
    /// //- A.cpp
    /// #ifndef F_A_HD_1
    ///     size += 2;
    /// #endif
    /// //- A.java
    ///     size += 2;
    /// ```
    RULE = "stale-java", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for file in context.version.seeded_files().filter(|file| file.require_balanced().is_ok()) {
        let (severity, problem) = match file.sibling {
            Held::Stale(_) => (
                Severity::Warning,
                "was written before this file changed; switch its fault on again",
            ),
            Held::OwnEdits => (Severity::Info, "differs from every variant of this file"),
            _ => continue,
        };
        let is_on = |id: &str| file.sibling.faults().is_none_or(|faults| faults.contains(id));
        let Some(block) = file.blocks.iter().find(|block| is_on(&block.id)).or(file.blocks.first())
        else {
            continue;
        };
        let message = format!("{} {problem}", file_name(&Sibling::path_beside(&file.file().path)));
        sink.report(&RULE, file.file().at(block.id_span), message).severity(severity);
    }
}
