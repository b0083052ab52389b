use super::Context;
use crate::diagnostic::{DiagnosticSink, rule};
use crate::faults::seeded::SeededFile;
use crate::faults::source::{Directive, DirectiveKind};

rule! {
    /// SIR's EqualizeLineNumbers would fail on this Java source, or count its faults differently.
    ///
    /// That tool takes no nesting, `#if` or `#elif`, counts a feature's block as a fault, and copies any
    /// directive after the last block into the Java. `fault apply --equalize` takes all of these.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// F_A_HD_1 1 A.cpp
    /// //- A.cpp
    /// public class A {
    /// #if defined(F_A_HD_1)
    ///     int size = 0;
    /// #else
    ///     int size = 1;
    /// #endif
    /// }
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// F_A_HD_1 1 A.cpp
    /// //- A.cpp
    /// public class A {
    /// #ifdef F_A_HD_1
    ///     int size = 0;
    /// #else
    ///     int size = 1;
    /// #endif
    /// }
    /// ```
    RULE = "sir-tool-incompatible", Info
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for file in context
        .version
        .seeded_files()
        .filter(|file| file.is_java && file.require_balanced().is_ok())
    {
        for directive in file.source.directives.iter() {
            if let Some(problem) = problem(file, directive) {
                sink.report(
                    &RULE,
                    file.file().at(directive.span()),
                    format!("SIR's EqualizeLineNumbers {problem}"),
                );
            }
        }
    }
}

fn problem(file: &SeededFile, directive: &Directive) -> Option<&'static str> {
    match directive.kind {
        DirectiveKind::Elif(_) => Some("fails on `#elif`"),
        DirectiveKind::If(_) => {
            let conditional = file.conditional_opened_by(directive);
            let keyword = file.file().text.slice(directive.span()).replace([' ', '\t'], "");
            let is_above_a_fault =
                file.blocks.last().is_some_and(|last| last.id_span.start.line > directive.line);
            if file.conditionals[conditional].parent.is_some() {
                Some("fails on nested conditionals")
            } else if !keyword.starts_with("#ifdef") && !keyword.starts_with("#ifndef")
                || keyword.starts_with("#ifdefined")
            {
                Some("fails on `#if`")
            } else {
                let is_feature = file.blocks_of(conditional).next().is_none();
                (is_feature && is_above_a_fault)
                    .then_some("counts this feature as a fault, which shifts the numbers below")
            }
        }
        DirectiveKind::Else | DirectiveKind::Endif => None,
        _ => {
            let is_last = !file
                .source
                .directives_on(directive.line..u32::MAX)
                .iter()
                .any(Directive::is_conditional);
            is_last.then_some("copies a directive after the last block into the Java")
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn each_cause_is_named() {
        check(
            "
//- FaultSeeds.h
A_1 1 A.cpp
//- A.cpp
package a;
#ifdef LOG
^^^^^^^^^^ sir-tool-incompatible: SIR's EqualizeLineNumbers counts this feature as a fault, which shifts the numbers below
#ifdef A_1
^^^^^^^^^^ sir-tool-incompatible: SIR's EqualizeLineNumbers fails on nested conditionals
a();
#endif
#elif TRACE
^^^^^^^^^^^ sir-tool-incompatible: SIR's EqualizeLineNumbers fails on `#elif`
#endif
#undef LOG
^^^^^^^^^^ sir-tool-incompatible: SIR's EqualizeLineNumbers copies a directive after the last block into the Java
",
        );
    }
}
