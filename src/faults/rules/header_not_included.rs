use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::Role;
use crate::faults::includes::{Includes, include_header};
use crate::faults::list::List;
use crate::text::Change;

rule! {
    /// A C source with faults does not include `FaultSeeds.h` above its first block.
    ///
    /// Toggling its faults then changes nothing, unless the build passes `-D` or `-include`. It may
    /// include the header through another file.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //#define F_HD_1
    /// //- sort.c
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
    RULE = "header-not-included", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let version = context.version;
    if version.header().is_none_or(List::has_placements) {
        return;
    }
    let includes = Includes::new(version);
    for file in version.seeded_files().filter(|file| !file.is_java) {
        let Some(first) = file.blocks.first() else { continue };
        let line = file.opener(first.arm).line;
        if !includes.has_header_before(&file.source, line) {
            let (name, header) = (file.file().name(), Role::HEADER_NAME);
            let message = format!(
                "{name} does not include {header} above this, so toggling a fault changes nothing"
            );
            sink.report(&RULE, file.file().at(first.id_span), message).fix(|| {
                let change =
                    Change::from_edit(file.file(), include_header(&version.root, file, line));
                Fix::suggestion(format!("Include {header}"), change)
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn another_file_may_bring_the_header() {
        check(
            r#"
//- FaultSeeds.h
//#define F_1
//#define F_2
//- config.h
#include FaultSeeds.h
//- a.c
#include <config.h>
#include "b.h"
#ifdef F_1
a();
#endif
//- b.h
#ifdef F_2
b();
#endif
"#,
        );
    }

    #[test]
    fn a_grammar_gets_it_in_its_prologue() {
        check_fix(
            "Include FaultSeeds.h",
            "//- FaultSeeds.h\n//- a.y\n%{\n#ifdef F_$01\n#endif\n",
            "//- a.y\n%{\n#include \"FaultSeeds.h\"\n#ifdef F_1\n#endif\n",
        );
    }
}
