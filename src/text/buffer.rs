use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use ropey::{Rope, RopeSlice};

use super::{Columns, Position, Span};

/// A `Text` is a document's content, and is cheap to clone. Its lines end at LF, CRLF or CR.
///
/// A position past the end of its line or of the text is clamped to that end.
#[derive(Clone, Debug, Default)]
pub struct Text {
    rope: Rope,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub replacement: String,
}

/// A `LineChange` records that an edit replaced `removed` lines with `inserted` lines, from line
/// `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineChange {
    pub start: u32,
    pub removed: u32,
    pub inserted: u32,
}

/// A `ColumnUnit` is the unit in which a front end counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColumnUnit {
    Byte,
    #[default]
    Utf16,
    Character,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.rope.is_instance(&other.rope) || self.rope == other.rope
    }
}

impl Text {
    /// Returns the number of lines, which is at least 1: the text after the last line end is a
    /// line, even if it is empty.
    pub fn line_count(&self) -> u32 {
        self.rope.len_lines() as u32
    }

    /// Returns the text of `line` without its line end, or an empty string past the last line.
    pub fn line(&self, line: u32) -> Cow<'_, str> {
        self.rope.get_line(line as usize).map_or_default(strip_line_end)
    }

    /// Returns the lines from `first` on, without their line ends.
    pub fn lines_from(&self, first: u32) -> impl Iterator<Item = Cow<'_, str>> {
        let lines = self.rope.get_lines_at(first as usize).into_iter().flatten();
        lines.map(strip_line_end)
    }

    /// Returns the lines that `change` inserted.
    pub fn changed_lines(&self, change: LineChange) -> Vec<Cow<'_, str>> {
        self.lines_from(change.start).take(change.inserted as usize).collect()
    }

    /// Returns the span of `line` without its leading and trailing whitespace.
    pub fn content_span(&self, line: u32) -> Span {
        Columns::from_trimmed_line(&self.line(line)).on(line)
    }

    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        self.bytes(self.offset(span.start)..self.offset(span.end))
    }

    pub fn bytes(&self, offsets: Range<usize>) -> Cow<'_, str> {
        self.rope.byte_slice(offsets).into()
    }

    pub fn span(&self) -> Span {
        let last = self.line_count() - 1;
        Span::new(Position::default(), Position::new(last, self.line(last).len() as u32))
    }

    /// Returns the index after the last line that has any content, even just a line end.
    pub fn end_line(&self) -> u32 {
        let end = self.span().end;
        end.line + u32::from(end.column > 0)
    }

    /// Returns the line end for new lines, which is that of the first line.
    pub fn line_end(&self) -> &'static str {
        let first = Cow::from(self.rope.line(0));
        ["\r\n", "\r"].into_iter().find(|end| first.ends_with(end)).unwrap_or("\n")
    }

    /// Returns the byte offset of `position` in the whole text.
    pub fn offset(&self, position: Position) -> usize {
        if position.line >= self.line_count() {
            return self.rope.len_bytes();
        }
        let column = self.line(position.line).floor_char_boundary(position.column as usize);
        self.rope.line_to_byte(position.line as usize) + column
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.rope.byte_to_line(offset);
        Position::new(line as u32, (offset - self.rope.line_to_byte(line)) as u32)
    }

    /// Returns the column of `position`, counted in `unit`.
    pub fn column_in(&self, position: Position, unit: ColumnUnit) -> u32 {
        let is_ascii = || self.rope.len_bytes() == self.rope.len_chars();
        if unit == ColumnUnit::Byte || position.column == 0 || is_ascii() {
            return position.column;
        }
        let line = self.line(position.line);
        let before = &line[..line.floor_char_boundary(position.column as usize)];
        match unit {
            ColumnUnit::Utf16 => str_indices::utf16::count(before) as u32,
            _ => str_indices::chars::count(before) as u32,
        }
    }

    /// Returns the position at `line` and `column`, where `column` is counted in `unit`.
    pub fn position_from(&self, line: u32, column: u32, unit: ColumnUnit) -> Position {
        if line >= self.line_count() {
            return self.span().end;
        }
        let text = self.line(line);
        let column = match unit {
            ColumnUnit::Byte => text.floor_char_boundary(column as usize),
            ColumnUnit::Utf16 => str_indices::utf16::to_byte_idx(&text, column as usize),
            ColumnUnit::Character => str_indices::chars::to_byte_idx(&text, column as usize),
        };
        Position::new(line, column as u32)
    }

    pub fn apply(&mut self, edit: &TextEdit) -> LineChange {
        let start = self.rope.byte_to_char(self.offset(edit.span.start));
        let end = self.rope.byte_to_char(self.offset(edit.span.end)).max(start);
        // A CR just before the edit may join an LF that the edit brings next to it.
        let joins_previous = start > 0 && self.rope.char(start - 1) == '\r';
        let first = self.rope.char_to_line(start - usize::from(joins_previous)) as u32;
        let removed = self.rope.char_to_line(end) as u32 + 1 - first;
        let old_line_count = self.line_count();
        self.rope.remove(start..end);
        self.rope.insert(start, &edit.replacement);
        LineChange { start: first, removed, inserted: removed + self.line_count() - old_line_count }
    }

    /// Returns the text after `edits`, which must all refer to this text and must not overlap.
    pub fn edited(&self, edits: &[TextEdit]) -> Self {
        let mut text = self.clone();
        for edit in sort_edits(edits).into_iter().rev() {
            text.apply(edit);
        }
        text
    }

    /// Returns an edit that inserts `lines` before the line `before`, or at the end of the text.
    pub fn insert_lines(&self, before: u32, lines: &[impl AsRef<str>]) -> TextEdit {
        let end = self.span().end;
        let line_end = self.line_end();
        let lines = lines.iter().map(AsRef::as_ref);
        if before > end.line && end.column > 0 {
            return TextEdit::insert(
                end,
                lines.flat_map(|line| [line_end, line]).collect::<String>(),
            );
        }
        let position = Position::new(before.min(end.line), 0);
        TextEdit::insert(position, lines.flat_map(|line| [line, line_end]).collect::<String>())
    }

    /// Returns an edit that deletes `lines`. A text without a final line end stays without one.
    pub fn delete_lines(&self, lines: Range<u32>) -> TextEdit {
        let Span { mut start, end } = Span::lines(lines);
        let last = self.span().end;
        if end > last && last.column > 0 && start.line > 0 {
            start = Position::new(start.line - 1, self.line(start.line - 1).len() as u32);
        }
        TextEdit::replace(Span::new(start, end.min(last)), "")
    }

    /// Returns the edits of [`Self::delete_lines`] for `ranges`, which may be adjacent or overlap.
    pub fn delete_each(&self, ranges: impl IntoIterator<Item = Range<u32>>) -> Vec<TextEdit> {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let is_adjacent = next.start <= last.end;
            if is_adjacent {
                last.end = last.end.max(next.end);
            }
            is_adjacent
        });
        ranges.into_iter().map(|lines| self.delete_lines(lines)).collect()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { rope: Rope::from_str(text) }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rope.fmt(formatter)
    }
}

