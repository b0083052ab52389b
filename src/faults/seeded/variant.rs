//! A source with its fault blocks decided.
//!
//! With `equalize`, the chosen arm is padded with blank lines to the length of the longest, as by
//! SIR's EqualizeLineNumbers, so that every variant has the same line numbers. Unlike that tool, this
//! takes nesting, `#if` and `#elif`.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Arm, SeededFile};
use crate::faults::source::{Condition, Directive, DirectiveKind};
use crate::faults::{FaultId, Refusal};
use crate::text::{PieceTable, Span, TextEdit, TextFile};

/// Which variant is wanted.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub faults: BTreeSet<FaultId>,
    /// The macros that are defined in Java, other than faults.
    pub features: BTreeSet<SmolStr>,
    pub equalize: bool,
}

pub struct Variant<'a> {
    file: &'a TextFile,
    parts: Vec<Part>,
}

enum Part {
    Lines(Range<u32>),
    Blank(u32),
    /// Lines of a directive that stays, with its tests of faults replaced.
    Edited(Range<u32>, Vec<TextEdit>),
}

impl Choice {
    pub fn only(id: &str) -> Self {
        Self { faults: BTreeSet::from([id.into()]), ..Self::default() }
    }
}

impl SeededFile {
    /// C keeps its other directives. Java has no preprocessor, so it keeps none.
    pub fn variant(&self, choice: &Choice) -> Result<Variant<'_>, Refusal> {
        self.require_balanced()?;
        let undecided = (0..self.conditionals.len()).find(|&c| self.is_java && !self.is_decided(c));
        if let Some(conditional) = undecided {
            let opener = self.opener(Arm { conditional, branch: 0 });
            return Err(self.refusal(
                opener.line,
                "Java can be written only where conditions just test whether macros are defined",
            ));
        }
        Ok(self.variant_of(0..self.file().text.line_count(), choice))
    }

    /// As [`Self::variant`], for lines that hold whole conditionals.
    pub fn variant_of(&self, lines: Range<u32>, choice: &Choice) -> Variant<'_> {
        let heights = if choice.equalize { self.heights() } else { Vec::new() };
        let variant = Variant { file: self.file(), parts: Vec::new() };
        let mut writer = Writer {
            file: self,
            choice,
            heights,
            defined_here: FxHashMap::default(),
            open: Vec::new(),
            variant,
            written: 0,
        };
        let mut done = lines.start;
        for directive in self.source.directives_on(lines.clone()) {
            writer.write(Part::Lines(done..directive.line));
            writer.follow(directive);
            done = directive.lines().end;
        }
        writer.write(Part::Lines(done..lines.end.max(done)));
        writer.variant
    }

    /// Whether no variant keeps this conditional's directives.
    pub fn is_decided(&self, conditional: usize) -> bool {
        self.tests_only_faults(conditional)
            || self.is_java && self.conditions(conditional).all(Condition::is_boolean)
    }

    /// How many lines each conditional takes in an equalized variant.
    fn heights(&self) -> Vec<u32> {
        let mut heights = vec![0; self.conditionals.len()];
        let mut saved_in: FxHashMap<Arm, u32> = FxHashMap::default();
        for (index, conditional) in self.conditionals.iter().enumerate().rev() {
            let extent = self.conditional_lines(index).len() as u32;
            let saved = |arm| saved_in.get(&arm).copied().unwrap_or_default();
            heights[index] = if self.is_decided(index) {
                self.arms(index)
                    .map(|arm| self.arm_lines(arm).len() as u32 - saved(arm))
                    .max()
                    .unwrap_or_default()
            } else {
                extent - self.arms(index).map(saved).sum::<u32>()
            };
            if let Some(parent) = conditional.parent {
                *saved_in.entry(parent).or_default() += extent - heights[index];
            }
        }
        heights
    }
}

