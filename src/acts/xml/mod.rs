//! Models as ACTS's window saves them.
//!
//! The XML is read into the lines that a text model would have, so that every rule serves both, and
//! each finding is mapped back to its place in the XML.

mod read;
mod update;
mod write;

use std::ops::Range;
use std::sync::Arc;

use read::Read;
use update::Difference;
pub use write::write;

use super::convert::{self, Inexpressible};
use super::syntax::{Item, ParsedLine};
use super::{Dialect, Model};
use crate::diagnostic::{Diagnostic, DiagnosticSink, SYNTAX_ERROR, Severity};
use crate::text::{Location, Position, Span, TextEdit, TextFile};

#[derive(Clone, Debug)]
pub struct XmlModel {
    /// What the model was read from.
    file: TextFile,
    model: Model,
    /// For each line of the model.
    origins: Vec<Origin>,
    /// The edits since, if they have left the XML ill formed.
    difference: Option<Difference>,
    findings: Vec<Diagnostic>,
}

/// Where a line came from, in bytes of the XML.
#[derive(Clone, Debug, Default)]
struct Origin {
    /// Its node, with the blanks before it.
    node: Range<usize>,
    /// Whether it is a parameter, a constraint or a comment among those, which can be read alone.
    is_member: bool,
    /// The name of its element. This and what follows count from the start of `node`.
    tag: Range<usize>,
    /// Runs of columns that stand for the same characters from an offset on.
    runs: Arc<[(Range<u32>, usize)]>,
    error: Option<Box<(Range<usize>, &'static str)>>,
}

impl XmlModel {
    pub fn looks_like(lines: impl Iterator<Item = impl AsRef<str>>) -> bool {
        const BYTES_READ: usize = 4096;
        let mut start = String::new();
        for line in lines.take(100) {
            let line = line.as_ref().trim_matches(crate::text::is_whitespace);
            start += &line[..line.floor_char_boundary(BYTES_READ)];
            if start.len() > BYTES_READ || !start.is_empty() && !start.starts_with('<') {
                break;
            }
        }
        let root = start.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
        start.starts_with('<')
            && root.is_some_and(|tag| tag.starts_with("System"))
            && start.contains("<Parameters")
    }

    pub fn new(file: TextFile) -> Self {
        Self::read(file.clone()).unwrap_or_else(|error| Self {
            findings: vec![error],
            ..Self::of(file, Read::default())
        })
    }

    fn read(file: TextFile) -> Result<Self, Diagnostic> {
        let read = read::whole(&file.text.to_string()).map_err(|error| error.in_file(&file))?;
        Ok(Self::of(file, read))
    }

    fn of(file: TextFile, Read { lines, origins }: Read) -> Self {
        let shown_lines = origins.iter().map(|origin| origin.line_in(&file)).collect();
        let model = Model::of_lines(file.path.clone(), lines, shown_lines);
        let mut xml = Self { file, model, origins, difference: None, findings: Vec::new() };
        xml.collect_findings();
        xml
    }

    fn collect_findings(&mut self) {
        let mut errors = DiagnosticSink::default();
        for origin in &self.origins {
            if let Some((bytes, message)) = origin.error.as_deref() {
                let place = self.file.at(origin.span(bytes.clone(), &self.file));
                errors.report(&SYNTAX_ERROR, place, *message);
            }
        }
        let found = self.model.findings().map(|(line, finding)| self.placed(finding.on_line(line)));
        self.findings = errors.finish().into_iter().chain(found).collect();
    }

    /// Nothing while edits have left the XML ill formed.
    pub fn model(&self) -> Option<&Model> {
        self.difference.is_none().then_some(&self.model)
    }

    pub fn findings(&self) -> &[Diagnostic] {
        &self.findings
    }

    /// A finding about the model, at its place in the XML.
    pub fn placed(&self, mut finding: Diagnostic) -> Diagnostic {
        let related = finding.related.iter_mut().map(|related| &mut related.location);
        related
            .chain([&mut finding.location])
            .for_each(|Location { span, .. }| *span = self.span_in_xml(*span));
        finding
    }

    /// The model as text of a dialect.
    pub fn to_text(&self, dialect: Dialect) -> Result<String, Inexpressible> {
        let model = self.valid_model()?;
        let in_xml = |refusal: Inexpressible| Inexpressible {
            span: self.span_in_xml(refusal.span),
            ..refusal
        };
        model
            .lines()
            .try_for_each(|(line, parsed)| require_same_as_text(line, parsed))
            .map_err(in_xml)?;
        let edits: Vec<TextEdit> = convert::to_dialect(model, dialect).map_err(in_xml)?;
        Ok(model.file().text.edited(&edits).to_string())
    }

