use crate::diagnostic::{DiagnosticSink, rule};
use crate::matrix::universe::Universe;

rule! {
    /// A line of a universe cannot be run.
    ///
    /// Its mts options are malformed, or its shell text leaves a quote open. The test keeps its number
    /// in a matrix, and finds nothing.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- universe
    /// -P["[a-z]" words]
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- universe
    /// -P["[a-z\]" words]
    /// ```
    RULE = "invalid-test-line", Warning
}

pub fn check(Universe { file, tests, .. }: &Universe, sink: &mut DiagnosticSink) {
    for test in tests {
        if let Err(reason) = &test.recipe {
            let place = file.at(file.text.content_span(test.line));
            sink.report(&RULE, place, format!("this test cannot be run: {reason}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn the_reason_is_given() {
        check(
            r#"
//- a.universe
-P['\`'] -C[it's fine]
-P["if\"]
^^^^^^^^^ invalid-test-line: this test cannot be run: its quote " is not closed, so `sh` cannot read it
-P[a
^^^^ invalid-test-line: this test cannot be run: `-P[` has no closing `]`
-Q[a]
^^^^^ invalid-test-line: this test cannot be run: mts has no option `-Q[…]`
-F[a]
^^^^^ invalid-test-line: this test cannot be run: expected two names in `-F`, as in `-F[out.c|t1.c]`
"#,
        );
    }
}
