//! This module provides the editor features of a machine's states, in any format.

#[cfg(test)]
mod tests;

use super::{
    Completion, Features, Hover, MAX_COMPLETIONS, NoFeatures, Reference, Symbol, SymbolKind,
    holds_letters, markdown,
};
use crate::fsm::{MachineFile, Mention, State, StateGraph};
use crate::text::{Change, Position, Span, TextEdit, message_format};

/// A hover truncates a longer path.
const MAX_STEPS_SHOWN: usize = 20;

const EVERY_LINE: std::ops::Range<u32> = 0..u32::MAX;

/// Returns the features of `machine`. This reads the whole machine, so call it only when a request
/// needs them.
pub(super) fn create_features(machine: &MachineFile) -> Box<dyn Features + '_> {
    match machine {
        MachineFile::Kiss2(document) => Box::new(StateFeatures { graph: document.table() }),
        MachineFile::Dot(document) => match document.graph() {
            Ok(graph) => Box::new(StateFeatures { graph }),
            Err(_) => Box::new(NoFeatures),
        },
    }
}

struct StateFeatures<G> {
    graph: G,
}

impl<G: StateGraph> Features for StateFeatures<G> {
    fn hover(&self, position: Position) -> Option<Hover> {
        let Mention { span, state } = self.graph.mention_at(position)?;
        let title = format!(
            "State {}: {}",
            markdown::code(self.graph.name(state)),
            self.format_detail(state)
        );
        let paragraphs: Vec<_> =
            [title].into_iter().chain(self.describe_shortest_path(state)).collect();
        Some(Hover { span, markdown: paragraphs.join("\n\n") })
    }

    fn completions(&self, position: Position) -> Vec<Completion> {
        let Some(span) = self.graph.state_slot(position) else { return Vec::new() };
        let prefix = self.graph.file().text.slice(Span::new(span.start, position));
        // The name being typed is a state too, but is not offered if this is its only mention.
        let unfinished = self.graph.mention_at(position).map(|mention| mention.state);
        let unfinished = unfinished.filter(|&state| self.find_spans(state).count() == 1);
        let candidates = self.graph.states().filter(|&state| {
            Some(state) != unfinished
                && holds_letters(self.graph.name(state), prefix.trim_matches('"'))
        });
        let create_completion = |state| Completion {
            label: self.graph.name(state).into(),
            detail: self.format_detail(state),
            kind: SymbolKind::State,
            span,
            text: self.graph.spelling(self.graph.name(state)),
        };
        candidates.take(MAX_COMPLETIONS).map(create_completion).collect()
    }

    fn references(&self, position: Position) -> Vec<Reference> {
        let Some(Mention { state, .. }) = self.graph.mention_at(position) else {
            return Vec::new();
        };
        let definition = self.find_definition(state);
        let create_reference = |span| Reference {
            location: self.graph.file().at(span),
            is_definition: Some(span) == definition,
        };
        self.find_spans(state).map(create_reference).collect()
    }

    fn rename(&self, position: Position, new_name: &str) -> Option<Result<Change, String>> {
        let Mention { span, state } = self.graph.mention_at(position)?;
        // An editor offers the old name with its quotes.
        let is_quoted = self.graph.file().text.slice(span) != self.graph.name(state);
        let unquoted = new_name.strip_circumfix('"', '"');
        let new_name = unquoted.filter(|_| is_quoted).unwrap_or(new_name);

        let error = match self.graph.states().find(|&other| self.graph.name(other) == new_name) {
            _ if new_name.is_empty() => return Some(Err("a state needs a name".into())),
            Some(other) => (other != state).then_some("is already a state"),
            None => self.graph.objection_to(new_name),
        };
        if let Some(error) = error {
            return Some(Err(format!("`{new_name}` {error}")));
        }
        let spelling = self.graph.spelling(new_name);
        let edits = self.find_spans(state).map(|span| TextEdit::replace(span, &spelling));
        Some(Ok(Change::from_edits(self.graph.file(), edits)))
    }

    fn symbols(&self) -> Vec<Symbol> {
        let mut first_mention = vec![None; self.graph.state_count()];
        for mention in self.graph.mentions(EVERY_LINE, |_| true).iter().rev() {
            first_mention[mention.state.index()] = Some(mention.span);
        }
        let create_symbol = |state: State| {
            let span = self.graph.definition(state).or(first_mention[state.index()])?;
            // The protocol forbids a name that is only whitespace, which DOT allows.
            let name = Some(self.graph.name(state)).filter(|name| !name.trim().is_empty())?.into();
            Some(Symbol {
                name,
                detail: self.format_detail(state),
                kind: SymbolKind::State,
                span,
                name_span: span,
            })
        };
        let mut symbols: Vec<_> = self.graph.states().filter_map(create_symbol).collect();
        symbols.sort_by_key(|symbol| symbol.span);
        symbols
    }
}

impl<G: StateGraph> StateFeatures<G> {
    fn find_spans(&self, state: State) -> impl Iterator<Item = Span> {
        self.graph
            .mentions(EVERY_LINE, |other| other == state)
            .into_iter()
            .map(|mention| mention.span)
    }

    /// Returns the definition of `state`, or its first mention if it is only a target.
    fn find_definition(&self, state: State) -> Option<Span> {
        self.graph.definition(state).or_else(|| self.find_spans(state).next())
    }

    fn format_detail(&self, state: State) -> String {
        message_format::pluralize(self.graph.leaving(Some(state)).len(), G::TRANSITION)
    }

    fn describe_shortest_path(&self, state: State) -> Option<String> {
        let start = self.graph.initial()?;
        if state == start {
            return Some(format!("It is the {}.", G::INITIAL_STATE));
        }
        let initial = markdown::code(self.graph.name(start));
        let Some(path) = self.graph.shortest_way(start, state) else {
            return Some(format!("It cannot be reached from {initial}."));
        };
        let mut text = format!(
            "Shortest path from {initial}, {}:\n",
            message_format::pluralize(path.len(), "step")
        );
        for (number, transition) in (1..).zip(&path[..path.len().min(MAX_STEPS_SHOWN)]) {
            let target = G::target(transition).map_or("", |target| self.graph.name(target));
            let step = match self.graph.symbols(transition) {
                [input, output] if G::is_sound(transition) => {
                    markdown::code(&format!("{input} / {output}"))
                }
                _ => format!("the unfinished line {}", self.graph.span(transition).start.line + 1),
            };
            text += &format!("\n{number}. {step} → {}", markdown::code(target));
        }
        if path.len() > MAX_STEPS_SHOWN {
            text += &format!("\n\n…and {} more", path.len() - MAX_STEPS_SHOWN);
        }
        Some(text)
    }
}
