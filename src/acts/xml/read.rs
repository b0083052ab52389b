use std::ops::Range;

use roxmltree::{Document, Error, Node};
use rustc_hash::FxHashSet;

use super::Origin;
use crate::acts::syntax::{Item, Parameter, ParsedLine, Relation, Section, Type, Value};
use crate::diagnostic::{Diagnostic, DiagnosticSink, SYNTAX_ERROR};
use crate::text::{Columns, Span, Text, TextFile};

#[derive(Default)]
pub(super) struct Read {
    pub lines: Vec<(Section, ParsedLine)>,
    pub origins: Vec<Origin>,
}

pub(super) struct IllFormed {
    pub offset: usize,
    message: String,
}

/// A `Testset` is what ACTS generated when the file was saved, and is not part of the model.
pub(super) fn whole(xml: &str) -> Result<Read, IllFormed> {
    let mut reader = Reader::new(xml, Section::System);
    reader.system(parse(xml)?.root_element());
    Ok(reader.read)
}

/// What some bytes within the group of a section give, if they are well formed.
pub(super) fn members(text: &Text, bytes: Range<usize>, section: Section) -> Option<Read> {
    const OPENING: &str = "<group>";
    let xml = format!("{OPENING}{}</group>", text.bytes(bytes.clone()));
    let mut reader = Reader::new(&xml, section);
    reader.group(Document::parse(&xml).ok()?.root_element(), section);
    let placed = |offset| offset - OPENING.len() + bytes.start;
    for Origin { node, .. } in &mut reader.read.origins {
        *node = placed(node.start)..placed(node.end);
    }
    Some(reader.read)
}

pub(super) fn parse(xml: &str) -> Result<Document<'_>, IllFormed> {
    Document::parse(xml).map_err(|error| {
        let (row, column) = (error.pos().row as usize - 1, error.pos().col as usize - 1);
        let line: usize = xml.split_inclusive('\n').take(row).map(str::len).sum();
        IllFormed {
            offset: line + str_indices::chars::to_byte_idx(&xml[line..], column),
            message: match error {
                Error::NodesLimitReached => "expected at most 65,535 nested elements".into(),
                Error::AttributesLimitReached => {
                    "expected at most 65,535 attributes on an element".into()
                }
                _ => error.to_string().replace(&format!(" at {}", error.pos()), ""),
            },
        }
    })
}

impl IllFormed {
    pub fn in_file(self, file: &TextFile) -> Diagnostic {
        let (mut findings, at) = (DiagnosticSink::default(), file.text.position(self.offset));
        findings.report(&SYNTAX_ERROR, file.at(Span::empty(at)), self.message);
        findings.finish().remove(0)
    }
}

struct Reader<'a> {
    xml: &'a str,
    section: Section,
    read: Read,
    relations: usize,
}

/// A line that is being put together.
struct Draft<'a> {
    xml: &'a str,
    text: String,
    origin: Origin,
    runs: Vec<(Range<u32>, usize)>,
}

/// Decoded text, and the bytes that spell it.
type Spelt<'a> = (&'a str, Range<usize>);

impl<'a> Reader<'a> {
    fn new(xml: &'a str, section: Section) -> Self {
        Self { xml, section, read: Read::default(), relations: 0 }
    }

    fn system(&mut self, root: Node<'_, '_>) {
        self.open(Section::System, root);
        self.plain(root, &format!("Name: {}", root.attribute("name").unwrap_or_default()));
        root.document()
            .root()
            .children()
            .chain(root.children())
            .for_each(|node| self.comment(node));
        let groups = [
            ("Parameters", Section::Parameter),
            ("Relations", Section::Relation),
            ("Constraints", Section::Constraint),
        ];
        for (name, section) in groups {
            children(root, name).for_each(|group| self.group(group, section));
        }
    }

