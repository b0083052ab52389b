//! Mealy machines in Graphviz's DOT language.
//!
//! A statement may span lines, so the unit that is parsed again after an edit is a [`Chunk`].

mod graph;
mod label;
mod lexer;
mod parser;
mod structure;
mod syntax;
#[cfg(test)]
mod tests;
pub(super) mod write;

use std::sync::OnceLock;

pub use graph::Graph;
use parser::Parser;
use structure::Structure;
pub use structure::{Arrow, NotMealy};
use syntax::{Chunk, Vocabulary};

use crate::text::{LineChange, Text, TextFile};

/// The node whose edge points to the initial state. It is no state itself.
const START: &str = "__start0";

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];

/// A DOT file, which may or may not hold a Mealy machine.
#[derive(Clone, Debug)]
pub struct Dot {
    file: TextFile,
    /// They cover every line, in order.
    chunks: Vec<Chunk>,
    vocabulary: Vocabulary,
    /// Left until it is needed, since edits often come in batches.
    structure: OnceLock<Result<Structure, NotMealy>>,
}

impl Dot {
    pub fn new(file: TextFile) -> Self {
        let mut vocabulary = Vocabulary::default();
        let mut chunks = Vec::with_capacity(file.text.line_count() as usize);
        chunks.extend(Parser::new(file.text.lines_from(0), 0, &mut vocabulary));
        Self { file, chunks, vocabulary, structure: OnceLock::new() }
    }

    pub fn file(&self) -> &TextFile {
        &self.file
    }

    pub fn graph(&self) -> Result<Graph<'_>, NotMealy> {
        let structure = self.structure.get_or_init(|| Structure::of(self));
        Ok(Graph { document: self, structure: structure.as_ref().map_err(|reason| *reason)? })
    }

    /// Follows one edit, which gave `text`. Parsing starts at the first chunk that depended on a
    /// touched line, and stops where a chunk ends as an old one did.
    pub fn update(&mut self, text: Text, change: LineChange) {
        self.file.text = text;
        self.structure.take();
        let first = self.chunks.iter().position(|chunk| chunk.lines_read().end > change.start);
        let first = first.expect("the chunks cover every line");
        let (line, mut end) = (self.chunks[first].first_line, self.chunks.len());

        let mut fresh = Vec::new();
        for chunk in Parser::new(self.file.text.lines_from(line), line, &mut self.vocabulary) {
            let next_line = chunk.first_line + chunk.line_count;
            fresh.push(chunk);
            if let Some(past_edit) = next_line.checked_sub(change.new_lines().end)
                && let old_line = change.old_lines().end + past_edit
                && let Ok(kept) = self.chunks.binary_search_by_key(&old_line, |old| old.first_line)
            {
                end = kept;
                break;
            }
        }

        if change.inserted != change.removed {
            for chunk in &mut self.chunks[end..] {
                chunk.first_line = change.moved(chunk.first_line);
            }
        }
        for old in self.chunks.splice(first..end, fresh) {
            old.statements.iter().for_each(|statement| self.vocabulary.release(statement));
        }
    }
}