impl TextEdit {
    pub fn replace(span: Span, replacement: impl Into<String>) -> Self {
        Self { span, replacement: replacement.into() }
    }

    pub fn insert(position: Position, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(position), text)
    }

    /// Returns a function that maps a position to its value after this edit. A position in the
    /// replaced span maps to the span's start.
    pub fn position_mapper(&self) -> impl Fn(Position) -> Position + use<> {
        let Span { start, end } = self.span;
        let new_end = match Text::from(self.replacement.as_str()).span().end {
            Position { line: 0, column } => Position::new(start.line, start.column + column),
            Position { line, column } => Position::new(start.line + line, column),
        };
        move |position| {
            if position < end {
                position.min(start)
            } else if position.line == end.line {
                Position::new(new_end.line, new_end.column + (position.column - end.column))
            } else {
                Position::new(new_end.line + (position.line - end.line), position.column)
            }
        }
    }
}

impl LineChange {
    /// Returns one change that covers all the `edits` that turned `old` into `new`.
    pub fn from_edits(old: &Text, edits: &[TextEdit], new: &Text) -> Self {
        let first = edits.iter().map(|edit| edit.span.start.line).min().unwrap_or_default();
        let last = edits.iter().map(|edit| edit.span.end.line).max().unwrap_or_default();
        // The line before may end in a CR that joins an LF.
        let start = first.min(old.line_count()).saturating_sub(1);
        let removed = old.line_count().min(last + 1) - start;
        Self { start, removed, inserted: removed + new.line_count() - old.line_count() }
    }