    fn group(&mut self, group: Node<'_, '_>, section: Section) {
        let gives_a_line = |&node: &Node<'_, '_>| {
            node.is_element() && !is_default(node) || comment_lines(node).count() > 0
        };
        for node in group.children().filter(gives_a_line) {
            if self.section != section {
                self.plain(node, "");
                self.open(section, node);
            }
            let first = self.read.origins.len();
            match section {
                _ if !node.is_element() => self.comment(node),
                Section::Parameter => self.parameter(node),
                Section::Relation => self.relation(node),
                _ => self.constraint(node),
            }
            // A relation is numbered by those before it.
            let is_member = section != Section::Relation;
            self.read.origins[first..].iter_mut().for_each(|origin| origin.is_member = is_member);
        }
    }

    fn parameter(&mut self, node: Node<'_, '_>) {
        let kind = node
            .attribute("type")
            .and_then(|number| Type::ALL.get(number.trim().parse::<usize>().ok()?).copied());
        let texts = |list| {
            children(node, list)
                .flat_map(|list| list.children().filter(Node::is_element))
                .map(content)
        };
        let valid: Vec<_> = texts("values").collect();
        let listed: FxHashSet<_> =
            texts("basechoices").map(|(base, _)| base.to_lowercase()).collect();
        let is_listed = |value: &str| listed.contains(&value.to_lowercase());
        // ACTS lists every value where none is chosen.
        let has_base_choices = !valid.iter().all(|(text, _)| is_listed(text));

        let mut draft = self.draft(node);
        let name = draft.quote(attribute(node, "name"));
        draft.text += &format!(" ({}) : ", kind.unwrap_or(Type::Enum));
        let mut values: Vec<Value> = Vec::new();
        let invalid = texts("invalidValues").map(|value| (value, true));
        for (value, is_invalid) in valid.into_iter().map(|value| (value, false)).chain(invalid) {
            let is_base_choice = has_base_choices && !is_invalid && is_listed(value.0);
            draft.text += values
                .last()
                .map_or("", |last| if last.is_invalid == is_invalid { ", " } else { " ; " });
            draft.text += if is_base_choice { "[" } else { "" };
            values.push(Value { columns: draft.quote(value), is_base_choice, is_invalid });
            draft.text += if is_base_choice { "]" } else { "" };
        }
        let kind = kind.filter(|_| values.first().is_some_and(|first| !first.is_invalid));
        if kind.is_none() {
            draft.fail(
                attribute(node, "type").1,
                "expected the type 0 (int), 1 (enum) or 2 (boolean), and values",
            );
        }
        self.finish(
            draft,
            Item::Parameter(Parameter { name, kind, values: values.into(), is_auxiliary: false }),
        );
    }

    fn relation(&mut self, node: Node<'_, '_>) {
        let mut draft = self.draft(node);
        self.relations += 1;
        draft.text = format!("R{} : (", self.relations);
        let label = Some(Columns::from(0..draft.text.len() - " : (".len()));
        let members = children(node, "Parameter").map(|member| {
            let name = draft.quote(attribute(member, "name"));
            draft.text += ", ";
            name
        });
        let parameters = members.collect();
        let strength = Some(draft.quote(attribute(node, "Strength")));
        draft.text += ")";
        self.finish(draft, Item::Relation(Relation { label, parameters, strength }));
    }

    fn constraint(&mut self, node: Node<'_, '_>) {
        let mut draft = self.draft(node);
        draft.quote(attribute(node, "text"));
        if draft.text.is_empty() || draft.text.starts_with('[') {
            let mut blank = self.draft(node);
            blank.fail(attribute(node, "text").1, "expected a constraint in the attribute `text`");
            return self.finish(blank, Item::Text);
        }
        self.add(ParsedLine::parse(&draft.text, self.section), draft);
    }

    fn comment(&mut self, node: Node<'_, '_>) {
        for line in comment_lines(node) {
            let draft = Draft { text: format!("-- {line}"), ..self.draft(node) };
            self.finish(draft, Item::Comment);
        }
    }

