//! The handbook's filtering: marks in the record, and retiring marked faults from the header.

use crate::faults::list::{Entry, List, Note, Placement};
use crate::faults::{Fault, FaultId, Refusal, Version};
use crate::text::{Change, Columns, TextEdit};

/// A kind replaces any other kind.
pub fn add_note(fault: &Fault<'_>, note: Note) -> Result<Change, Refusal> {
    let (list, entry, placement) = recorded(fault)?;
    let replaced =
        placement.notes.iter().find(|(old, _)| *old == note || old.is_kind() && note.is_kind());
    let edit = match replaced {
        Some(&(_, columns)) => TextEdit::replace(columns.on(entry.line), note.name()),
        None => {
            TextEdit::replace(placement.file_columns.after().on(entry.line), format!(" {note}"))
        }
    };
    Ok(Change::from_edit(&list.file, edit))
}

pub fn remove_note(fault: &Fault<'_>, note: Note) -> Result<Change, Refusal> {
    let (list, entry, placement) = recorded(fault)?;
    let line = list.file.text.line(entry.line);
    let mut change = Change::default();
    for &(_, Columns { start, end }) in placement.notes.iter().filter(|(old, _)| *old == note) {
        let start = line[..start as usize].trim_end_matches([' ', '\t', ',', ';']).len() as u32;
        change.edit(&list.file, TextEdit::replace(Columns { start, end }.on(entry.line), ""));
    }
    Ok(change)
}

/// Takes marked faults out of the header. Their blocks and their lines in the record stay.
pub fn retire(version: &Version, ids: &[FaultId]) -> Result<Change, Refusal> {
    for id in ids {
        let fault = version.fault(id)?;
        let problem = match () {
            () if !fault.is_kept() => "is not in the header",
            () if fault.entry_in(crate::faults::Role::Record).is_none() => {
                "is not in the record; `fault sync` puts it there"
            }
            () if fault.marks().next().is_none() => {
                "has no mark that says why; give it `DUP`, `easy` or `N-EXP` first"
            }
            () if fault.is_in_a_sibling() => "is on in a `.java`; switch it off first",
            () => continue,
        };
        return Err(Refusal(format!("`{id}` {problem}")));
    }
    let mut change = Change::default();
    for list in version.saved_header().into_iter().chain(version.header()) {
        let retired = list.entries.iter().filter(|entry| ids.contains(&entry.id));
        change.edit_all(&list.file, list.delete(retired));
    }
    Ok(change)
}

fn recorded<'a>(fault: &Fault<'a>) -> Result<(&'a List, &'a Entry, &'a Placement), Refusal> {
    fault.placement().ok_or_else(|| {
        Refusal(format!("`{}` is not in the record; `fault sync` puts it there", fault.id))
    })
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    fn version(header: &str, notes: &str) -> String {
        format!(
            "//- FaultSeeds.h\n{header}//- a.c\n#ifdef F_1\n#endif\n//- FaultSeeds.org\nF_1 1 a.c{notes}\n"
        )
    }

    #[test]
    fn notes_go_before_a_comment() {
        let header = "//#define F_1\n";
        for (title, before, after) in [
            ("Mark F_1 as easy", "$0 # why", " easy # why"),
            ("Remove the mark DUP from F_1", "$0 dup easy", " easy"),
            ("Give F_1 the kind language", "$0 control flow", " language"),
        ] {
            check_fix(title, &version(header, before), &version(header, after));
        }
    }

    #[test]
    fn a_marked_fault_is_retired_from_the_header_only() {
        check_fix(
            "Retire F_1 from FaultSeeds.h",
            &version("//#define F_1\n", "$0 N-EXP"),
            &version("", " N-EXP"),
        );
    }
}
