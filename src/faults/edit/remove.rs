use std::ops::Range;

use itertools::Itertools;

use super::renumberings;
use crate::faults::list::Placement;
use crate::faults::seeded::{Block, SeededFile};
use crate::faults::source::{Directive, DirectiveKind};
use crate::faults::{Refusal, Version};
use crate::text::{Change, TextEdit};

/// Leaves the original code where a fault's blocks were, and takes it out of every list.
pub fn remove(version: &Version, id: &str) -> Result<Change, Refusal> {
    let mut change = remove_blocks(version, id)?;
    let (after, sources) = (version.after(&change), change.files.keys().cloned().collect_vec());
    let is_concerned = |listed: &Placement| sources.iter().any(|path| listed.names(path));
    for list in version.lists() {
        change
            .edit_all(&list.file, list.delete(list.entries.iter().filter(|entry| entry.id == id)));
        change.edit_all(&list.file, renumberings(&after, list, is_concerned));
    }
    Ok(change)
}

/// Much quicker than [`remove`], which numbers the later blocks anew.
pub fn can_remove(version: &Version, id: &str) -> bool {
    remove_blocks(version, id).is_ok()
}

fn remove_blocks(version: &Version, id: &str) -> Result<Change, Refusal> {
    if crate::faults::overlay::Overlays::of(version).is_some() {
        return Err(Refusal(
            "an overlay is a folder of its own; delete that folder to remove it".into(),
        ));
    }
    let fault = version.fault(id)?;
    if fault.is_in_a_sibling() {
        return Err(Refusal(format!("switch `{id}` off first, since a `.java` holds it")));
    }

    let mut change = Change::default();
    for file in version.seeded_files().filter(|file| file.tests_fault(id)) {
        change.edit_all(file.file(), source_edits(version, file, id)?);
    }
    Ok(change)
}

fn source_edits(version: &Version, file: &SeededFile, id: &str) -> Result<Vec<TextEdit>, Refusal> {
    file.require_balanced()?;
    let (mut dropped, mut edits) = (Vec::new(), Vec::new());
    for block in file.blocks.iter().filter(|block| block.id == id) {
        drop_block(file, block, &mut dropped, &mut edits)?;
    }
    let is_dropped =
        |block: &&Block| dropped.iter().any(|lines| lines.contains(&block.id_span.start.line));
    if let Some(inner) = file.blocks.iter().filter(|block| block.id != id).find(is_dropped) {
        return Err(file.refusal(
            inner.id_span.start.line,
            format!("`{}` would go with it; remove that first", inner.id),
        ));
    }

    // Another seeded file may get the header through this one.
    let includes =
        |file: &SeededFile| file.source.directives.iter().any(Directive::includes_the_header);
    let is_relied_on = version.seeded_files().any(|other| !other.is_java && !includes(other));
    if file.blocks.iter().all(|block| block.id == id) && !is_relied_on {
        dropped.extend(
            file.source.directives.iter().filter(|d| d.includes_the_header()).map(Directive::lines),
        );
    }
    // One of its blocks may stand in an arm that goes, and edits must not overlap.
    edits.retain(|edit| !dropped.iter().any(|lines| lines.contains(&edit.span.start.line)));
    edits.extend(file.file().text.delete_each(dropped));
    Ok(edits)
}

fn drop_block(
    file: &SeededFile,
    block: &Block,
    dropped: &mut Vec<Range<u32>>,
    edits: &mut Vec<TextEdit>,
) -> Result<(), Refusal> {
    let (conditional, opener) = (block.arm.conditional, file.opener(block.arm));
    let tests_only_it =
        opener.condition().is_some_and(|c| c.macros.iter().all(|used| used.name == block.id));
    if tests_only_it
        && file.conditions(conditional).count() == 1
        && file.tests_only_faults(conditional)
    {
        dropped.extend(file.seeded_lines(conditional));
        return Ok(());
    }
    if !tests_only_it || opener.condition().and_then(|c| c.holds(&|_| Some(false))) != Some(false) {
        return Err(file
            .refusal(opener.line, "this conditional tests more than the fault; edit it by hand"));
    }

    // One link of a chain of `#elif`.
    if file.blocks_of(conditional).any(|other| other.id == block.id && other.arm != block.arm) {
        return Err(file.refusal(opener.line, "this chain tests the fault twice; edit it by hand"));
    }
    dropped.push(opener.line..file.arm_lines(block.arm).end);
    let next = file.arms(conditional).nth(1).map(|arm| file.opener(arm));
    if let Some(next) =
        next.filter(|next| block.arm.branch == 0 && next.kind != DirectiveKind::Else)
    {
        let written = file.file().text.slice(next.span());
        edits.push(TextEdit::replace(next.span(), written.replacen("elif", "if", 1)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::remove;
    use crate::fixture::{Fixture, check_fix};

    #[test]
    fn leaves_the_original_and_tidy_lists() {
        check_fix(
            "Remove fault F_1",
            "//- FaultSeeds.h\n//#define F_1\n//#define F_2\n//- FaultSeeds.org\nF_1 1 a.c\nF_2 2 a.c DUP\n\
             //- a.c\n#include \"FaultSeeds.h\"\n#ifdef F_1\nb$0ad();\n#else\n#ifndef F_2\ngood();\n#endif\n#endif\n",
            "//- FaultSeeds.h\n//#define F_2\n//- FaultSeeds.org\nF_2 1 a.c DUP\n\
             //- a.c\n#include \"FaultSeeds.h\"\n#ifndef F_2\ngood();\n#endif\n",
        );
    }

    #[test]
    fn takes_one_link_out_of_a_chain() {
        check_fix(
            "Remove fault F_1",
            "//- FaultSeeds.h\n//- a.c\n#if F_$01\na();\n# elif F_2\nb();\n#else\nc();\n#endif\n",
            "//- a.c\n# if F_2\nb();\n#else\nc();\n#endif\n",
        );
    }

    #[test]
    fn refuses_to_lose_anything_else() {
        for (source, reason) in [
            (
                "#ifdef F_1\n#ifdef F_2\n#endif\n#endif\n",
                "a.c:2: `F_2` would go with it; remove that first",
            ),
            (
                "#if F_1\n#elif F_1\n#elif X\n#endif\n",
                "a.c:1: this chain tests the fault twice; edit it by hand",
            ),
            (
                "#if F_1 || X\n#endif\n",
                "a.c:1: this conditional tests more than the fault; edit it by hand",
            ),
        ] {
            let fixture = Fixture::from_files([("FaultSeeds.h", ""), ("a.c", source)]);
            assert_eq!(remove(fixture.version(), "F_1").unwrap_err().to_string(), reason);
        }
    }
}
