use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::seeded::{SeededFile, Stray};
use crate::text::{Change, message_format};

rule! {
    /// A conditional in a seeded source is not closed, or a directive has no conditional.
    ///
    /// The file does not compile, and the extent of its fault blocks is a guess. Sources without
    /// faults are left to the compiler.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// //- sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    RULE = "unbalanced-conditional", Error
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for seeded in context.version.seeded_files() {
        let file = seeded.file();
        let quote =
            |index| message_format::truncate(&file.text.slice(seeded.directive(index).span()));
        let place = |index| file.at(seeded.directive(index).span());

        for (number, conditional) in seeded.conditionals.iter().enumerate() {
            if conditional.endif.is_none() {
                let opener = conditional.branches[0];
                sink.report(&RULE, place(opener), format!("`{}` has no `#endif`", quote(opener)))
                    .fix(|| close(seeded, number));
            }
        }
        for &(index, stray) in &seeded.strays {
            let message = match stray {
                Stray::WithoutIf => format!("`{}` has no `#if` before it", quote(index)),
                Stray::AfterElse(conditional) => {
                    let opener = seeded.conditionals[conditional].branches[0];
                    let line = seeded.directive(opener).line + 1;
                    format!(
                        "`{}` comes after the `#else` of `{}` on line {line}; is an `#endif` missing?",
                        quote(index),
                        quote(opener),
                    )
                }
            };
            sink.report(&RULE, place(index), message).fix(|| {
                let edit = file.text.delete_lines(seeded.directive(index).lines());
                Fix::suggestion(
                    format!("Remove this `{}`", quote(index)),
                    Change::from_edit(file, edit),
                )
            });
        }
    }
}

/// A fault's arms are mostly equally long, so the last arm is taken to be as long as the first.
fn close(seeded: &SeededFile, conditional: usize) -> Fix {
    let (file, text) = (seeded.file(), &seeded.file().text);
    let arms: Vec<_> = seeded.arms(conditional).map(|arm| seeded.arm_lines(arm)).collect();
    let length = if arms.len() > 1 { arms[0].len() as u32 } else { 1 };
    let before = (arms[arms.len() - 1].start + length).min(text.end_line());

    let opener = text.line(seeded.directive(seeded.conditionals[conditional].branches[0]).line);
    let indent = &opener[..opener.len() - opener.trim_start().len()];
    let edit = text.insert_lines(before, &[format!("{indent}#endif")]);
    Fix::suggestion(format!("Insert `#endif` after line {before}"), Change::from_edit(file, edit))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn only_seeded_sources_are_checked() {
        check(
            "
//- FaultSeeds.org
F_1 1 a.c
//- a.c
#endif
^^^^^^ unbalanced-conditional: `#endif` has no `#if` before it
#ifdef F_1
^^^^^^^^^^ unbalanced-conditional: `#ifdef F_1` has no `#endif`
#else
#else
^^^^^ unbalanced-conditional: `#else` comes after the `#else` of `#ifdef F_1` on line 2; is an `#endif` missing?
//- b.c
#ifdef HAVE_X
",
        );
    }

    #[test]
    fn the_last_arm_gets_the_length_of_the_first() {
        check_fix(
            "Insert `#endif` after line 6",
            "//- FaultSeeds.org\n//- a.c\n  #ifdef F_$01\na\nb\n  #else\nc\nd\ne\n",
            "//- a.c\n  #ifdef F_1\na\nb\n  #else\nc\nd\n  #endif\ne\n",
        );
    }
}
