//! A header's `#define` line, and how it is commented out and in.

use indexmap::IndexMap;

use super::{Entry, List};
use crate::faults::{is_identifier, split_word};
use crate::text::{Columns, TextEdit, is_whitespace};

#[derive(Debug)]
pub struct Define {
    pub switch: Switch,
    /// What stands before the word `define`: `#`, `//#`, `/* #` or `/* `.
    open: Columns,
    /// What ends the comment, or the place where that would go.
    close: Columns,
    /// Whether a comment of several lines starts or ends on its line.
    pub(super) bounds_a_comment: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Live,
    Commented,
    /// In a comment that spans lines or under `#if 0`, so it cannot be switched by itself.
    Disabled,
}

/// What turns `define ID` into a commented line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CommentStyle {
    open: String,
    close: String,
}

impl Define {
    /// Parses a line that starts outside a comment, and gives the place of its id.
    pub(super) fn parse(line: &str) -> Option<(Self, Columns)> {
        let content = line.trim_start_matches(is_whitespace);
        let after_comment = content
            .strip_prefix("/*")
            .and_then(|rest| rest.split_once("*/"))
            .map(|(_, rest)| rest.trim_start());
        let content = after_comment
            .filter(|rest| rest.starts_with(['#', '/']) && rest.contains("define"))
            .unwrap_or(content);
        let (switch, code) = if let Some(comment) = content.strip_prefix("/*") {
            match comment.split_once("*/") {
                Some((comment, _)) => (Switch::Commented, comment.trim_start_matches('*')),
                None => (Switch::Disabled, comment),
            }
        } else if content.starts_with("//") {
            (Switch::Commented, content.trim_start_matches('/'))
        } else {
            (Switch::Live, content)
        };

        let after_hash = code.trim_start().strip_prefix('#');
        let keyword = after_hash.unwrap_or(code).trim_start();
        let (id, rest) =
            split_word(keyword.strip_prefix("define")?.strip_prefix([' ', '\t'])?.trim_start());
        let value_end = ["/*", "//", "*/"].iter().filter_map(|opener| rest.find(opener)).min();
        let value = rest[..value_end.unwrap_or(rest.len())].trim_end();
        // `/* define ID */` occurs, and so does `/* define the faults here */`.
        let is_prose =
            switch == Switch::Live || !value.is_empty() || id.chars().all(char::is_alphabetic);
        // A constant such as `#define LIMIT 10` is no switch.
        if !is_identifier(id)
            || !(matches!(value.trim_start(), "" | "1")
                || id.starts_with("F_")
                || id.starts_with("FAULT"))
            || after_hash.is_none() && is_prose
        {
            return None;
        }

        let open =
            Columns::from_slice(line, content).through(Columns::from_slice(line, keyword).before());
        let mut close = Columns::from_slice(line, value).after();
        if switch == Switch::Commented && content.starts_with("/*") {
            close.end = Columns::from_slice(line, code).end + "*/".len() as u32;
        }
        Some((Self { switch, open, close, bounds_a_comment: false }, Columns::from_slice(line, id)))
    }

    pub fn uncomment(&self, line: u32) -> [TextEdit; 2] {
        self.restyle(line, &CommentStyle { open: "#".into(), close: String::new() })
    }

    pub fn comment(&self, line: u32, style: &CommentStyle) -> [TextEdit; 2] {
        // `//` would hide the start of that comment.
        let closed = CommentStyle { open: "/* #".into(), close: " */".into() };
        self.restyle(line, if self.bounds_a_comment { &closed } else { style })
    }

    /// What to delete in place of the whole line, if that holds a part of a longer comment.
    pub(super) fn without_its_comment(&self, line: &str) -> Option<Columns> {
        let whole = self.open.through(self.close);
        let opens_it = self.switch == Switch::Disabled
            && whole.text(line).starts_with("/*")
            && !whole.text(line).ends_with("*/");
        self.bounds_a_comment
            .then(|| Columns { start: whole.start + if opens_it { 2 } else { 0 }, ..whole })
    }

    fn restyle(&self, line: u32, style: &CommentStyle) -> [TextEdit; 2] {
        [(self.open, &style.open), (self.close, &style.close)]
            .map(|(columns, text)| TextEdit::replace(columns.on(line), text))
    }
}

impl CommentStyle {
    /// Nothing unless the entry is a commented `#define`.
    pub fn of(list: &List, entry: &Entry) -> Option<Self> {
        let define = entry.define().filter(|define| define.switch == Switch::Commented)?;
        let line = list.file.text.line(entry.line);
        Some(Self { open: define.open.text(&line).into(), close: define.close.text(&line).into() })
    }

    /// The style that most of `entries` have. The default is what a live line without a
    /// remembered style had.
    pub fn commonest<'a>(list: &List, entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        Self::find_most_common(list, entries)
            .unwrap_or_else(|| Self { open: "//#".into(), close: String::new() })
    }

    /// Returns the style of a new line of `list`. The default is valid in C89, which has no `//`,
    /// and has the id as its second field, where the handbook's loop looks for it.
    pub fn for_new_line(list: &List) -> Self {
        Self::find_most_common(list, &list.entries)
            .unwrap_or_else(|| Self { open: "/*#".into(), close: " */".into() })
    }

    fn find_most_common<'a>(
        list: &List,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Option<Self> {
        let mut counts: IndexMap<Self, usize> = IndexMap::new();
        for style in entries.into_iter().filter_map(|entry| Self::of(list, entry)) {
            *counts.entry(style).or_default() += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(style, _)| style)
    }

    /// The line of a fault that is off.
    pub fn line(&self, id: &str) -> String {
        format!("{}define {id}{}", self.open, self.close)
    }
}
