//! This module completes a model from the text before the cursor, because the line is usually
//! unfinished.

use crate::acts::convert::written_value;
use crate::acts::syntax::{Section, Type};
use crate::acts::test_set::TestSet;
use crate::acts::{Declaration, Model};
use crate::ide::{Completion, MAX_COMPLETIONS, SymbolKind, holds_letters};
use crate::text::{Columns, Position, Span};

struct CompletionContext<'a> {
    model: &'a Model,
    line: u32,
    text: &'a str,
    cursor: usize,
}

pub(super) fn compute_completions(model: &Model, position: Position) -> Vec<Completion> {
    let Some(parsed) = model.line(position.line) else { return Vec::new() };
    let context = CompletionContext {
        model,
        line: position.line,
        text: &parsed.text,
        cursor: (position.column as usize).min(parsed.text.len()),
    };
    let before = context.text[..context.cursor].trim_start();
    // An editor accepts the selected item on Enter, so a finished header or value offers none.
    if ends_with_quoted_value(before) || before.starts_with('[') && before.contains(']') {
        return Vec::new();
    }
    if before.starts_with('[') {
        let span = Columns::from_trimmed_line(context.text).on(position.line);
        return complete_keywords(Section::KNOWN.map(Section::header), "section", span);
    }
    match model.section_at(position.line) {
        _ if before.starts_with("--") => Vec::new(),
        Section::Parameter | Section::Auxiliary
            if before.contains('(') && !before.contains(')') =>
        {
            complete_keywords(
                Type::ALL.map(Type::name),
                "type",
                context.find_word().on(position.line),
            )
        }
        Section::Relation if before.contains('(') => {
            context.complete_parameters(|parameter| !parameter.parameter.is_auxiliary)
        }
        Section::Constraint => context.complete_constraint(),
        Section::TestSet => context.complete_test_set(),
        _ => Vec::new(),
    }
}

fn complete_keywords<const N: usize>(
    words: [&str; N],
    detail: &str,
    span: Span,
) -> Vec<Completion> {
    words
        .map(|word| Completion {
            label: word.into(),
            detail: detail.into(),
            kind: SymbolKind::Keyword,
            span,
            text: word.into(),
        })
        .into()
}

fn ends_with_quoted_value(text: &str) -> bool {
    text.trim_end().ends_with('"') && text.matches('"').count().is_multiple_of(2)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_.$".contains(character)
}

impl CompletionContext<'_> {
    fn find_word(&self) -> Columns {
        let (before, after) = self.text.split_at(self.cursor);
        Columns::from(
            before.trim_end_matches(is_word_character).len()
                ..self.text.len() - after.trim_start_matches(is_word_character).len(),
        )
    }

    fn complete_constraint(&self) -> Vec<Completion> {
        let (before, after) = self.text.split_at(self.cursor);
        let open_quote = before.rfind('"').filter(|_| before.matches('"').count() % 2 == 1);
        let mut operand = match open_quote {
            Some(start) => Columns::from(
                start
                    ..self.cursor
                        + after
                            .find('"')
                            .filter(|_| after.matches('"').count() % 2 == 1)
                            .map_or(0, |end| end + 1),
            ),
            None => self.find_word(),
        };
        let minus = self.text[..operand.start as usize]
            .strip_suffix('-')
            .filter(|rest| rest.trim_end().ends_with('='));
        operand.start -= u32::from(minus.is_some());

        let left = self.text[..operand.start as usize].trim_end_matches([' ', '\t', '(']);
        let left_operand =
            ["!=", "==", "="].iter().find_map(|operator| left.strip_suffix(operator));
        let left_operand = left_operand
            .map(|left| left.trim_end_matches([' ', '\t', ')']))
            .map(|left| &left[left.trim_end_matches(is_word_character).len()..]);
        match left_operand.and_then(|name| self.model.parameter(name)) {
            Some(parameter) => self.complete_values(parameter, operand, |value| {
                let quoted = || format!("\"{}\"", parameter.value(value));
                written_value(parameter, value, self.model.dialect())
                    .ok()
                    .filter(|bare| open_quote.is_none() || bare.starts_with('"'))
                    .unwrap_or_else(quoted)
            }),
            None if open_quote.is_some() => Vec::new(),
            None => self.complete_parameters(|_| true),
        }
    }

    fn complete_test_set(&self) -> Vec<Completion> {
        let tests = TestSet::of(self.model);
        let before = &self.text[..self.cursor];
        let first_line =
            tests.header.or(tests.rows.first().copied()).map_or(self.line, |first| first.line);
        let is_header =
            self.line <= first_line && (tests.header.is_some() || !before.contains(','));
        match tests.columns.get(before.matches(',').count()).copied().flatten() {
            _ if is_header => {
                self.complete_parameters(|parameter| !parameter.parameter.is_auxiliary)
            }
            Some(parameter) => {
                let start =
                    self.cursor - before.rsplit(',').next().unwrap_or(before).trim_start().len();
                self.complete_values(
                    parameter,
                    Columns { start: start as u32, ..self.find_word() },
                    |value| parameter.value(value).into(),
                )
            }
            None => Vec::new(),
        }
    }

    fn complete_values(
        &self,
        parameter: Declaration<'_>,
        replaced: Columns,
        format_value: impl Fn(usize) -> String,
    ) -> Vec<Completion> {
        let create_item = |(index, text): (usize, &str)| Completion {
            label: text.into(),
            detail: parameter.name().into(),
            kind: SymbolKind::Value,
            span: replaced.on(self.line),
            text: format_value(index),
        };
        parameter.values().enumerate().map(create_item).collect()
    }

    fn complete_parameters(
        &self,
        is_candidate: impl Fn(&Declaration<'_>) -> bool,
    ) -> Vec<Completion> {
        let word = self.find_word();
        let prefix = &self.text[word.start as usize..self.cursor];
        let create_item = |declaration: Declaration<'_>| Completion {
            label: declaration.name().into(),
            detail: crate::text::message_format::join_list(declaration.values(), "or"),
            kind: SymbolKind::Parameter,
            span: word.on(self.line),
            text: declaration.name().into(),
        };
        let candidates = self.model.declarations().filter(|declaration| {
            is_candidate(declaration) && holds_letters(declaration.name(), prefix)
        });
        candidates.take(MAX_COMPLETIONS).map(create_item).collect()
    }
}