impl Variant<'_> {
    pub fn pieces(&self) -> PieceTable {
        let (mut pieces, text) = (PieceTable::default(), &self.file.text);
        // So that even a variant that starts with new text has the source's encoding.
        pieces.quote(self.file, Span::default());
        for part in &self.parts {
            match part {
                Part::Lines(lines) => pieces.quote(self.file, Span::lines(lines.clone())),
                Part::Blank(count) => pieces.add(&text.line_end().repeat(*count as usize)),
                Part::Edited(lines, edits) => {
                    let Span { mut start, end } = Span::lines(lines.clone());
                    for edit in edits {
                        pieces.quote(self.file, Span::new(start, edit.span.start));
                        pieces.add(&edit.replacement);
                        start = edit.span.end;
                    }
                    pieces.quote(self.file, Span::new(start, end));
                }
            }
        }
        pieces
    }

    pub fn text(&self) -> String {
        self.pieces().text()
    }
}

struct Writer<'a, 'c> {
    file: &'a SeededFile,
    choice: &'c Choice,
    heights: Vec<u32>,
    /// What a Java source says of its own features.
    defined_here: FxHashMap<SmolStr, bool>,
    open: Vec<Open>,
    variant: Variant<'a>,
    written: u32,
}

/// A conditional whose `#endif` is still to come.
struct Open {
    conditional: usize,
    is_decided: bool,
    /// Whether its current arm is written.
    is_writing: bool,
    /// Whether no later arm may be.
    is_settled: bool,
    written_before: u32,
}

impl Writer<'_, '_> {
    fn is_writing(&self) -> bool {
        self.open.last().is_none_or(|open| open.is_writing)
    }

    fn write(&mut self, part: Part) {
        let length = match &part {
            Part::Lines(lines) | Part::Edited(lines, _) => lines.len() as u32,
            Part::Blank(count) => *count,
        };
        if self.is_writing() && length > 0 {
            self.written += length;
            self.variant.parts.push(part);
        }
    }

    fn follow(&mut self, directive: &Directive) {
        if let DirectiveKind::If(_) = directive.kind {
            let (conditional, is_writing) =
                (self.file.conditional_opened_by(directive), self.is_writing());
            let is_decided = self.file.is_decided(conditional);
            self.open.push(Open {
                conditional,
                is_decided,
                is_writing,
                is_settled: !is_writing,
                written_before: self.written,
            });
        }
        let holds = directive
            .condition()
            .is_none_or(|c| c.holds(&|name| self.is_defined(name)) == Some(true));
        match (&directive.kind, self.open.last_mut()) {
            (DirectiveKind::Endif, Some(open)) if open.is_decided => {
                let taken = self.written - open.written_before;
                let padding = self
                    .heights
                    .get(open.conditional)
                    .map_or(0, |height| height.saturating_sub(taken));
                self.open.pop();
                self.write(Part::Blank(padding));
            }
            (_, Some(open)) if open.is_decided && directive.is_conditional() => {
                open.is_writing = holds && !open.is_settled;
                open.is_settled |= holds;
            }
            (DirectiveKind::Endif, _) => {
                self.write(Part::Lines(directive.lines()));
                self.open.pop();
            }
            (kind, _) if self.file.is_java => {
                if let DirectiveKind::Define(name, is_defined) = kind
                    && self.is_writing()
                {
                    self.defined_here.insert(name.clone(), *is_defined);
                }
                self.write(Part::Blank(if self.choice.equalize {
                    directive.line_count
                } else {
                    0
                }));
            }
            _ => self.write(Part::Edited(directive.lines(), self.edits_to(directive))),
        }
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        if self.file.tests_fault(name) {
            return Some(self.choice.faults.contains(name));
        }
        let is_feature = || {
            self.defined_here
                .get(name)
                .copied()
                .unwrap_or_else(|| self.choice.features.contains(name))
        };
        self.file.is_java.then(is_feature)
    }

