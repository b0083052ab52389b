//! The responses to requests that only read. An empty result is `null`, so that an editor asks the
//! language's own server.

use tower_lsp_server::gen_lsp_types as lsp;

use super::commands::names;
use super::view::View;
use crate::ide::{self, Completion, Features, Symbol, SymbolKind, TokenKind};
use crate::text::{FilePath, Position, Span, merge_adjacent_edits};

const TOKEN_TYPES: [(TokenKind, &str); 6] = [
    (TokenKind::Comment, "comment"),
    (TokenKind::Keyword, "keyword"),
    (TokenKind::Type, "type"),
    (TokenKind::Label, "function"),
    (TokenKind::Parameter, "variable"),
    (TokenKind::Value, "enumMember"),
];

/// A position in a document, with that document's features.
pub struct Cursor<'a> {
    view: View<'a>,
    path: FilePath,
    position: Position,
    features: Box<dyn Features + 'a>,
}

pub fn create_token_legend() -> lsp::SemanticTokensLegend {
    lsp::SemanticTokensLegend::new(TOKEN_TYPES.map(|(_, name)| name.into()).into(), Vec::new())
}

pub fn list_lenses(view: View<'_>, uri: &lsp::Uri) -> Vec<lsp::CodeLens> {
    let (path, features) = get_features(view, uri);
    let lenses = features.lenses().into_iter().map(|lens| {
        let command = match &lens.command {
            Some(command) => names::to_lsp_command(view, lens.title, command, uri),
            None => lsp::Command { title: lens.title, ..Default::default() },
        };
        lsp::CodeLens { range: view.to_range(&path, lens.span), command: Some(command), data: None }
    });
    lenses.collect()
}

pub fn list_hints(
    view: View<'_>,
    uri: &lsp::Uri,
    range: lsp::Range,
) -> Option<Vec<lsp::InlayHint>> {
    let (path, features) = get_features(view, uri);
    let hints = features.hints_on(range.start.line..range.end.line.saturating_add(1));
    collect_nonempty(hints.into_iter().map(|hint| {
        let position = view.to_range(&path, Span::empty(hint.position)).start;
        let padding_left = Some(true);
        lsp::InlayHint::new(position, hint.text.into(), None, None, None, padding_left, None, None)
    }))
}

pub fn list_document_symbols(
    view: View<'_>,
    uri: &lsp::Uri,
) -> Option<lsp::DocumentSymbolResponse> {
    let (path, features) = get_features(view, uri);
    let symbols = features.symbols().into_iter();
    if !view.features.nested_symbols {
        let flat = symbols.map(|symbol| {
            to_flat_symbol(
                view,
                lsp::Location::new(uri.clone(), view.to_range(&path, symbol.span)),
                symbol,
            )
        });
        return collect_nonempty(flat).map(Into::into);
    }
    let nested = symbols.map(|Symbol { name, detail, kind, span, name_span }| {
        let range = view.to_range(&path, span);
        let name_range = view.to_range(&path, name_span);
        let kind = to_symbol_kind(view, kind);
        lsp::DocumentSymbol::new(name, Some(detail), kind, None, None, range, name_range, None)
    });
    collect_nonempty(nested).map(Into::into)
}

pub fn find_workspace_symbols(view: View<'_>, query: &str) -> Option<lsp::WorkspaceSymbolResponse> {
    let symbols = ide::workspace_symbols(view.workspace, query).into_iter();
    let symbols = symbols
        .map(|(location, symbol)| to_flat_symbol(view, view.to_lsp_location(&location), symbol));
    collect_nonempty(symbols).map(Into::into)
}

pub fn list_folding_ranges(view: View<'_>, uri: &lsp::Uri) -> Option<Vec<lsp::FoldingRange>> {
    let (_, features) = get_features(view, uri);
    let folds = features.folds().into_iter();
    collect_nonempty(folds.map(|(start_line, end_line)| lsp::FoldingRange {
        start_line,
        end_line,
        ..Default::default()
    }))
}

pub fn format_document(view: View<'_>, uri: &lsp::Uri) -> Option<Vec<lsp::TextEdit>> {
    let (path, features) = get_features(view, uri);
    let edits = merge_adjacent_edits(&features.format()?).into_iter();
    Some(
        edits
            .map(|edit| lsp::TextEdit::new(view.to_range(&path, edit.span), edit.replacement))
            .collect(),
    )
}

pub fn list_semantic_tokens(view: View<'_>, uri: &lsp::Uri) -> Option<lsp::SemanticTokens> {
    let (path, features) = get_features(view, uri);
    if view.features.fades_by_diagnostics && !features.inactive_lines().is_empty() {
        return None;
    }
    let mut previous = lsp::Position::default();
    let data = collect_nonempty(features.tokens().into_iter().map(|token| {
        let lsp::Range { start, end } = view.to_range(&path, token.span);
        let delta_start =
            start.character - if start.line == previous.line { previous.character } else { 0 };
        let delta_line = start.line - previous.line;
        previous = start;
        let token_type = TOKEN_TYPES.iter().position(|(kind, _)| *kind == token.kind);
        lsp::SemanticToken {
            delta_line,
            delta_start,
            length: end.character - start.character,
            token_type: token_type.expect("the legend has every kind") as u32,
            token_modifiers_bitset: 0,
        }
    }))?;
    Some(lsp::SemanticTokens { result_id: None, data })
}

