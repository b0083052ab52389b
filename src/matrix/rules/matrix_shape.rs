use crate::diagnostic::{DiagnosticSink, rule};
use crate::matrix::MatrixFile;

rule! {
    /// The counts of a matrix disagree with its cells, or a cell is missing, repeated or not 0 or 1.
    ///
    /// No figure is taken from such a matrix. Rows and columns may come in any order.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- fault-matrix
    /// 1 listversions
    /// 1 listtests
    /// -P[2024 2]
    /// unitest0:
    /// v1:
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- fault-matrix
    /// 1 listversions
    /// 1 listtests
    /// -P[2024 2]
    /// unitest0:
    /// v1:
    /// 0
    /// ```
    RULE = "matrix-shape", Error
}

pub(super) fn check(file: &MatrixFile, sink: &mut DiagnosticSink) {
    for (line, message) in &file.problems {
        sink.report(&RULE, file.place(*line), message);
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn each_mistake_is_shown_at_its_place() {
        check(
            "
//- fault-matrix
2 listversions
3 listtests
^^^^^^^^^^^ matrix-shape: this counts 3 tests, but the matrix lacks `unitest2`
unitest0:
^^^^^^^^^ matrix-shape: `unitest0` lacks `v2`
v1:
2
^ matrix-shape: expected 0 or 1, not `2`
v1:
^^^ matrix-shape: `v1` stands twice for this test
0
unitest1:
v1:
^^^ matrix-shape: expected 0 or 1 after this label
v2:
1
1
^ matrix-shape: expected a label such as `v1:` or `unitest0:`, not `1`
v3:
^^^ matrix-shape: there is no `v3` among 2 versions, which count from 1
0
unitest1:
^^^^^^^^^ matrix-shape: `unitest1` stands twice
unitest3:
^^^^^^^^^ matrix-shape: there is no `unitest3` among 3 tests, which count from 0
",
        );
    }
}
