//! One layout for KISS2: single blanks in directives, and rows in columns.

use super::Kiss2;
use super::syntax::{Item, Keyword, ParsedLine};
use crate::text::{TextEdit, diff, is_whitespace, message_format};

impl Kiss2 {
    /// Broken lines, and what is outside the table, are left as they are.
    pub fn format(&self) -> Vec<TextEdit> {
        let lines: Vec<_> = self.lines.iter().map(|line| &*line.parsed).collect();
        let position = |wanted| {
            lines.iter().position(
                |parsed| matches!(parsed.item, Item::Directive(keyword, _) if keyword == wanted),
            )
        };
        let table =
            position(Keyword::Start).unwrap_or(0)..=position(Keyword::End).unwrap_or(lines.len());
        let is_ours = |&(number, parsed): &(usize, &&ParsedLine)| {
            table.contains(&number) && parsed.error.is_none()
        };

        let mut widths = [0; 4];
        for (_, parsed) in lines.iter().enumerate().filter(is_ours) {
            for (width, &field) in
                widths.iter_mut().zip(parsed.row().iter().flat_map(|row| &row.fields))
            {
                *width = parsed.slice(field).chars().count().max(*width);
            }
        }
        let laid_out = lines.iter().enumerate().map(|line| {
            if is_ours(&line) { lay_out(line.1, widths) } else { line.1.text.to_string() }
        });
        diff::compute_layout_edits(&self.file.text, laid_out)
    }
}

pub(super) fn lay_out(parsed: &ParsedLine, widths: [usize; 4]) -> String {
    let (code, comment) = parsed.text.split_at(parsed.text.find('#').unwrap_or(parsed.text.len()));
    let fields = code.split(is_whitespace).filter(|field| !field.is_empty());
    let mut parts: Vec<_> = match parsed.row() {
        Some(_) => fields
            .zip(widths)
            .map(|(field, width)| message_format::pad_right(field, width))
            .collect(),
        None => fields.map(String::from).collect(),
    };
    parts.push(comment.into());
    parts.join(" ").trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::Kiss2;
    use crate::text::TextFile;

    #[test]
    fn rows_line_up_and_a_second_pass_changes_nothing() {
        let machine = Kiss2::new(TextFile::new(
            "m.kiss2",
            "  #  a  note\n.i\t1\n0 idle   b 1# why\n 1  b idle 0\n1  x\n.e\nthe  end",
        ));
        let formatted = machine.file.text.edited(&machine.format()).to_string();
        assert_eq!(
            formatted,
            "#  a  note\n.i 1\n0 idle b    1 # why\n1 b    idle 0\n1  x\n.e\nthe  end\n"
        );
        assert_eq!(Kiss2::new(TextFile::new("m.kiss2", &formatted)).format(), []);
    }
}