    pub fn valid_model(&self) -> Result<&Model, Inexpressible> {
        let errors = self.findings.iter().filter(|found| found.severity == Severity::Error);
        convert::require_no_errors(errors.map(|found| (found.location.span.start.line, found)))?;
        Ok(&self.model)
    }

    fn span_in_xml(&self, Span { start, end }: Span) -> Span {
        let Some(origin @ Origin { tag, runs, .. }) = self.origins.get(start.line as usize) else {
            return Span::default();
        };
        let offset = |Position { column, .. }: Position,
                      is_inside: fn(&Range<u32>, u32) -> bool| {
            runs.iter()
                .filter(move |(run, _)| is_inside(run, column))
                .map(move |(run, offset)| offset + (column - run.start) as usize)
        };
        let from = offset(start, |run, column| run.contains(&column)).min();
        let to = offset(end, |run, column| run.start < column && column <= run.end).max();
        let bytes =
            from.zip(to).filter(|(from, to)| from <= to).map_or(tag.clone(), |(from, to)| from..to);
        origin.span(bytes, &self.file)
    }
}

impl Origin {
    fn span(&self, bytes: Range<usize>, file: &TextFile) -> Span {
        let [start, end] =
            [bytes.start, bytes.end].map(|at| file.text.position(self.node.start + at));
        Span::new(start, end)
    }

    /// Counted from 1.
    fn line_in(&self, file: &TextFile) -> u32 {
        file.text.position(self.node.start + self.tag.start).line + 1
    }
}

/// XML can hold a name or a value that text would split, such as one with a comma.
fn require_same_as_text(line: u32, parsed: &ParsedLine) -> Result<(), Inexpressible> {
    let Item::Parameter(parameter) = &parsed.item else { return Ok(()) };
    let as_text = ParsedLine::parse(&parsed.text, super::syntax::Section::Parameter);
    let places = |parameter: &super::syntax::Parameter| {
        [parameter.name]
            .into_iter()
            .chain(parameter.values.iter().map(|v| v.columns))
            .collect::<Vec<_>>()
    };
    let reread =
        if let Item::Parameter(reread) = &as_text.item { places(reread) } else { Vec::new() };
    let lost = places(parameter).into_iter().find(|place| reread.binary_search(place).is_err());
    lost.map_or(Ok(()), |place| {
        Err(Inexpressible {
            span: place.on(line),
            reason: format!("`{}` cannot be written in a text model", parsed.slice(place)),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::check;

    #[test]
    fn findings_are_at_their_place_in_the_xml() {
        check(
            r#"
//- m.txt
<?xml version="1.0"?>
<System name="m">
  <Parameters>
    <Parameter name="city" type="1"><values><value>a, b</value><value> R&amp;D </value></values></Parameter>
                                                   ^^^^ dead-value: no valid test has `city` = `a, b`, because of line 10
    <Parameter name="n" type="7"/>
                              ^ syntax-error: expected the type 0 (int), 1 (enum) or 2 (boolean), and values
  </Parameters>
  <Relations><Relation Strength="2" Default="false"><Parameter name="city"/></Relation></Relations>
                                 ^ invalid-relation: the strength 2 needs as many parameters, but this relation has 1
  <Constraints>
    <Constraint text="city = &quot;R&amp;D&quot; &amp;&amp; town"/>
                                                            ^^^^ undefined-parameter: there is no parameter `town`
    <Constraint text='city != "a, b"'/>
  </Constraints>
</System>
"#,
        );
    }

    #[test]
    fn broken_xml_is_one_error() {
        check(
            "//- m.xml\n<System><Parameters></System>\n                    ^ syntax-error: expected 'Parameters' tag, not 'System'\n",
        );
    }

    #[test]
    fn listing_every_value_in_any_case_chooses_none() {
        let xml = r#"<System><Parameters><Parameter name="p" type="2">
            <values><value>TRUE</value><value>false</value></values>
            <basechoices><basechoice>true</basechoice><basechoice>false</basechoice></basechoices>
            </Parameter></Parameters></System>"#;
        let text = XmlModel::new(TextFile::new("m.xml", xml)).to_text(Dialect::Acts).unwrap();
        assert!(text.contains("p (boolean) : TRUE, false"), "{text}");
    }

    #[test]
    fn a_value_that_text_would_split_is_refused() {
        let xml = r#"<System><Parameters><Parameter name="p" type="1"><values><value>1,5</value></values></Parameter></Parameters></System>"#;
        let refusal =
            XmlModel::new(TextFile::new("m.xml", xml)).to_text(Dialect::Acts).unwrap_err();
        assert_eq!(
            (refusal.span.start.column, refusal.reason.as_str()),
            (64, "`1,5` cannot be written in a text model")
        );
    }
}
