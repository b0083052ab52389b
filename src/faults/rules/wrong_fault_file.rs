use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::text::{Change, TextEdit};

rule! {
    /// A list puts a fault in a file that does not hold its block.
    ///
    /// The file may be given relative to the list, or by its bare name.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 search.c
    /// //- lib/sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 lib/sort.c
    /// //- lib/sort.c
    /// #ifndef F_HD_1
    ///     swap(a, b);
    /// #endif
    /// ```
    RULE = "wrong-fault-file", Error
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    for fault in context.faults.values() {
        let Some(&first) = fault.blocks.first() else { continue };
        for &(list, entry) in &fault.entries {
            let is_wrong = |placement: &_| fault.blocks_in(placement).next().is_none();
            let Some(placement) = entry.placement().filter(|&placement| is_wrong(placement)) else {
                continue;
            };
            let actual = context.version.relative(&first.file.file().path);
            let message =
                format!("`{}` is in {actual}, but is listed in {}", fault.id, placement.file);
            let span = placement.file_columns.on(entry.line);
            sink.report(&RULE, list.file.at(span), message)
                .related(first.id_location(), "its block")
                .fix(|| {
                    let name = context.version.listed_name(first.file);
                    let title = format!("List `{}` in {name}", fault.id);
                    Fix::safe(title, Change::from_edit(&list.file, TextEdit::replace(span, name)))
                });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn paths_and_bare_names_are_accepted() {
        check(
            r"
//- FaultSeeds.org
F_1 1 a.c
F_2 2 src\lib\a.c
F_3 3 other/a.c
      ^^^^^^^^^ wrong-fault-file: `F_3` is in src/lib/a.c, but is listed in other/a.c
//- src/lib/a.c
#if F_1
one();
#elif F_2
two();
#elif F_3
three();
#endif
",
        );
    }

    #[test]
    fn the_fix_keeps_the_notes() {
        check_fix(
            "List `F_1` in lib/a.c",
            "//- FaultSeeds.org\nF_1 1 b$0.c easy\n//- lib/a.c\n#ifdef F_1\n#endif\n",
            "//- FaultSeeds.org\nF_1 1 lib/a.c easy\n",
        );
    }
}