impl<'a> Cursor<'a> {
    /// Returns `None` if the workspace has no document for `uri`.
    pub fn new(view: View<'a>, uri: &lsp::Uri, position: lsp::Position) -> Option<Self> {
        let position = view.to_location(uri, lsp::Range::new(position, position))?.span.start;
        let (path, features) = get_features(view, uri);
        Some(Self { view, path, position, features })
    }

    pub fn get_hover(&self) -> Option<lsp::Hover> {
        let hover = self.features.hover(self.position)?;
        let contents = match self.view.features.hover_is_markdown {
            Some(true) => lsp::MarkupContent::new(lsp::MarkupKind::Markdown, hover.markdown).into(),
            Some(false) => {
                lsp::MarkupContent::new(lsp::MarkupKind::PlainText, hover.plain_text()).into()
            }
            #[expect(deprecated, reason = "the only form that such an editor knows")]
            None => lsp::MarkedString::String(hover.markdown).into(),
        };
        Some(lsp::Hover { contents, range: Some(self.to_range(hover.span)) })
    }

    pub fn list_completions(&self) -> Option<lsp::CompletionResponse> {
        let completions = self.features.completions(self.position).into_iter();
        let items =
            collect_nonempty(completions.enumerate().map(|(rank, item)| lsp::CompletionItem {
                filter_text: item.text.starts_with('"').then(|| self.get_filter_text(&item)),
                label: item.label,
                kind: Some(to_completion_kind(self.view, item.kind)),
                detail: Some(item.detail),
                sort_text: Some(format!("{rank:05}")),
                text_edit: Some(lsp::TextEdit::new(self.to_range(item.span), item.text).into()),
                ..Default::default()
            }))?;
        Some(if items.len() < ide::MAX_COMPLETIONS {
            items.into()
        } else {
            lsp::CompletionList { is_incomplete: true, items, ..Default::default() }.into()
        })
    }

    pub fn find_definitions(&self) -> Option<lsp::DefinitionResponse> {
        let definitions = self.features.definitions(self.position);
        let locations = collect_nonempty(
            definitions.iter().map(|location| self.view.to_lsp_location(location)),
        )?;
        Some(lsp::Definition::from(locations).into())
    }

    pub fn find_references(&self, context: lsp::ReferenceContext) -> Option<Vec<lsp::Location>> {
        let references = self.features.references(self.position).into_iter();
        let references =
            references.filter(|reference| context.include_declaration || !reference.is_definition);
        collect_nonempty(references.map(|reference| self.view.to_lsp_location(&reference.location)))
    }

    pub fn find_highlights(&self) -> Option<Vec<lsp::DocumentHighlight>> {
        collect_nonempty(
            self.find_local_references()
                .map(|span| lsp::DocumentHighlight::new(self.to_range(span), None)),
        )
    }

    pub fn prepare_rename(&self) -> Option<lsp::PrepareRenameResult> {
        let span = self.find_local_references().find(|span| span.contains(self.position))?;
        Some(self.to_range(span).into())
    }

    /// Returns the edit, or the reason why `new_name` is not acceptable.
    pub fn rename(&self, new_name: &str) -> Option<Result<lsp::WorkspaceEdit, String>> {
        let change = self.features.rename(self.position, new_name.trim())?;
        change.map(|change| self.view.to_workspace_edit(&change)).transpose()
    }

    fn find_local_references(&self) -> impl Iterator<Item = Span> {
        let locations =
            self.features.references(self.position).into_iter().map(|reference| reference.location);
        locations.filter(|location| location.path == self.path).map(|location| location.span)
    }

    /// An editor matches this against the typed text, which may or may not start with a quote.
    fn get_filter_text(&self, item: &Completion) -> String {
        let file = self.view.workspace.file(&self.path);
        let has_quote = file.is_some_and(|file| file.text.slice(item.span).starts_with('"'));
        if has_quote { item.text.clone() } else { item.label.clone() }
    }

    fn to_range(&self, span: Span) -> lsp::Range {
        self.view.to_range(&self.path, span)
    }
}

fn get_features<'a>(view: View<'a>, uri: &lsp::Uri) -> (FilePath, Box<dyn Features + 'a>) {
    let path = view.to_path(uri);
    let features = ide::features(view.workspace, &path);
    (path, features)
}

fn to_flat_symbol(
    view: View<'_>,
    location: lsp::Location,
    symbol: Symbol,
) -> lsp::SymbolInformation {
    let base =
        lsp::BaseSymbolInformation::new(symbol.name, to_symbol_kind(view, symbol.kind), None, None);
    lsp::SymbolInformation::new(None, location, base)
}

fn to_symbol_kind(view: View<'_>, kind: SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Parameter => lsp::SymbolKind::Variable,
        SymbolKind::Rule => lsp::SymbolKind::Function,
        SymbolKind::Value | SymbolKind::State if view.features.any_symbol_kind => {
            lsp::SymbolKind::EnumMember
        }
        _ => lsp::SymbolKind::Constant,
    }
}

fn to_completion_kind(view: View<'_>, kind: SymbolKind) -> lsp::CompletionItemKind {
    match kind {
        SymbolKind::Keyword | SymbolKind::Rule => lsp::CompletionItemKind::Keyword,
        SymbolKind::Parameter => lsp::CompletionItemKind::Variable,
        _ if !view.features.any_completion_kind => lsp::CompletionItemKind::Value,
        SymbolKind::Fault | SymbolKind::Mention => lsp::CompletionItemKind::Constant,
        SymbolKind::Value | SymbolKind::State => lsp::CompletionItemKind::EnumMember,
    }
}

fn collect_nonempty<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty())
}