    fn open(&mut self, section: Section, node: Node<'_, '_>) {
        self.section = section;
        let draft = Draft { text: section.header().into(), ..self.draft(node) };
        self.finish(draft, Item::Header(section));
    }

    fn plain(&mut self, node: Node<'_, '_>, text: &str) {
        let draft = Draft { text: text.replace(['\n', '\r'], " "), ..self.draft(node) };
        self.finish(draft, Item::Text);
    }

    fn draft(&self, node: Node<'_, '_>) -> Draft<'a> {
        let (bytes, tag) = (with_blanks(node), tag(node));
        let origin = Origin {
            tag: tag.start - bytes.start..tag.end - bytes.start,
            node: bytes,
            ..Origin::default()
        };
        Draft { xml: self.xml, text: String::new(), origin, runs: Vec::new() }
    }

    fn finish(&mut self, draft: Draft<'_>, item: Item) {
        self.add(ParsedLine { text: draft.text.as_str().into(), item, error: None }, draft);
    }

    fn add(&mut self, parsed: ParsedLine, draft: Draft<'_>) {
        self.read.lines.push((self.section, parsed));
        self.read.origins.push(Origin { runs: draft.runs.into(), ..draft.origin });
    }
}

impl Draft<'_> {
    fn fail(&mut self, bytes: Range<usize>, message: &'static str) {
        let start = self.origin.node.start;
        self.origin.error = Some((bytes.start - start..bytes.end - start, message).into());
    }

    /// Appends text without the blanks around it, and notes where each part of it is spelt.
    fn quote(&mut self, (text, bytes): Spelt<'_>) -> Columns {
        let (start, raw) = (self.text.len(), &self.xml[bytes.clone()]);
        let (mut offset, mut raw) =
            (bytes.end - raw.trim_start().len() - self.origin.node.start, raw.trim_start());
        for character in text.trim().chars() {
            let spelt = match raw.chars().next() {
                Some('&') => raw.find(';').map_or(1, |end| end + 1),
                first => {
                    if raw.starts_with("\r\n") {
                        2
                    } else {
                        first.map_or(0, char::len_utf8)
                    }
                }
            };
            let column = self.text.len() as u32;
            self.text.push(if matches!(character, '\n' | '\r') { ' ' } else { character });
            let end = self.text.len() as u32;
            match self.runs.last_mut() {
                Some((run, from)) if run.end == column && *from + run.len() == offset => {
                    run.end = end;
                }
                _ => self.runs.push((column..end, offset)),
            }
            // An entity's run starts with it, and a second one ends with it.
            if spelt > character.len_utf8() {
                self.runs.push((column..end, offset + spelt - character.len_utf8()));
            }
            (offset, raw) = (offset + spelt, &raw[spelt..]);
        }
        Columns::from(start..self.text.len())
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn comment_lines<'a>(node: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    let text = node.text().filter(|_| node.is_comment()).unwrap_or_default();
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// The default relation is only the strength that ACTS was last run with.
fn is_default(node: Node<'_, '_>) -> bool {
    node.attribute("Default") == Some("true")
}

fn with_blanks(node: Node<'_, '_>) -> Range<usize> {
    node.document().input_text()[..node.range().start]
        .trim_end_matches([' ', '\t', '\r', '\n'])
        .len()..node.range().end
}

fn tag(node: Node<'_, '_>) -> Range<usize> {
    let start = node.range().start + 1;
    let rest = &node.document().input_text()[start..];
    start..start + rest.find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or_default()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Spelt<'a> {
    node.attribute_node(name)
        .map_or(("", tag(node)), |attribute| (attribute.value(), attribute.range_value()))
}

fn content<'a>(node: Node<'a, '_>) -> Spelt<'a> {
    node.children()
        .find(Node::is_text)
        .map_or(("", tag(node)), |text| (text.text().unwrap_or_default(), text.range()))
}
