use crate::diagnostic::{DiagnosticSink, rule};
use crate::fsm::StateGraph;
use crate::fsm::kiss2::Table;
use crate::fsm::kiss2::syntax::Row;
use crate::text::message_format;

rule! {
    /// A row's input or output has another number of bits than the table's.
    ///
    /// The table's width is that of `.i` or `.o` if any row has it, and otherwise that of most rows.
    ///
    /// Bad:
    ///
    /// ```kiss2
    /// .i 2
    /// 0- on on 0
    /// 1  on on 1
    /// ```
    ///
    /// Good:
    ///
    /// ```kiss2
    /// .i 2
    /// 0- on on 0
    /// 1- on on 1
    /// ```
    RULE = "cube-width", Error
}

pub(super) fn check(table: &Table<'_>, sink: &mut DiagnosticSink) {
    let sides =
        [(Row::INPUT, "input", table.input_width()), (Row::OUTPUT, "output", table.output_width())];
    for row in table.transitions().iter().filter(|row| !row.is_sound && row.is_whole) {
        for (field, side, width) in
            sides.into_iter().filter(|side| table.syntax(row).width(side.0) != side.2)
        {
            let bits = message_format::pluralize(table.syntax(row).width(field), "bit");
            let message = format!("this {side} has {bits}, but the table's {side}s have {width}");
            sink.report(&RULE, table.file().at(table.field_span(row, field)), message);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn the_header_or_else_most_rows_decide() {
        check(
            "
//- m.kiss2
.i 2
00 a a 0
1 a a 1
^ cube-width: this input has 1 bit, but the table's inputs have 2
01 a a 11
       ^^ cube-width: this output has 2 bits, but the table's outputs have 1
",
        );
    }
}