    pub fn old_lines(self) -> Range<u32> {
        self.start..self.start + self.removed
    }

    pub fn new_lines(self) -> Range<u32> {
        self.start..self.start + self.inserted
    }

    /// Returns the new index of the old `line`. A replaced line maps to the nearest inserted line.
    pub fn moved(self, line: u32) -> u32 {
        if line >= self.old_lines().end {
            line - self.removed + self.inserted
        } else {
            line.min(self.new_lines().end - 1)
        }
    }

    /// Replaces the changed lines' items in `table`, which has one per line, with `entries`.
    /// Returns the old items.
    pub fn splice<T>(self, table: &mut Vec<T>, entries: impl IntoIterator<Item = T>) -> Vec<T> {
        let old = self.old_lines();
        table.splice(old.start as usize..old.end as usize, entries).collect()
    }
}

/// Sorts `edits` and merges adjacent ones, because editors disagree about the order of those.
pub fn merge_adjacent_edits(edits: &[TextEdit]) -> Vec<TextEdit> {
    let mut edits: Vec<_> = sort_edits(edits).into_iter().cloned().collect();
    edits.dedup_by(|next, last| {
        let is_adjacent = next.span.start == last.span.end;
        if is_adjacent {
            last.span.end = next.span.end;
            last.replacement += &next.replacement;
        }
        is_adjacent
    });
    edits
}

/// Sorts `edits` by position. Insertions at one position keep their order, and precede a
/// replacement that starts there.
pub(super) fn sort_edits(edits: &[TextEdit]) -> Vec<&TextEdit> {
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    edits
}

fn strip_line_end(line: RopeSlice<'_>) -> Cow<'_, str> {
    let line_end = ['\r', '\n'];
    match Cow::from(line) {
        Cow::Borrowed(line) => Cow::Borrowed(line.trim_end_matches(line_end)),
        Cow::Owned(mut line) => {
            line.truncate(line.trim_end_matches(line_end).len());
            Cow::Owned(line)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn form_feeds_do_not_end_lines() {
        let text = Text::from("a\u{c}b\r\nc\rd\n");
        assert_eq!(text.lines_from(0).collect::<Vec<_>>(), ["a\u{c}b", "c", "d", ""]);
    }

    #[test]
    fn columns_convert_in_both_directions() {
        let text = Text::from("é😀x");
        let before_x = Position::new(0, 6);
        for (unit, column) in
            [(ColumnUnit::Byte, 6), (ColumnUnit::Utf16, 3), (ColumnUnit::Character, 2)]
        {
            assert_eq!(text.column_in(before_x, unit), column);
            assert_eq!(text.position_from(0, column, unit), before_x);
        }
    }

    #[test]
    fn positions_past_an_end_are_clamped() {
        let mut text = Text::from("ab\r\ncd");
        text.apply(&TextEdit::insert(Position::new(0, 99), "!"));
        text.apply(&TextEdit::insert(Position::new(99, 0), "?"));
        assert_eq!(text.to_string(), "ab!\r\ncd?");
    }

    #[test]
    fn new_lines_follow_the_files_line_ends() {
        for (before, after) in [("a\r\nb", "a\r\nb\r\nc"), ("a\n", "a\nc\n"), ("", "c\n")] {
            let text = Text::from(before);
            assert_eq!(text.edited(&[text.insert_lines(9, &["c"])]).to_string(), after);
        }
    }
}
