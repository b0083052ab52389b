//! Whether a C source sees `FaultSeeds.h`. Files are matched by name, since include paths are the
//! build's to know.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::seeded::SeededFile;
use super::source::{Directive, Source};
use super::{Role, Version};
use crate::text::{TextEdit, has_extension};

pub struct Includes<'a> {
    version: &'a Version,
    /// Built only if some source does not include the header itself.
    graph: OnceCell<Graph<'a>>,
}

struct Graph<'a> {
    /// The files that include the header, through any others.
    providers: FxHashSet<&'a str>,
    /// The files that are included after it, through any others.
    receivers: FxHashSet<&'a str>,
}

impl<'a> Includes<'a> {
    pub fn new(version: &'a Version) -> Self {
        Self { version, graph: OnceCell::new() }
    }

    pub fn has_header_before(&self, source: &Source, line: u32) -> bool {
        let before = source.directives_on(0..line);
        before.iter().any(Directive::includes_the_header) || {
            let graph = self.graph.get_or_init(|| Graph::new(self.version));
            graph.receivers.contains(source.file.name())
                || before
                    .iter()
                    .filter_map(Directive::included_name)
                    .any(|name| graph.providers.contains(name))
        }
    }
}

/// An edit that includes the header above `line`: before the first include that is in no conditional,
/// or else at the top.
pub fn include_header(root: &Path, file: &SeededFile, line: u32) -> TextEdit {
    let (path, text) = (&file.file().path, &file.file().text);
    let is_unconditional = |line: &u32| {
        (0..file.conditionals.len()).all(|c| !file.conditional_lines(c).contains(line))
    };
    let includes = file
        .source
        .directives_on(0..line)
        .iter()
        .filter(|directive| directive.included_name().is_some());
    let first_include = includes.map(|directive| directive.line).find(is_unconditional);
    // In yacc and lex, C starts after `%{`.
    let is_grammar = has_extension(path, &["y", "l"]);
    let prologue = || {
        (1..=line).zip(text.lines_from(0)).find(|(_, line)| is_grammar && line.starts_with("%{"))
    };
    let place = first_include.or_else(|| Some(prologue()?.0)).unwrap_or_default();

    let depth = path.strip_prefix(root).map_or(0, |relative| relative.components().count() - 1);
    text.insert_lines(
        place,
        &[format!("#include \"{}{}\"", "../".repeat(depth), Role::HEADER_NAME)],
    )
}

impl<'a> Graph<'a> {
    fn new(version: &'a Version) -> Self {
        let names_in =
            |source: &'a Source| source.directives.iter().filter_map(Directive::included_name);
        let (mut includers, mut included): (Edges<'a>, Edges<'a>) = Default::default();
        for source in version.sources() {
            included.entry(source.file.name()).or_default().extend(names_in(source));
            names_in(source)
                .for_each(|name| includers.entry(name).or_default().push(source.file.name()));
        }
        let providers = reachable(vec![Role::HEADER_NAME], &includers);
        let after_header =
            |source| names_in(source).skip_while(|name| !providers.contains(name)).skip(1);
        let receivers = reachable(version.sources().flat_map(after_header).collect(), &included);
        Self { providers, receivers }
    }
}

type Edges<'a> = FxHashMap<&'a str, Vec<&'a str>>;

fn reachable<'a>(mut stack: Vec<&'a str>, edges: &Edges<'a>) -> FxHashSet<&'a str> {
    let mut reached = FxHashSet::default();
    while let Some(name) = stack.pop() {
        if reached.insert(name) {
            stack.extend(edges.get(name).into_iter().flatten());
        }
    }
    reached
}
