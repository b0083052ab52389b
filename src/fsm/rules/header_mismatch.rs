use crate::diagnostic::{DiagnosticSink, Fix, rule};
use crate::fsm::StateGraph;
use crate::fsm::kiss2::Table;
use crate::fsm::kiss2::syntax::Keyword;
use crate::text::{Change, TextEdit, message_format};

rule! {
    /// A count in the header disagrees with the rows, or a second `.r` with the first.
    ///
    /// Faultsmith trusts the rows, but other tools trust the header. A wrong count may also mean that
    /// a row is missing or that a state is misspelt.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// .s 2
    /// - idle idle 0
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// .s 1
    /// - idle idle 0
    /// ```
    RULE = "header-mismatch", Warning
}

pub(super) fn check(table: &Table<'_>, sink: &mut DiagnosticSink) {
    for directive in table.directives() {
        let (actual, noun) = match directive.keyword {
            Keyword::Inputs => (table.input_width(), "input bit"),
            Keyword::Outputs => (table.output_width(), "output bit"),
            Keyword::Rows => (table.transitions().len(), "row"),
            Keyword::States => (table.states().len(), "state"),
            _ => continue,
        };
        if directive.argument.parse() == Ok(actual) {
            continue;
        }
        let (keyword, counted) =
            (directive.keyword.name(), message_format::pluralize(actual, noun));
        let message =
            format!("`{keyword}` says {}, but the table has {counted}", directive.argument);
        sink.report(&RULE, table.file().at(directive.span), message).fix(|| {
            let edit = TextEdit::replace(directive.span, actual.to_string());
            Fix::safe(
                format!("Change to `{keyword} {actual}`"),
                Change::from_edit(table.file(), edit),
            )
        });
    }

    let mut resets =
        table.directives().iter().filter(|directive| directive.keyword == Keyword::Reset);
    let Some(first) = resets.next() else { return };
    for other in resets.filter(|other| other.argument != first.argument) {
        let line = first.span.start.line + 1;
        let message = format!("the reset state is already `{}`, from line {line}", first.argument);
        sink.report(&RULE, table.file().at(other.span), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check, check_fix};

    #[test]
    fn the_rows_are_the_truth() {
        check(
            "
//- m.kiss2
.i 3
   ^ header-mismatch: `.i` says 3, but the table has 1 input bit
.o 1
.p 1
   ^ header-mismatch: `.p` says 1, but the table has 2 rows
.s 2
.r a
.r b
   ^ header-mismatch: the reset state is already `a`, from line 5
- a b 0
- b a 1
",
        );
    }

    #[test]
    fn the_count_can_be_corrected() {
        check_fix(
            "Change to `.p 1`",
            "//- m.kiss2\n.p $07\n- a a 0\n",
            "//- m.kiss2\n.p 1\n- a a 0\n",
        );
    }
}
