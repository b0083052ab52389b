use itertools::Itertools;

use crate::faults::list::{List, Note};
use crate::faults::source::tokens::tokens;
use crate::faults::{Fault, Version, edit};
use crate::ide::{Completion, MAX_COMPLETIONS, SymbolKind, holds_letters};
use crate::text::{Columns, Position, TextFile};

pub(super) fn compute_completions(
    version: &Version,
    file: &TextFile,
    position: Position,
) -> Vec<Completion> {
    let line = file.text.line(position.line);
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let (before, after) = line.split_at((position.column as usize).min(line.len()));
    let before = before.trim_end_matches(is_word);
    let rest = after.trim_start_matches(is_word);
    let span = Columns::from(before.len()..line.len() - rest.len()).on(position.line);
    let prefix = &line[before.len()..(position.column as usize).min(line.len())];
    let create_item = |label: &str, detail: String, kind, text: String| Completion {
        label: label.into(),
        detail,
        kind,
        span,
        text,
    };
    let create_fault_item = |fault: &Fault<'_>, text: String| {
        let detail = fault.blocks.first().map_or_else(
            || "no block yet".into(),
            |first| version.relative(&first.file.file().path),
        );
        create_item(fault.id, detail, SymbolKind::Fault, text)
    };

    let faults = version.faults();
    let candidates = faults.values().filter(|fault| holds_letters(fault.id, prefix));
    let Some(list) = version.list_at(&file.path) else {
        let expects_id = is_macro_condition(before);
        let listed = candidates.filter(|fault| expects_id && fault.is_listed());
        let sorted = listed.sorted_by_key(|fault| !fault.blocks.is_empty()).take(MAX_COMPLETIONS);
        return sorted.map(|fault| create_fault_item(fault, fault.id.to_string())).collect();
    };
    if is_after_file_name(list, span.start) {
        let get_detail = |note: Note| if note.is_kind() { "kind" } else { "mark" }.to_owned();
        return Note::all()
            .map(|note| {
                create_item(note.name(), get_detail(note), SymbolKind::Keyword, note.name().into())
            })
            .collect();
    }
    let missing = candidates.filter(|fault| {
        !fault.blocks.is_empty()
            && fault.entry_in(list.role).is_none_or(|(_, entry)| entry.line == position.line)
    });
    let get_text = |fault: &Fault<'_>| match before.trim() {
        "" if rest.trim().is_empty() => {
            edit::record_line(version, list, fault).or(Some(fault.id.to_string()))
        }
        start => (start.is_empty() || start.ends_with("define")).then(|| fault.id.to_string()),
    };
    missing
        .filter_map(|fault| Some(create_fault_item(fault, get_text(fault)?)))
        .take(MAX_COMPLETIONS)
        .collect()
}

fn is_macro_condition(before: &str) -> bool {
    matches!(
        tokens(before).collect::<Vec<_>>()[..],
        ["#", "ifdef" | "ifndef" | "elifdef" | "elifndef"] | ["#", "if" | "elif", ..]
    )
}

fn is_after_file_name(list: &List, position: Position) -> bool {
    list.entry_at(position.line)
        .and_then(|entry| entry.placement())
        .is_some_and(|placement| placement.file_columns.end < position.column)
}
