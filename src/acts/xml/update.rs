//! What an edit costs: only the members that it touches are read again. While it leaves the XML ill
//! formed, the last model is kept, and the error is sought with the other members left out.

use std::ops::Range;

use itertools::Itertools;

use super::{Origin, XmlModel, read};
use crate::diagnostic::Diagnostic;
use crate::text::{TextEdit, TextFile};

/// How the text differs from the one that the model was read from.
#[derive(Clone, Debug)]
pub(super) struct Difference {
    file: TextFile,
    /// The bytes that were replaced.
    old: Range<usize>,
    /// Where their replacement ends.
    new_end: usize,
}

impl XmlModel {
    /// Follows one edit, which gave `file`.
    pub fn update(&mut self, file: TextFile, edit: &TextEdit) {
        let difference = Difference::after(self.difference.take(), &self.file, file, edit);
        if self.reread_members(&difference).is_some() {
            return;
        }
        let read_whole = || Self::read(difference.file.clone());
        match self.error_in_outline(&difference).map_or_else(read_whole, Err) {
            Ok(whole) => *self = whole,
            Err(error) => (self.findings, self.difference) = (vec![error], Some(difference)),
        }
    }

    fn reread_members(&mut self, difference: &Difference) -> Option<()> {
        let (lines, old) = self.members_around(&difference.old)?;
        let (file, section) = (&difference.file, self.model.section_at(lines.start as u32));
        let new = read::members(&file.text, old.start..difference.moved(old.end), section)?;
        let (first, old_first) = (new.origins.first()?, self.origins[lines.start].node.clone());

        let mut shown_lines = Vec::with_capacity(self.origins.len());
        for (number, other) in (0..).zip(&mut self.origins) {
            let shown = self.model.shown_line(number);
            shown_lines.push(if other.node.start >= old.end {
                other.node = difference.moved(other.node.start)..difference.moved(other.node.end);
                shown + file.text.line_count() - self.file.text.line_count()
            } else if other.node == old_first {
                // A section's header shares the node of its first member.
                (other.node, other.tag) = (first.node.clone(), first.tag.clone());
                first.line_in(file)
            } else {
                shown
            });
        }
        shown_lines.splice(lines.clone(), new.origins.iter().map(|origin| origin.line_in(file)));
        self.origins.splice(lines.clone(), new.origins);
        self.model.replace_lines(
            lines.start as u32..lines.end as u32,
            new.lines,
            shown_lines.into(),
        );
        self.file = file.clone();
        self.collect_findings();
        Some(())
    }

    /// The lines and the bytes of the adjacent members that hold some bytes, with the blanks after them.
    fn members_around(&self, bytes: &Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
        let earlier =
            self.origins.iter().positions(|it| it.is_member && it.node.start <= bytes.start);
        let first =
            earlier.min_by_key(|&line| bytes.start.saturating_sub(self.origins[line].node.end))?;
        let goes_on = |(last, next): &(&Origin, &Origin)| {
            let is_adjacent = next.node.start == last.node.end && last.node.end <= bytes.end;
            next.is_member && (is_adjacent || next.node == last.node)
        };
        let last = first + self.origins[first..].iter().tuple_windows().take_while(goes_on).count();
        let (start, end) = (self.origins[first].node.start, self.origins[last].node.end);
        let rest = self.file.text.bytes(end..bytes.end.max(end));
        rest.trim_ascii().is_empty().then(|| (first..last + 1, start..end + rest.len()))
    }

    /// Whole members cannot make XML ill formed, so a stub can stand for each run of them.
    fn error_in_outline(&self, difference: &Difference) -> Option<Diagnostic> {
        const STUB: &str = "<stub/>";
        let text = &difference.file.text;
        let gaps = self.untouched_members(difference).into_iter();
        let ends = [0].into_iter().chain(gaps.flat_map(|gap| [gap.start, gap.end]));
        let ends = ends.chain([text.offset(text.span().end)]);
        let (starts, pieces): (Vec<_>, Vec<_>) =
            ends.tuples().map(|(start, end)| (start, text.bytes(start..end))).unzip();
        if pieces.iter().any(|piece| may_swallow_what_follows(piece)) {
            return None;
        }
        let mut error = read::parse(&pieces.join(STUB)).err()?;
        for (start, piece) in starts.into_iter().zip(pieces) {
            if error.offset < piece.len() {
                error.offset += start;
                return Some(error.in_file(&difference.file));
            }
            // An error in a stub says nothing about its place among the members.
            error.offset = error.offset.checked_sub(piece.len() + STUB.len())?;
        }
        None
    }

    /// Their runs in the new text, in order. An open tag or quote ends in the member after the touched
    /// ones, so that is not among them.
    fn untouched_members(&self, difference: &Difference) -> Vec<Range<usize>> {
        let members = self.origins.iter().filter(|it| it.is_member).map(|it| it.node.clone());
        let Range { start, end } = difference.old;
        let touched = members.clone().filter(|node| node.start <= end);
        let reach = touched.map(|node| node.end).fold(end, usize::max);
        let untouched = members.filter(|node| node.end < start || node.start > reach);
        let joined = untouched.coalesce(|run, next| {
            if next.end == run.end || next.start == run.end {
                Ok(run.start..next.end)
            } else {
                Err((run, next))
            }
        });
        let placed = joined.map(|run| difference.moved(run.start)..difference.moved(run.end));
        placed.sorted_by_key(|run| run.start).collect()
    }
}

