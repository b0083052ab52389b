use crate::diagnostic::{DiagnosticSink, rule};
use crate::faults::changes::Code;

rule! {
    /// A fault is in code that has not changed since the previous version.
    ///
    /// A regression fault belongs in changed code. This rule runs only where `--since` or the setting
    /// `since` names the previous version. Layout is no change, and `fault changes` lists what is.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- v1/faultsmith.toml
    /// since = "../v0"
    /// //- v0/sort.c
    ///     swap(a, b);
    ///     count--;
    /// //- v1/FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- v1/sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    ///     count++;
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- v1/faultsmith.toml
    /// since = "../v0"
    /// //- v0/sort.c
    ///     swap(a, b);
    ///     count--;
    /// //- v1/FaultSeeds.org
    /// F_HD_2 1 sort.c
    /// //- v1/sort.c
    ///     swap(a, b);
    /// #ifndef F_HD_2
    ///     count++;
    /// #endif
    /// ```
    RULE = "fault-outside-change", Warning
}

/// `previous` is the same file in the previous version, or why that cannot be read.
pub fn check(code: &Code, previous: Result<&Code, String>, sink: &mut DiagnosticSink) {
    let (file, blocks) = (code.file.file(), &code.file.blocks);
    let hunks = match previous {
        Ok(previous) => code.changes_since(previous),
        Err(reason) => {
            let place = file.at(blocks.first().map_or_default(|first| first.id_span));
            sink.report(
                &RULE,
                place,
                format!("whether faults are in changed code is unknown: {reason}"),
            );
            return;
        }
    };
    let in_change = blocks.iter().filter(|block| hunks.iter().any(|hunk| code.is_in(block, hunk)));
    let in_change: Vec<_> = in_change.map(|block| &block.id).collect();
    for block in blocks.iter().filter(|block| !in_change.contains(&&block.id)) {
        let message =
            format!("`{}` is in code that has not changed since the previous version", block.id);
        sink.report(&RULE, file.at(block.id_span), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn a_fault_may_stand_beside_a_deletion_but_not_in_reindented_code() {
        check(
            r#"
//- faultsmith.toml
since = "v0"
//- v0/A.java
a();
b();
gone();
c();
//- v1/FaultSeeds.h
A_1 1 A.cpp
A_2 2 A.cpp
//- v1/A.cpp
#include "FaultSeeds.h"
#ifndef A_1
        ^^^ fault-outside-change: `A_1` is in code that has not changed since the previous version
    a( );
#endif
b();
#ifdef A_2
gone();
#endif
c();
//- v1/A.java
a(); b(); c();
"#,
        );
    }
}
