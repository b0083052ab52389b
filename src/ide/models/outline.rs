//! This module computes a model's symbols, folding ranges and semantic tokens.

use super::names::{self, Mention};
use crate::acts::Model;
use crate::acts::syntax::Item;
use crate::ide::{Symbol, SymbolKind, Token, TokenKind};
use crate::text::{Columns, message_format};

/// Returns the parameters of `model`, and its labelled relations and constraints.
pub(super) fn compute_symbols(model: &Model) -> Vec<Symbol> {
    let symbols = model.lines().filter_map(|(line, parsed)| {
        let (name, kind) = match &parsed.item {
            Item::Parameter(parameter) => (parameter.name, SymbolKind::Parameter),
            Item::Relation(relation) => (relation.label?, SymbolKind::Rule),
            Item::Constraint(constraint) => (constraint.label?, SymbolKind::Rule),
            _ => return None,
        };
        let detail = message_format::truncate(
            parsed.text[name.end as usize..].trim_matches([' ', '\t', ':']),
        );
        let span = Columns::from_trimmed_line(&parsed.text).on(line);
        Some(Symbol {
            name: parsed.slice(name).into(),
            detail,
            kind,
            span,
            name_span: name.on(line),
        })
    });
    symbols.collect()
}

/// Returns the first line and the last nonempty line of each section of `model`.
pub(super) fn compute_folds(model: &Model) -> Vec<(u32, u32)> {
    let mut folds: Vec<(u32, u32)> = Vec::new();
    for (line, parsed) in model.lines().filter(|(_, parsed)| !parsed.text.trim().is_empty()) {
        match (&parsed.item, folds.last_mut()) {
            (Item::Header(_), _) => folds.push((line, line)),
            (_, Some(fold)) => fold.1 = line,
            _ => {}
        }
    }
    folds.retain(|(first, last)| first < last);
    folds
}

pub(super) fn compute_tokens(model: &Model) -> Vec<Token> {
    let to_token = |mention: Mention<'_>| Token {
        span: mention.span,
        kind: if mention.target.value.is_some() { TokenKind::Value } else { TokenKind::Parameter },
    };
    let mut tokens: Vec<_> =
        names::find_test_set_mentions(model).into_iter().map(to_token).collect();
    for (line, parsed) in model.lines() {
        let line_columns = Columns::from_trimmed_line(&parsed.text);
        let line_token = match &parsed.item {
            Item::Comment | Item::DialectComment(_) => Some((line_columns, TokenKind::Comment)),
            Item::Header(_) => Some((line_columns, TokenKind::Keyword)),
            Item::Parameter(parameter) if parameter.kind.is_some() => {
                let kind = parsed.text[parameter.name.end as usize..].split(['(', ')']).nth(1);
                kind.map(|kind| (Columns::from_slice(&parsed.text, kind.trim()), TokenKind::Type))
            }
            Item::Constraint(constraint) => constraint.label.map(|label| (label, TokenKind::Label)),
            Item::Relation(relation) => relation.label.map(|label| (label, TokenKind::Label)),
            _ => None,
        };
        tokens.extend(line_token.map(|(columns, kind)| Token { span: columns.on(line), kind }));
        tokens.extend(names::find_line_mentions(model, line).into_iter().map(to_token));
    }
    tokens.retain(|token| token.span.start < token.span.end);
    tokens.sort_by_key(|token| token.span);
    tokens
}