impl Difference {
    /// `read` is the text before the `earlier` difference, and `file` that after `edit`.
    fn after(earlier: Option<Self>, read: &TextFile, file: TextFile, edit: &TextEdit) -> Self {
        let before = earlier.as_ref().map_or(read, |earlier| &earlier.file);
        let [start, end] = [edit.span.start, edit.span.end].map(|at| before.text.offset(at));
        let (old, new_end) = earlier.map_or((start..end, end), |it| (it.old, it.new_end));
        let further = end.saturating_sub(new_end);
        Self {
            file,
            old: old.start.min(start)..old.end + further,
            new_end: new_end + further + edit.replacement.len() - (end - start),
        }
    }

    /// Where an offset outside the replaced bytes is now.
    fn moved(&self, offset: usize) -> usize {
        if offset < self.old.end { offset } else { offset - self.old.end + self.new_end }
    }
}

fn may_swallow_what_follows(xml: &str) -> bool {
    let is_open = |(opening, ending): (&str, &str)| {
        xml.rsplit_once(opening).is_some_and(|(_, rest)| !rest.contains(ending))
    };
    [("<!--", "-->"), ("<![", "]]>"), ("<?", "?>")].into_iter().any(is_open)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::fixture::seeded_config;
    use crate::text::Span;

    const XML: &str = r#"<?xml version="1.0"?>
<System name="m">
 <Parameters>
  <Parameter name="a" type="0"><values><value>1</value></values></Parameter>
  <!-- é
       two lines -->
  <Parameter name="b" type="7"/><Parameter name="a" type="2"><values><value>true</value></values></Parameter>
  <Parameter name="c" type="0"><values><value>1</value><value>1</value></values></Parameter>
 </Parameters>
 <Relations><Relation Strength="2"><Parameter name="a"/></Relation></Relations>
 <Constraints>
  <Constraint text="a = 1"/>
  <Constraint text="x = 1"/>
  <!-- c -->
  <Constraint text="c = 2"/>
  <Constraint text=""/>
  <Constraint text="d &gt; 1"/>
 </Constraints>
</System>
"#;
    const PIECES: &[&str] = &[
        "\n  <Constraint text=\"y = 1\"/>",
        "<Parameter name='d' type='0'><values><value>2</value></values></Parameter>\r\n",
        "<!-- new -->",
        "<![CDATA[<]]>",
        "<?x y?>",
        "</Constraints><Constraints>",
        "</Constraints></System>",
        "<a Default=\"true\"/>",
        "<x:a/>",
        "&amp;",
        "\r",
    ];

    /// Everything that is known of a model, with the place of each of its lines.
    fn summary(xml: &XmlModel) -> impl PartialEq + std::fmt::Debug {
        let lines = xml.model().into_iter().flat_map(|model| {
            let span = |line| xml.span_in_xml(model.file().text.content_span(line));
            model
                .lines()
                .map(move |(line, it)| (it.text.clone(), model.shown_line(line), span(line)))
        });
        let findings = xml
            .findings
            .iter()
            .map(|it| (it.location.span, it.message.clone(), it.related.clone()));
        (findings.collect_vec(), lines.collect_vec())
    }

    fn edit(xml: &mut XmlModel, file: &mut TextFile, bytes: Range<usize>, new: &str) {
        let [start, end] = [bytes.start, bytes.end].map(|offset| file.text.position(offset));
        let edit = TextEdit::replace(Span::new(start, end), new);
        file.text.apply(&edit);
        xml.update(file.clone(), &edit);
    }

    proptest! {
        #![proptest_config(seeded_config(200))]

        #[test]
        fn each_keystroke_gives_what_a_fresh_reading_does(
            steps in prop::collection::vec((any::<[Index; 2]>(), select(PIECES), 0..4), 1..4)
        ) {
            let mut file = TextFile::new("m.xml", XML);
            let mut xml = XmlModel::new(file.clone());
            for ([place, length], piece, kind) in steps {
                let text = file.text.to_string();
                let tags: Vec<_> = text.match_indices(['<', '\n']).map(|(at, _)| at).collect();
                let anywhere = text.floor_char_boundary(place.index(text.len()));
                let at = if kind % 2 == 0 { *place.get(&tags) } else { anywhere };
                let end = text.floor_char_boundary(at + length.index(60));
                let typing = piece.char_indices().map(|(n, key)| (at + n..at + n, key.to_string()));
                let cut_and_undo = [(at..end, String::new()), (at..at, text[at..end].into())];
                let edits = if kind < 2 { typing.collect() } else { Vec::from(cut_and_undo) };
                for (bytes, new) in edits {
                    edit(&mut xml, &mut file, bytes, &new);
                    let fresh = XmlModel::new(file.clone());
                    prop_assert_eq!(summary(&xml), summary(&fresh), "{}", file.text.to_string());
                }
            }
        }
    }

    #[test]
    fn typing_a_new_member_never_reads_the_whole() {
        let (mut file, typed) =
            (TextFile::new("m.xml", XML), "\n<Constraint text='a = 2'></Constraint>");
        let (mut xml, at) = (XmlModel::new(file.clone()), XML.find("\n </Constraints>").unwrap());
        let first = xml.origins.iter().position(|origin| origin.is_member).unwrap();
        let runs = xml.origins[first].runs.clone();
        for (offset, key) in typed.char_indices() {
            edit(&mut xml, &mut file, at + offset..at + offset, &key.to_string());
            assert!(xml.difference.iter().all(|it| xml.error_in_outline(it).is_some()), "{offset}");
        }
        assert!(xml.model().unwrap().file().text.to_string().ends_with("d > 1\na = 2\n"));
        assert!(std::sync::Arc::ptr_eq(&runs, &xml.origins[first].runs));
    }
}
