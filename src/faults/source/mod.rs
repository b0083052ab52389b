//! The preprocessor lines of a C or Java-as-`.cpp` source.
//!
//! No C grammar is used, because the arms of real blocks end in the middle of statements.

mod condition;
mod directive;
mod functions;
mod java;
mod scan;
pub mod tokens;

use std::sync::{Arc, OnceLock};

pub use condition::{Condition, MacroUse};
pub use directive::{Directive, DirectiveKind};
pub use functions::{Function, functions};
use scan::{Scan, scan};

use crate::text::{LineChange, Span, Text, TextFile};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Source {
    pub file: TextFile,
    pub directives: Arc<Vec<Directive>>,
    pub looks_like_java: bool,
    /// The edit that made this from the source before it.
    pub last_change: Option<LineChange>,
    fingerprint: Arc<OnceLock<u64>>,
    /// Lines that start outside any comment, string or directive, one every few kilobytes.
    restarts: Arc<Vec<u32>>,
}

impl Source {
    pub fn new(file: TextFile) -> Self {
        let Scan { directives, restarts, .. } = scan(&file.text.slice(file.text.span()), 0);
        let looks_like_java = java::looks_like_java(&file);
        Self {
            file,
            directives: directives.into(),
            looks_like_java,
            last_change: None,
            fingerprint: Arc::default(),
            restarts: restarts.into(),
        }
    }

    /// Equal for sources with the same tokens.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| tokens::fingerprint(&self.file.text.to_string()))
    }

    /// The directives that start on some lines.
    pub fn directives_on(&self, lines: std::ops::Range<u32>) -> &[Directive] {
        let before = |line| self.directives.partition_point(|directive| directive.line < line);
        &self.directives[before(lines.start)..before(lines.end)]
    }

    /// Scans again between the restart lines around an edit, or to the end if the edit leaves a
    /// comment open.
    pub fn update(&mut self, text: Text, change: LineChange) {
        self.file.text = text;
        (self.last_change, self.fingerprint) = (Some(change), Arc::default());
        if change.start < java::LINES_READ {
            self.looks_like_java = java::looks_like_java(&self.file);
        }

        let above = self.restarts.partition_point(|&line| line <= change.start);
        let first = above.checked_sub(1).map_or(0, |index| self.restarts[index]);
        let below = self.restarts.partition_point(|&line| line < change.old_lines().end);
        let scan_to = |end: u32| scan(&self.file.text.slice(Span::lines(first..end)), first);
        let local = self.restarts.get(below).map(|&end| (end, scan_to(change.moved(end))));
        let (old_end, rescanned) = local
            .filter(|(_, scan)| scan.ends_cleanly)
            .unwrap_or_else(|| (u32::MAX, scan_to(u32::MAX)));

        let directives = Arc::make_mut(&mut self.directives);
        let start = directives.partition_point(|directive| directive.line < first);
        let end = directives.partition_point(|directive| directive.line < old_end);
        directives[end..].iter_mut().for_each(|below| below.line = change.moved(below.line));
        directives.splice(start..end, rescanned.directives);

        let restarts = Arc::make_mut(&mut self.restarts);
        let end = restarts.partition_point(|&line| line < old_end);
        restarts[end..].iter_mut().for_each(|line| *line = change.moved(*line));
        restarts.splice(above..end, rescanned.restarts);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::seeded_config;
    use crate::text::TextEdit;

    fn conditional_lines(text: &str) -> Vec<u32> {
        let source = Source::new(TextFile::new("a.c", text));
        let is_conditional = |d: &&Directive| matches!(d.kind, DirectiveKind::If(_));
        source.directives.iter().filter(is_conditional).map(|d| d.line + 1).collect()
    }

    #[test]
    fn comments_and_strings_hide_directives() {
        assert_eq!(
            conditional_lines("/*\n#if A\n*/\n// \\\n#if B\nx = \"\\\n#if C\";\n#if D"),
            [8]
        );
        assert_eq!(
            conditional_lines("R\"x(\n)\"\n#if A\n)x\";\ns = \"\"\"\n#if B\n\"\"\";\n#if C"),
            [8]
        );
        assert_eq!(
            conditional_lines("#define X \\\r\n#if A\r\n#endif /*\n#if B */\nx #if C"),
            [0; 0]
        );
    }

    #[test]
    fn quotes_hide_comment_openers_only_on_their_line() {
        assert_eq!(conditional_lines("s = \"/*\"; c = '\"';\n#if A\ndon't\n#if B\n"), [2, 4]);
        assert_eq!(conditional_lines("#include <a/*.h>\n#if A\nn = 1'000; /*\n#if B\n*/"), [2]);
    }

    #[test]
    fn blanks_and_comments_may_surround_the_hash() {
        assert_eq!(
            conditional_lines("\u{feff}#if A\r \t# if B\r\u{c}/* c */ #/**/ifdef C"),
            [1, 2, 3]
        );
    }

    fn piece() -> impl Strategy<Value = String> {
        let pieces =
            ["#ifdef A", "#endif", "\n", "\r\n", "/*", "*/", "//", "\"", "\\", "R\"(", ")\""];
        let filler = Just("int filler;\n".repeat(200));
        prop_oneof![4 => prop::sample::select(pieces.to_vec()).prop_map(String::from), 1 => filler]
    }

    proptest! {
        #![proptest_config(seeded_config(200))]

        #[test]
        fn edits_give_what_a_fresh_scan_gives(
            start in prop::collection::vec(piece(), 0..60),
            edits in prop::collection::vec((any::<prop::sample::Index>(), 0..30_usize, piece()), 1..12),
        ) {
            let mut source = Source::new(TextFile::new("a.c", &start.concat()));
            for (place, length, replacement) in edits {
                let mut text = source.file.text.clone();
                let size = text.offset(text.span().end);
                let from = place.index(size + 1);
                let span = Span::new(text.position(from), text.position(size.min(from + length)));
                let change = text.apply(&TextEdit::replace(span, replacement));
                source.update(text, change);
                prop_assert_eq!(&source.directives, &Source::new(source.file.clone()).directives);
            }
        }
    }
}
