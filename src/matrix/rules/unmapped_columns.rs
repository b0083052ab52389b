use crate::diagnostic::{DiagnosticSink, rule};
use crate::matrix::{Labelled, Unmapped};

rule! {
    /// It cannot be told which fault each column of a matrix is.
    ///
    /// Column N is the Nth fault of the header, unless `MATRIX.columns.json` has the ids. Where the
    /// counts differ, any name would be a guess. Run the matrix again, or write that file.
    ///
    /// Bad:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //- fault-matrix
    /// 1 listversions
    /// 1 listtests
    /// -P[2024 2]
    /// unitest0:
    /// v1:
    /// 0
    /// ```
    ///
    /// Good:
    ///
    /// ```text
    /// //- FaultSeeds.h
    /// //- fault-matrix
    /// 1 listversions
    /// 1 listtests
    /// -P[2024 2]
    /// unitest0:
    /// v1:
    /// 0
    /// //- fault-matrix.columns.json
    /// {"format": 1, "columns": ["F_HD_1"]}
    /// ```
    RULE = "unmapped-columns", Warning
}

pub(super) fn check(matrix: &Labelled<'_>, sink: &mut DiagnosticSink) {
    let file = matrix.file;
    if let (Err(reason @ Unmapped::Mismatch(_)), []) = (&matrix.ids, &file.problems[..]) {
        sink.report(&RULE, file.place(file.header_line), reason.to_string());
    }
}