    /// The handbook includes the header without quotes, which no compiler takes.
    fn quoted_include(&self, directive: &Directive) -> Option<TextEdit> {
        let written = directive
            .includes_the_header()
            .then(|| self.variant.file.text.slice(directive.span()))?;
        let path = written.split_once("include")?.1.split_whitespace().next()?;
        (!path.starts_with(['"', '<']))
            .then(|| TextEdit::replace(directive.span(), format!("#include \"{path}\"")))
    }

    /// For a directive of C that stays.
    fn edits_to(&self, directive: &Directive) -> Vec<TextEdit> {
        let Some(condition) = directive.condition() else {
            return Vec::from_iter(self.quoted_include(directive));
        };
        let faults =
            condition.macros.iter().filter_map(|used| Some((used, self.is_defined(&used.name)?)));
        let digit = |value: bool| u8::from(value).to_string();
        match condition.holds(&|name| self.is_defined(name)) {
            Some(holds) if directive.line_count == 1 && faults.clone().next().is_some() => {
                let keyword =
                    if matches!(directive.kind, DirectiveKind::If(_)) { "if" } else { "elif" };
                vec![TextEdit::replace(directive.span(), format!("#{keyword} {}", digit(holds)))]
            }
            _ => faults
                .map(|(used, is_on)| {
                    TextEdit::replace(used.test_span(directive.line), digit(is_on))
                })
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn variant(name: &str, source: &str, choice: &Choice) -> String {
        let fixture = Fixture::from_files([("FaultSeeds.h", ""), (name, source)]);
        let file = fixture.version().seeded_files().next().unwrap();
        file.variant(choice).map_or_else(|refusal| refusal.to_string(), |variant| variant.text())
    }

    fn equalized(id: &str) -> Choice {
        Choice { equalize: true, ..Choice::only(id) }
    }

    #[test]
    fn nested_and_chained_blocks_are_equalized() {
        let source = "#if F_1\na\n#elif F_2\nb\nb\n#else\n#ifndef F_3\nc\n#else\nd\nd\nd\n#endif\n#endif\nend\n";
        for (id, expected) in [
            ("", "c\n\n\nend\n"),
            ("F_1", "a\n\n\nend\n"),
            ("F_2", "b\nb\n\nend\n"),
            ("F_3", "d\nd\nd\nend\n"),
        ] {
            assert_eq!(variant("a.c", source, &equalized(id)), expected, "{id}");
            assert_eq!(
                variant("a.c", source, &Choice::only(id)),
                expected.replace("\n\n", "\n").replace("\n\n", "\n")
            );
        }
    }

    #[test]
    fn c_keeps_its_ordinary_directives() {
        let source = "#include FaultSeeds.h\n#ifdef X\n#ifdef F_1\n#define Y\n#endif\n#elif defined(F_1) && Z\n#elif !defined F_1\n#endif\n";
        assert_eq!(
            variant("a.c", source, &Choice::only("F_1")),
            "#include \"FaultSeeds.h\"\n#ifdef X\n#define Y\n#elif 1 && Z\n#elif 0\n#endif\n"
        );
    }

    #[test]
    fn java_keeps_none_and_resolves_its_features() {
        let source = "#include \"FaultSeeds.h\"\r\npackage a;\r\n#define OWN\r\n#if LOG && OWN\r\nlog();\r\n#endif\r\n#ifdef A_1\r\nx();\r\n#endif\r\n";
        let with_log = Choice { features: ["LOG".into()].into(), ..Choice::only("A_1") };
        assert_eq!(variant("A.cpp", source, &with_log), "package a;\r\nlog();\r\nx();\r\n");
        assert_eq!(variant("A.cpp", source, &equalized("")), "\r\npackage a;\r\n\r\n\r\n\r\n");
    }

    #[test]
    fn what_cannot_be_decided_is_refused_at_its_place() {
        let choice = Choice::default();
        assert!(variant("a.c", "\n#ifdef F_1\n", &choice).starts_with("a.c:2: "));
        assert!(
            variant("A.cpp", "package a;\n#if F_1 > 2\n#endif\n", &choice)
                .starts_with("A.cpp:2: Java")
        );
    }
}
