use crate::diagnostic::{DiagnosticSink, SYNTAX_ERROR};
use crate::fsm::StateGraph;
use crate::fsm::dot::Graph;
use crate::fsm::kiss2::Table;

pub(super) fn check_graph(graph: Graph<'_>, sink: &mut DiagnosticSink) {
    for (span, message) in graph.errors() {
        sink.report(&SYNTAX_ERROR, graph.file().at(*span), &**message);
    }
}

pub(super) fn check_table(table: &Table<'_>, sink: &mut DiagnosticSink) {
    for (line, parsed) in table.broken_lines() {
        if let Some(error) = &parsed.error {
            sink.report(
                &SYNTAX_ERROR,
                table.file().at(error.columns.on(line)),
                error.message.clone(),
            );
        }
    }
    for &span in table.rows_past_end() {
        sink.report(&SYNTAX_ERROR, table.file().at(span), "expected no row after the table's `.e`");
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn broken_lines_say_what_was_expected() {
        check(
            "
//- m.kiss2
A traffic light
^^^^^^^^^^^^^^^ syntax-error: expected a row or a directive; a comment starts with `#`
.i two
^^^^^^ syntax-error: expected one number after `.i`
.inputs 1
^^^^^^^ syntax-error: expected one of the directives `.i`, `.o`, `.p`, `.s`, `.r` and `.e`
x a b 0
^ syntax-error: expected `0`, `1` or `-`, but found `x`
1 b a
    ^ syntax-error: expected output bits after `a`
0 b a 1 0
        ^ syntax-error: expected the end of the row, after input, source, target and output
.e
1 a a 0
^^^^^^^ syntax-error: expected no row after the table's `.e`
The end.
",
        );
    }

    #[test]
    fn other_tools_forms_are_read() {
        check(
            "
//- m.blif
.model light
.inputs go
.start_kiss
.I 1 # bits
.ilb go
1\tANY\t10\t1
0 10 01 -\r
0 01 * 0
.end_kiss
.names go out
1 1
",
        );
    }
}
