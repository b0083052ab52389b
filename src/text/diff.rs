//! This module computes the differences between two texts.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::{Columns, Position, Span, Text, TextEdit};

/// A `Hunk` replaces the items in `old` with those in `new`. Either range may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

pub fn hunks<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let to_u32_range = |range: Range<usize>| range.start as u32..range.end as u32;
    let mut hunks: Vec<Hunk> = Vec::new();
    // The indices are counted here, because only the lengths of an insertion's and a deletion's
    // ranges are reliable.
    let (mut old_index, mut new_index) = (0, 0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let old = to_u32_range(old_index..old_index + operation.old_range().len());
        let new = to_u32_range(new_index..new_index + operation.new_range().len());
        (old_index, new_index) = (old.end as usize, new.end as usize);
        match hunks.last_mut() {
            _ if operation.tag() == DiffTag::Equal => {}
            Some(last) if last.old.end == old.start => {
                (last.old.end, last.new.end) = (old.end, new.end);
            }
            _ => hunks.push(Hunk { old, new }),
        }
    }
    hunks
}

/// Returns the lines that differ between `old` and `new`, ignoring line ends.
pub fn line_hunks(old: &Text, new: &Text) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|text| text.lines_from(0).collect::<Vec<_>>());
    hunks(&old, &new)
}

/// Returns minimal edits from `old` to `new`, so that a cursor keeps its position and undecodable
/// bytes are preserved.
pub fn edits(old: &Text, new: &Text) -> Vec<TextEdit> {
    /// A hunk with more bytes is replaced whole, because comparing its tokens takes too long.
    const MAX_REFINED_BYTES: usize = 20_000;
    let split_lines = |text: &Text| -> Vec<String> {
        (0..text.line_count()).map(|line| text.slice(Span::lines(line..line + 1)).into()).collect()
    };
    let mut edits = Vec::new();
    for hunk in hunks(&split_lines(old), &split_lines(new)) {
        let start = old.offset(Span::lines(hunk.old.clone()).start);
        let before = old.slice(Span::lines(hunk.old));
        let after = new.slice(Span::lines(hunk.new));
        let mut replace = |bytes: Range<usize>, text: String| {
            let span =
                Span::new(old.position(start + bytes.start), old.position(start + bytes.end));
            edits.push(TextEdit::replace(span, text));
        };
        if before.len() + after.len() > MAX_REFINED_BYTES {
            replace(0..before.len(), after.into());
            continue;
        }
        let [old_tokens, new_tokens] = [&before, &after].map(|text| split_tokens(text));
        let get_offset =
            |index: u32| old_tokens[..index as usize].iter().map(|token| token.len()).sum();
        for Hunk { old, new } in hunks(&old_tokens, &new_tokens) {
            replace(
                get_offset(old.start)..get_offset(old.end),
                new_tokens[new.start as usize..new.end as usize].concat(),
            );
        }
    }
    edits
}

/// Returns edits that replace each line of `text` with the same line of `lines`. They also collapse
/// consecutive empty lines, remove those at either end, and add a final line end.
pub fn compute_layout_edits(text: &Text, lines: impl Iterator<Item = String>) -> Vec<TextEdit> {
    let lines: Vec<_> = lines.collect();
    let last_nonempty_index = lines.iter().rposition(|line| !line.is_empty());
    let mut layout_edits = Vec::new();
    for (index, (old, new)) in text.lines_from(0).zip(&lines).enumerate() {
        let line = index as u32;
        let is_redundant = new.is_empty()
            && (index == 0 || lines[index - 1].is_empty() || Some(index) > last_nonempty_index);
        if is_redundant {
            let span =
                Span::new(Position::new(line, 0), Position::new(line + 1, 0).min(text.span().end));
            if span.start != span.end {
                layout_edits.push(TextEdit::replace(span, ""));
            }
        } else if old != *new && old.contains(char::REPLACEMENT_CHARACTER) {
            for edit in edits(&old.as_ref().into(), &new.as_str().into()) {
                let columns = Columns { start: edit.span.start.column, end: edit.span.end.column };
                layout_edits.push(TextEdit { span: columns.on(line), ..edit });
            }
        } else if old != *new {
            layout_edits.push(TextEdit::replace(Columns::from(0..old.len()).on(line), new));
        }
    }
    if last_nonempty_index == Some(text.line_count() as usize - 1) {
        layout_edits.push(TextEdit::insert(text.span().end, text.line_end()));
    }
    layout_edits
}

/// Splits `text` into words, line ends and single other characters.
fn split_tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word_length = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
        let length = if text.starts_with("\r\n") { 2 } else { word_length.max(first.len_utf8()) };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;

    proptest! {
        #![proptest_config(seeded_config(300))]

        #[test]
        fn edits_transform_the_old_text_into_the_new(old in "(a|b|é| |\n|\r\n){0,30}", new in "(a|b|é| |\n|\r\n){0,30}") {
            let old = Text::from(old.as_str());
            prop_assert_eq!(old.edited(&edits(&old, &new.as_str().into())).to_string(), new);
        }
    }
}
