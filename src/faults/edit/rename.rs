use std::ops::Range;

use crate::faults::source::Source;
use crate::faults::source::tokens::tokens;
use crate::faults::{Refusal, Version, is_identifier, is_identifier_part};
use crate::text::{Change, Columns, TextEdit, TextFile};

/// Renames a fault in the lists, and in its blocks' directives with their comments.
pub fn rename(version: &Version, id: &str, new: &str) -> Result<Change, Refusal> {
    let fault = version.fault(id)?;
    let uses_it = |source: &Source| {
        let text = source.file.text.to_string();
        text.contains(new) && tokens(&text).any(|token| token == new)
    };
    let is_lost = |in_java| !fault.is_listed() && !version.would_recognise(new, in_java);
    let problem = match () {
        () if new == id => return Ok(Change::default()),
        () if !is_identifier(new) => "is not a name for a macro",
        () if version.faults().contains_key(new) => "is another fault's id",
        () if version.sources().any(uses_it) => "is already a name in the code",
        () if fault.blocks.iter().any(|placed| is_lost(placed.file.is_java)) => {
            "would not be taken for a fault, since no list names it"
        }
        () => "",
    };
    if !problem.is_empty() {
        return Err(Refusal(format!("`{new}` {problem}")));
    }

    let mut change = Change::default();
    for list in version.all_lists() {
        let entries = list.entries.iter().filter(|entry| entry.id == id);
        change.edit_all(&list.file, entries.map(|entry| TextEdit::replace(entry.id_span(), new)));
    }
    for seeded in version.seeded_files().filter(|file| file.tests_fault(id)) {
        let directives =
            seeded.source.directives.iter().filter(|directive| directive.is_conditional());
        let edits = directives
            .flat_map(|directive| replacements(seeded.file(), directive.lines(), id, new));
        change.edit_all(seeded.file(), edits);
        if let Some(kept) = version.kept_for(&seeded.file().path) {
            change.edit_all(&kept.file, replacements(&kept.file, 0..1, id, new));
        }
    }
    Ok(change)
}

fn replacements(file: &TextFile, lines: Range<u32>, word: &str, new: &str) -> Vec<TextEdit> {
    let in_line = |number| {
        let line = file.text.line(number);
        let words = line.split(|c| !is_identifier_part(c)).filter(|&found| found == word);
        words
            .map(|found| TextEdit::replace(Columns::from_slice(&line, found).on(number), new))
            .collect::<Vec<_>>()
    };
    lines.flat_map(in_line).collect()
}

#[cfg(test)]
mod tests {
    use super::rename;
    use crate::fixture::Fixture;

    fn version(id: &str) -> String {
        format!(
            "//- FaultSeeds.h\n//#define {id}\n//#define F_10\n//- FaultSeeds.org\n{id} 1 a.c\n\
                 //- a.c\n#if !defined({id})\nf(\"F_1\");\n#endif /* {id} */\n#if F_10 && HAVE_X\n#endif\n"
        )
    }

    #[test]
    fn reaches_the_lists_and_the_directives_only() {
        let mut fixture = Fixture::new(&version("F_1"));
        fixture.apply(&rename(fixture.version(), "F_1", "OFF_BY_ONE").unwrap());
        fixture.assert_files(&version("OFF_BY_ONE"));
    }

    #[test]
    fn refuses_a_name_that_is_taken() {
        let fixture = Fixture::new(&version("F_1"));
        for (name, reason) in
            [("F_10", "another fault"), ("HAVE_X", "already a name"), ("1 F", "not a name")]
        {
            assert!(
                rename(fixture.version(), "F_1", name).unwrap_err().to_string().contains(reason)
            );
        }
    }
}
