use std::ops::Range;

use super::{FilePath, is_whitespace};

/// A `Position` is a line and a byte offset in that line, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// `Columns` are a byte range within one line. Parsed items store these, so that they stay valid
/// when lines move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Columns {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub path: FilePath,
    pub span: Span,
}

impl Position {
    pub fn new(line: u32, column: u32) -> Self {
        Self { line, column }
    }
}

impl Span {
    pub fn new(start: Position, end: Position) -> Self {
        Self { start, end }
    }

    pub fn empty(position: Position) -> Self {
        Self::new(position, position)
    }

    /// Returns the span of `lines`, including their line ends.
    pub fn lines(lines: Range<u32>) -> Self {
        Self::new(Position::new(lines.start, 0), Position::new(lines.end, 0))
    }

    /// Returns whether `position` is in this span. The end is included, because a cursor just after
    /// a word is on that word.
    pub fn contains(self, position: Position) -> bool {
        self.start <= position && position <= self.end
    }

    pub fn shares_a_line_with(self, other: Self) -> bool {
        self.start.line <= other.end.line && other.start.line <= self.end.line
    }

    /// Returns a span with the same columns and line count that starts on `line`.
    pub fn moved_to_line(self, line: u32) -> Self {
        let Self { start, end } = self;
        Self {
            start: Position { line, ..start },
            end: Position { line: line + (end.line - start.line), ..end },
        }
    }
}

impl Columns {
    /// Returns the columns of `part`, which must be a slice of `line`.
    pub fn from_slice(line: &str, part: &str) -> Self {
        let part = line.substr_range(part).expect("`part` is a slice of `line`");
        Self::from(part.start..part.end)
    }

    /// Returns the columns of `line` without its leading and trailing whitespace.
    pub fn from_trimmed_line(line: &str) -> Self {
        Self::from_slice(line, line.trim_matches(is_whitespace))
    }

    pub fn text(self, line: &str) -> &str {
        &line[self.start as usize..self.end as usize]
    }

    pub fn on(self, line: u32) -> Span {
        Span::new(Position::new(line, self.start), Position::new(line, self.end))
    }

    pub fn through(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// Returns the empty range at the start of this one.
    pub fn before(self) -> Self {
        Self { start: self.start, end: self.start }
    }

    /// Returns the empty range at the end of this one.
    pub fn after(self) -> Self {
        Self { start: self.end, end: self.end }
    }

    pub fn contains(self, column: u32) -> bool {
        (self.start..=self.end).contains(&column)
    }
}

impl From<Range<usize>> for Columns {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}
