//! What an editor can show and do, in spans and with no protocol types.

mod faults;
mod items;
mod machines;
mod markdown;
mod matrices;
mod models;
mod rewrite;
mod states;

use std::path::Path;

pub use faults::fault_at;
pub use faults::overview::fault_summaries;
pub use items::{
    Action, Command, Completion, Effect, Hint, Hover, Lens, Reference, Symbol, SymbolKind, Token,
    TokenKind,
};
pub use machines::derivations;
pub use matrices::MatrixUse;
pub use rewrite::Rewrite;

use crate::diagnostic::Diagnostic;
use crate::faults::Part;
use crate::fsm::MachineFile;
use crate::matrix::rules::UNEXPOSED_FAULT;
use crate::text::{Change, Location, Position, Span, TextEdit};
use crate::workspace::{Content, Document, Workspace};

/// A longer completion list is truncated, and the editor asks again as the user types.
pub const MAX_COMPLETIONS: usize = 200;

/// The editor features of one file. A feature that a language lacks is empty, so that other servers can answer.
pub trait Features {
    /// Returns the code actions at `selection`, other than fixes.
    fn actions(&self, _selection: Span) -> Vec<Action> {
        Vec::new()
    }

    fn lenses(&self) -> Vec<Lens> {
        Vec::new()
    }

    fn hints(&self) -> Vec<Hint> {
        Vec::new()
    }

    /// Returns the hints on `lines`. A file with very many hints overrides this.
    fn hints_on(&self, lines: std::ops::Range<u32>) -> Vec<Hint> {
        self.hints().into_iter().filter(|hint| lines.contains(&hint.position.line)).collect()
    }

    fn hover(&self, _at: Position) -> Option<Hover> {
        None
    }

    fn completions(&self, _at: Position) -> Vec<Completion> {
        Vec::new()
    }

    /// Returns every reference to the name at the position.
    fn references(&self, _at: Position) -> Vec<Reference> {
        Vec::new()
    }

    fn definitions(&self, at: Position) -> Vec<Location> {
        self.references(at)
            .into_iter()
            .filter(|reference| reference.is_definition)
            .map(|reference| reference.location)
            .collect()
    }

    /// Returns `None` where there is no name, and an error if the new name is not acceptable.
    fn rename(&self, _at: Position, _new: &str) -> Option<Result<Change, String>> {
        None
    }

    fn symbols(&self) -> Vec<Symbol> {
        Vec::new()
    }

    /// Returns the first and last line of each folding range.
    fn folds(&self) -> Vec<(u32, u32)> {
        Vec::new()
    }

    /// Returns the semantic tokens in text order, each within one line.
    fn tokens(&self) -> Vec<Token> {
        Vec::new()
    }

    fn format(&self) -> Option<Vec<TextEdit>> {
        None
    }

    /// Returns the ranges of lines that a build skips.
    fn inactive_lines(&self) -> Vec<std::ops::Range<u32>> {
        Vec::new()
    }
}

struct NoFeatures;

impl Features for NoFeatures {}

pub fn features<'a>(workspace: &'a Workspace, path: &Path) -> Box<dyn Features + 'a> {
    let Some(document) = workspace.document(path) else { return Box::new(NoFeatures) };
    match document.content() {
        Content::Model(model) => Box::new(models::ModelFile(model)),
        Content::XmlModel(_) => Box::new(models::suites::XmlFile),
        Content::Machine(machine) if machine.is_mealy() => {
            Box::new(machines::MachineFeatures(machine, workspace))
        }
        Content::Faults(part) => Box::new(faults::FaultFile::new(workspace, part.file())),
        Content::Matrix(_) => {
            let matrix = workspace.matrix(path).expect("the document is a matrix");
            Box::new(matrices::MatrixFeatures(matrix, workspace))
        }
        Content::Universe(universe) => {
            Box::new(matrices::UniverseFeatures(&universe.file.path, workspace))
        }
        Content::Shard => Box::new(matrices::ShardFeatures),
        Content::Machine(_)
        | Content::SavedColumns(_)
        | Content::Settings(_)
        | Content::Unrelated => Box::new(NoFeatures),
    }
}

