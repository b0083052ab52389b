use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::Role;
use crate::faults::seeded::{Choice, SeededFile};
use crate::faults::sibling::{Held, Sibling};
use crate::text::{Change, Text, diff};

rule! {
    /// A `.java` holds a fault that neither the header nor a toggle switched on.
    ///
    /// Every build then has that fault, also the one that counts as the original. The finding is shown at
    /// the block and in the `.java`. `fault off` also takes it out.
    ///
    /// Bad:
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
    /// //- A.java
    /// public class A {
    ///     int size = 0;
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
    /// //- A.java
    /// public class A {
    ///     int size = 1;
    /// }
    /// ```
    RULE = "fault-left-on", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for file in context.version.seeded_files() {
        let (Held::Variant(held), Some(sibling)) =
            (&file.sibling, context.version.sibling_of(&file.file().path))
        else {
            continue;
        };
        for fault in held.iter().map(|id| &context.faults[id.as_str()]) {
            if fault.entry_in(Role::Header).is_some_and(|(_, entry)| entry.is_live()) {
                continue;
            }
            let Some(block) = file.blocks.iter().find(|block| block.id == *fault.id) else {
                continue;
            };
            let (java, id) = (&sibling.file, fault.id);
            let message =
                format!("{} holds the fault `{id}`, which nothing switched on", java.name());
            let [_, faulty] =
                file.before_and_after(file.conditional_lines(block.arm.conditional), block);
            let first = faulty.lines().map(str::trim).find(|line| !line.is_empty());
            let lines =
                (0..).zip(java.text.lines_from(0)).filter(|(_, line)| Some(line.trim()) == first);
            let line = lines
                .map(|(number, _)| number)
                .min_by_key(|line: &u32| line.abs_diff(block.id_span.start.line));

            let places = [
                file.file().at(block.id_span),
                java.at(java.text.content_span(line.unwrap_or_default())),
            ];
            for (place, other, label) in [(0, 1, "left on here"), (1, 0, "its block")] {
                sink.report(&RULE, places[place].clone(), &message)
                    .related(places[other].clone(), label)
                    .fixes(|| {
                        take_out(
                            file,
                            sibling,
                            held.iter().filter(|other| *other != id).cloned().collect(),
                            id,
                        )
                    });
            }
        }
    }
}

/// Offered only where the sibling has no features, which the source alone would not give back.
fn take_out(
    source: &SeededFile,
    sibling: &Sibling,
    faults: std::collections::BTreeSet<crate::faults::FaultId>,
    id: &str,
) -> Option<Fix> {
    (0..source.conditionals.len())
        .all(|conditional| source.tests_only_faults(conditional))
        .then_some(())?;
    let clean = source.variant(&Choice { faults, ..Choice::default() }).ok()?.text();
    let mut change = Change::default();
    change.edit_all(&sibling.file, diff::edits(&sibling.file.text, &Text::from(clean.as_str())));
    Some(Fix::suggestion(format!("Take `{id}` out of {}", sibling.file.name()), change))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn is_shown_in_both_files_unless_the_header_has_it_on() {
        check(
            "
//- FaultSeeds.h
#define A_1
//#define A_2
//- A.cpp
#ifdef A_1
one();
#endif
first();
#ifdef A_2
       ^^^ fault-left-on: A.java holds the fault `A_2`, which nothing switched on
two();
#endif
//- A.java
one(); first();
  two();
  ^^^^^^ fault-left-on: A.java holds the fault `A_2`, which nothing switched on
",
        );
    }

    #[test]
    fn can_be_taken_out() {
        let before = "//- FaultSeeds.h\nA_1 1 A.cpp\n//- A.cpp\n#ifdef A_$01\nf(0);\n#else\nf(1);\n#endif\n//- A.java\nf(0);\n";
        check_fix("Take `A_1` out of A.java", before, "//- A.java\nf(1);\n");
    }
}
