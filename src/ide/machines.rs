use super::{Action, Command, Completion, Features, Hover, Lens, Reference, Symbol, states};
use crate::fsm::MachineFile;
use crate::fsm::derive::Method;
use crate::text::{Change, FilePath, Position, Span, TextEdit, file_name};
use crate::workspace::{Content, Workspace};

pub(super) struct MachineFeatures<'a>(pub &'a MachineFile, pub &'a Workspace);

/// A `Derivation` offers test derivation for a machine, alone or observed through `tail`. The first
/// of `methods` is the default.
pub struct Derivation {
    pub tail: Option<FilePath>,
    pub title: String,
    pub methods: Vec<(Method, &'static str)>,
}

/// Returns the derivation for `head` alone, followed by one for each machine in its directory that
/// can be its tail.
pub fn derivations(workspace: &Workspace, head: &MachineFile) -> Vec<Derivation> {
    let path = &head.file().path;
    let documents =
        path.parent().into_iter().flat_map(|directory| workspace.documents_under(directory));
    let others = documents.filter_map(|document| {
        let Content::Machine(other) = document.content() else { return None };
        (other.file().path.parent() == path.parent() && other.file().path != *path).then_some(other)
    });
    let head_outputs = std::cell::LazyCell::new(|| head.output_symbols());
    let tails =
        others.filter(|tail| tail.takes(&head_outputs)).map(|tail| Some(tail.file().path.clone()));
    let create_derivation = |tail: Option<FilePath>| {
        let methods = Method::all().filter(|method| tail.is_some() || !method.needs_context());
        Derivation {
            title: tail
                .as_ref()
                .map_or("The machine alone".into(), |tail| format!("Through {}", file_name(tail))),
            methods: methods.map(|method| (method, get_method_title(method))).collect(),
            tail,
        }
    };
    [None].into_iter().chain(tails).map(create_derivation).collect()
}

impl Features for MachineFeatures<'_> {
    fn actions(&self, _: Span) -> Vec<Action> {
        let derivations =
            derivations(self.1, self.0).into_iter().flat_map(|derivation| match derivation.tail {
                None => derivation
                    .methods
                    .iter()
                    .map(|&(method, _)| create_derive_command(method))
                    .collect(),
                Some(tail) => vec![(
                    format!("Derive tests: complete suite through {}", file_name(&tail)),
                    Command::DeriveTests(Method::Complete, Some(tail)),
                )],
            });
        let others = [
            Action::command("Draw the machine", Command::DrawMachine),
            Action::command("Minimize the machine", Command::MinimizeMachine),
        ];
        derivations.map(|(title, command)| Action::command(title, command)).chain(others).collect()
    }

    fn hover(&self, position: Position) -> Option<Hover> {
        states::create_features(self.0).hover(position)
    }

    fn completions(&self, position: Position) -> Vec<Completion> {
        states::create_features(self.0).completions(position)
    }

    fn references(&self, position: Position) -> Vec<Reference> {
        states::create_features(self.0).references(position)
    }

    fn rename(&self, position: Position, new_name: &str) -> Option<Result<Change, String>> {
        states::create_features(self.0).rename(position, new_name)
    }

    fn symbols(&self) -> Vec<Symbol> {
        states::create_features(self.0).symbols()
    }

    /// Only KISS2 is formatted, because DOT has its own formatters.
    fn format(&self) -> Option<Vec<TextEdit>> {
        let MachineFile::Kiss2(table) = self.0 else { return None };
        Some(table.format())
    }

    fn lenses(&self) -> Vec<Lens> {
        let span = self.0.file().text.content_span(0);
        let commands = [Method::Complete, Method::Tour].map(create_derive_command);
        commands.map(|(title, command)| Lens { span, title, command: Some(command) }).into()
    }
}

fn create_derive_command(method: Method) -> (String, Command) {
    (format!("Derive tests: {}", get_method_title(method)), Command::DeriveTests(method, None))
}

fn get_method_title(method: Method) -> &'static str {
    match method {
        Method::Complete => "short complete suite",
        Method::Tour => "shortest transition tour",
        Method::W => "W-method",
        Method::Wp => "Wp-method",
        Method::Hsi => "HSI-method",
        Method::Enumeration => "enumeration of mutants",
        Method::MutationMachine => "mutation machine",
        Method::EmbeddedEquivalent => "embedded equivalent",
    }
}