/// Returns the editor's language id for `document`, whose name may suggest another.
pub fn language(workspace: &Workspace, document: &Document) -> Option<&'static str> {
    let path = &document.file().path;
    let seeded =
        workspace.find_enclosing_version(path).and_then(|version| version.seeded_file(path));
    match document.content() {
        Content::Model(_) => Some("acts"),
        Content::Machine(MachineFile::Kiss2(_)) => Some("kiss2"),
        Content::Faults(Part::Source(source)) => {
            seeded.map_or(source.looks_like_java, |seeded| seeded.is_java).then_some("java")
        }
        Content::XmlModel(_)
        | Content::Machine(MachineFile::Dot(_))
        | Content::Faults(Part::List(_) | Part::Sibling(_) | Part::Kept(_))
        | Content::Matrix(_)
        | Content::SavedColumns(_)
        | Content::Universe(_)
        | Content::Shard
        | Content::Settings(_)
        | Content::Unrelated => None,
    }
}

/// Returns the fixes on the lines of `location`, nearest first, and then the other actions. Every
/// command is an action, because Helix has no lenses.
pub fn actions(workspace: &Workspace, location: &Location) -> Vec<Action> {
    let mut diagnostics = workspace.diagnostics_with_fixes(location);
    diagnostics.sort_by_key(|diagnostic| !diagnostic.location.span.contains(location.span.start));
    let with_fixes = |diagnostic| {
        create_rerun_action(workspace, &diagnostic)
            .into_iter()
            .chain(create_quick_fixes(diagnostic))
    };
    let mut actions: Vec<_> = diagnostics.into_iter().flat_map(with_fixes).collect();
    if actions.iter().any(|fix| fix.is_preferred) {
        actions.push(Action::command("Apply all safe fixes", Command::Rewrite(Rewrite::FixAll)));
    }
    actions.extend(features(workspace, &location.path).actions(location.span));
    actions
}

/// Returns the [`actions`] at `selection`, for a user who has asked for them. Seeding is then offered
/// in any project, while an editor's automatic requests get it only where faults are seeded already.
pub fn list_invoked_actions(workspace: &Workspace, selection: &Location) -> Vec<Action> {
    let mut actions = actions(workspace, selection);
    if !workspace.is_seeding_project(&selection.path)
        && let Some(file) = workspace.file(&selection.path)
    {
        actions.extend(faults::create_seed_action(workspace, file, selection.span));
    }
    actions
}

/// Returns the symbols of all files whose names contain the letters of `query`, in order.
pub fn workspace_symbols(workspace: &Workspace, query: &str) -> Vec<(Location, Symbol)> {
    const MAX_FOUND: usize = 500;
    let is_match =
        |symbol: &Symbol| symbol.kind != SymbolKind::Mention && holds_letters(&symbol.name, query);
    let all = workspace.documents().flat_map(|document| {
        let symbols = features(workspace, &document.file().path).symbols().into_iter();
        symbols.filter(is_match).map(|symbol| (document.file().at(symbol.name_span), symbol))
    });
    all.take(MAX_FOUND).collect()
}

/// Returns whether `name` contains `letters` in order, ignoring case.
fn holds_letters(name: &str, letters: &str) -> bool {
    let mut rest = name.chars();
    letters.chars().all(|expected| rest.any(|letter| letter.eq_ignore_ascii_case(&expected)))
}

/// The SIR handbook asks for a new test before it allows the mark `N-EXP`, so this action comes first.
fn create_rerun_action(workspace: &Workspace, diagnostic: &Diagnostic) -> Option<Action> {
    let id = (diagnostic.rule == &UNEXPOSED_FAULT)
        .then(|| fault_at(workspace, &diagnostic.location))??;
    let action = Action::command("Add a test and rerun this fault", Command::RunMatrix(Some(id)));
    Some(Action {
        diagnostic: Some(Diagnostic { fixes: Vec::new(), ..diagnostic.clone() }),
        ..action
    })
}

fn create_quick_fixes(mut diagnostic: Diagnostic) -> impl Iterator<Item = Action> {
    std::mem::take(&mut diagnostic.fixes).into_iter().map(move |fix| Action {
        title: fix.title,
        effect: Effect::Change(fix.change),
        diagnostic: Some(diagnostic.clone()),
        is_preferred: fix.is_safe,
    })
}
