use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::faults::list::Note;
use crate::faults::{Fault, edit};
use crate::text::Span;

rule! {
    /// Two faults make the same change, and neither is marked `DUP`.
    ///
    /// Seeders work independently, so this happens, and the fault would then count twice. Layout and
    /// comments are ignored. Two overlays with the same tokens are reported too.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// F_AK_1 2 sort.c
    /// //- sort.c
    /// #ifdef F_HD_1
    ///     i <= n
    /// #else
    /// #ifdef F_AK_1
    ///     i<=n
    /// #else
    ///     i < n
    /// #endif
    /// #endif
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.org
    /// F_HD_1 1 sort.c
    /// F_AK_1 2 sort.c DUP
    /// //- sort.c
    /// #ifdef F_HD_1
    ///     i <= n
    /// #else
    /// #ifdef F_AK_1
    ///     i<=n
    /// #else
    ///     i < n
    /// #endif
    /// #endif
    /// ```
    RULE = "duplicate-fault", Warning
}

pub(super) fn check(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let mut first_with: FxHashMap<_, &Fault<'_>> = FxHashMap::default();
    for fault in
        context.faults.values().filter(|fault| fault.marks().all(|mark| mark != Note::Duplicate))
    {
        let effects = fault
            .blocks
            .iter()
            .filter_map(|placed| Some((std::ptr::from_ref(placed.file), placed.block.effect?)));
        let mut effects: SmallVec<_, 1> =
            effects.filter(|(_, effect)| effect.original != effect.faulty).collect();
        effects.dedup();
        if effects.is_empty() {
            continue;
        }
        let first = *first_with.entry(effects).or_insert(fault);
        if first.id != fault.id {
            let message = format!("`{}` makes the same change as `{}`", fault.id, first.id);
            sink.report(&RULE, fault.blocks[0].id_location(), message)
                .related(first.blocks[0].id_location(), "the same fault")
                .fixes(|| {
                    let change = edit::add_note(fault, Note::Duplicate).ok()?;
                    Some(Fix::suggestion(format!("Mark `{}` as DUP", fault.id), change))
                });
        }
    }
    check_overlays(context, sink);
}

fn check_overlays(context: &Context<'_>, sink: &mut DiagnosticSink) {
    let mut first_with = FxHashMap::default();
    for overlay in context.overlays.iter().flat_map(|overlays| overlays.by_number.values()) {
        let Some(changed) = overlay.changed_files().next() else { continue };
        let tokens: Vec<_> =
            overlay.changed_files().map(|file| (file.relative, file.copy.fingerprint())).collect();
        let first = *first_with.entry(tokens).or_insert(&overlay.id);
        if *first != overlay.id {
            let (file, line) =
                (changed.copy.file(), changed.changed_lines().first().map(|lines| lines.start));
            let span = line.map_or(Span::default(), |line| file.text.content_span(line));
            sink.report(
                &RULE,
                file.at(span),
                format!("`{}` makes the same change as `{first}`", overlay.id),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn blocks_of_other_extents_can_be_the_same_but_those_at_other_places_cannot() {
        check(
            "
//- FaultSeeds.org
F_1 1 a.c
F_2 2 a.c
F_3 3 a.c
//- a.c
#ifndef F_1
a();
#ifndef F_2
        ^^^ duplicate-fault: `F_2` makes the same change as `F_1`
b();
#endif
#else
a( ); /* no b */
#endif
#ifndef F_3
b();
#endif
",
        );
    }

    #[test]
    fn the_later_one_is_marked() {
        let source = "//- a.c\n#ifdef F_1\nx();\n#endif\n#ifdef F_$02\nx();\n#endif\n";
        let record = |mark: &str| format!("//- FaultSeeds.org\nF_1 1 a.c\nF_2 2 a.c{mark}\n");
        check_fix("Mark `F_2` as DUP", &(record("") + source), &record(" DUP"));
    }

    #[test]
    fn among_overlays() {
        check(
            "
//- source.alt/source.orig/a.c
a();
//- versions.alt/versions.orig/v1/a.c
b();
//- versions.alt/versions.orig/v2/a.c
  b(); /* again */
  ^^^^^^^^^^^^^^^^ duplicate-fault: `v2` makes the same change as `v1`
",
        );
    }
}
