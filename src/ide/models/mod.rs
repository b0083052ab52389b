//! This module provides the editor features of a text model.

mod completion;
mod hover;
mod names;
mod outline;
pub(super) mod suites;
#[cfg(test)]
mod tests;

use super::{
    Action, Command, Completion, Features, Hover, Lens, Reference, Rewrite, Symbol, Token,
};
use crate::acts::{self, Dialect, Model};
use crate::text::{Change, Position, Span, TextEdit};

pub(super) struct ModelFile<'a>(pub &'a Model);

impl Features for ModelFile<'_> {
    /// Conversions are offered where the dialect matters: on the first line, and on a constraint
    /// that is not in CNF.
    fn actions(&self, selection: Span) -> Vec<Action> {
        let model = self.0;
        let line = selection.start.line;
        let is_not_cnf = model.resolved(line).is_some_and(|resolved| !acts::is_cnf(&resolved));
        let target = if model.dialect() == Dialect::Acts { Dialect::Ctlog } else { Dialect::Acts };
        let mut actions = Vec::new();
        if is_not_cnf {
            let title = "Convert all constraints to CNF";
            actions.push(Action::command(title, Command::Rewrite(Rewrite::Cnf)));
        }
        if line == 0 || is_not_cnf && target == Dialect::Ctlog {
            let title = format!("Convert the model to the {target} dialect");
            actions.push(Action::command(title, Command::Rewrite(target.into())));
        }
        if line == 0 && !model.is_pinned() {
            let title = format!("Pin the dialect {}", model.dialect());
            actions.push(Action::command(title, Command::Rewrite(Rewrite::PinDialect)));
        }
        actions.extend(suites::create_actions());
        actions
    }

    fn lenses(&self) -> Vec<Lens> {
        let model = self.0;
        let is_pinned = model.is_pinned();
        let title =
            format!("Dialect: {}{}", model.dialect(), if is_pinned { "" } else { " · pin it" });
        let dialect_lens = Lens {
            span: model.file().text.content_span(0),
            title,
            command: (!is_pinned).then_some(Command::Rewrite(Rewrite::PinDialect)),
        };
        vec![dialect_lens, suites::compute_lens(model)]
    }

    fn hover(&self, position: Position) -> Option<Hover> {
        hover::compute_hover(self.0, position)
    }

    fn completions(&self, position: Position) -> Vec<Completion> {
        completion::compute_completions(self.0, position)
    }

    fn references(&self, position: Position) -> Vec<Reference> {
        let mentions = names::find_mention_at(self.0, position)
            .map_or_default(|mention| names::find_mentions(self.0, mention.target));
        let to_reference = |mention: names::Mention<'_>| Reference {
            is_definition: mention.span.start.line == mention.target.parameter.line,
            location: self.0.file().at(mention.span),
        };
        mentions.into_iter().map(to_reference).collect()
    }

    fn rename(&self, position: Position, new_name: &str) -> Option<Result<Change, String>> {
        Some(names::rename(self.0, names::find_mention_at(self.0, position)?.target, new_name))
    }

    fn symbols(&self) -> Vec<Symbol> {
        outline::compute_symbols(self.0)
    }

    fn folds(&self) -> Vec<(u32, u32)> {
        outline::compute_folds(self.0)
    }

    fn tokens(&self) -> Vec<Token> {
        outline::compute_tokens(self.0)
    }

    fn format(&self) -> Option<Vec<TextEdit>> {
        Some(acts::format(self.0))
    }
}
