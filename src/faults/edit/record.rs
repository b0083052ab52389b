//! Makes the record agree with the code.

use super::renumbering;
use crate::faults::list::{Entry, List};
use crate::faults::{Fault, Refusal, Role, Version};
use crate::text::{Change, TextEdit, TextFile, diff};

/// Corrects every order number and file, and adds the faults that the record lacks. A line whose
/// fault is gone becomes a comment. No line of the header is added, dropped or moved.
pub fn sync(version: &Version) -> Result<Change, Refusal> {
    version.seeded_files().try_for_each(crate::faults::seeded::SeededFile::require_balanced)?;
    let faults = version.faults();
    let mut change = Change::default();
    for (list, entry) in version.entries() {
        change.edit_all(&list.file, corrections(version, list, entry, &faults[&*entry.id]));
    }

    let is_missing = |fault: &&Fault<'_>| fault.entry_in(Role::Record).is_none();
    let new_record =
        List::new(TextFile::new(version.root.join(Role::RECORD_NAME), ""), Role::Record);
    let record = version.record().unwrap_or(&new_record);
    let lines: Vec<_> = faults
        .values()
        .filter(is_missing)
        .filter_map(|fault| record_line(version, record, fault))
        .collect();
    match version.record() {
        _ if lines.is_empty() => {}
        Some(record) => change.edit(&record.file, record.append(&lines)),
        // The header of a Java subject is a record too.
        None if version.header().is_some_and(List::has_placements) => {}
        None => change.write(record.file.path.clone(), (lines.join("\n") + "\n").as_str()),
    }
    Ok(change)
}

/// The line for a fault that a list lacks, unless it has no block, or a malformed line is about it.
pub fn record_line(version: &Version, list: &List, fault: &Fault<'_>) -> Option<String> {
    let first = fault.blocks.first().filter(|_| !list.has_malformed_line_for(fault.id))?;
    Some(list.new_line(fault.id, first.block.order, &version.listed_name(first.file)))
}

/// Puts back the header that the handbook's loop has cut down to one line.
pub fn restore_header(version: &Version) -> Result<Change, Refusal> {
    let lists = version.header().zip(version.saved_header());
    let (header, saved) =
        lists.ok_or_else(|| Refusal(format!("{} is not cut down", Role::HEADER_NAME)))?;
    Ok(Change::from_edits(&header.file, diff::edits(&header.file.text, &saved.file.text)))
}

fn corrections(version: &Version, list: &List, entry: &Entry, fault: &Fault<'_>) -> Vec<TextEdit> {
    let Some(placement) = entry.placement() else { return Vec::new() };
    match fault.blocks.first() {
        None if list.role == Role::Record && !fault.is_kept() => {
            vec![TextEdit::replace(entry.id_columns.before().on(entry.line), "# No block: ")]
        }
        Some(first) if fault.blocks_in(placement).next().is_none() => vec![
            TextEdit::replace(
                placement.order_columns.on(entry.line),
                first.block.order.to_string(),
            ),
            TextEdit::replace(
                placement.file_columns.on(entry.line),
                version.listed_name(first.file),
            ),
        ],
        _ => Vec::from_iter(renumbering(entry, fault)),
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check_fix;

    const TITLE: &str = "Make the record agree with the code";
    const SOURCE: &str = "//- a.c\n#ifdef F_3\n#endif\n#ifdef F_1\n#endif\n#ifdef F_2\n#endif\n";

    #[test]
    fn keeps_marks_comments_and_the_header() {
        let header = "//- FaultSeeds.h\n//#define F_2\n//#define F_1\n";
        check_fix(
            TITLE,
            &format!(
                "{header}{SOURCE}//- FaultSeeds.org\n# Seeded in May$0\nF_1 1 a.c easy # why\nF_9 2 a.c DUP\nF_2  7  b.c"
            ),
            &format!(
                "{header}//- FaultSeeds.org\n# Seeded in May\nF_1 2 a.c easy # why\n# No block: F_9 2 a.c DUP\nF_2  3  a.c\nF_3 1 a.c"
            ),
        );
    }

    #[test]
    fn writes_a_record_where_there_is_none() {
        check_fix(
            TITLE,
            &format!("//- FaultSeeds.h\n//#define F_2$0\n{SOURCE}"),
            "//- FaultSeeds.org\nF_2 3 a.c\nF_3 1 a.c\nF_1 2 a.c\n",
        );
    }
}
