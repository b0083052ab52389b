//! The rules on matrices and universes, and on faults by what a matrix says of them.

mod easy_fault;
mod invalid_test_line;
mod matrix_shape;
mod unexposed_fault;
mod unmapped_columns;

pub use invalid_test_line::check as check_universe;
pub use unexposed_fault::RULE as UNEXPOSED_FAULT;

use super::{Exposure, Labelled, Percent, filter};
use crate::diagnostic::{DiagnosticBuilder, DiagnosticSink, Fix, Rule};
use crate::faults::list::Note;
use crate::faults::{FaultId, Version};
use crate::text::Location;

pub static RULES: &[&Rule] = &[
    &matrix_shape::RULE,
    &unmapped_columns::RULE,
    &invalid_test_line::RULE,
    &easy_fault::RULE,
    &unexposed_fault::RULE,
];

/// A fault that has no mark yet, and what a matrix says of it.
pub struct Measured<'a> {
    pub version: &'a Version,
    pub id: &'a FaultId,
    pub location: Location,
    pub exposure: Exposure,
    pub matrix: &'a Labelled<'a>,
}

pub fn check_matrix(matrix: &Labelled<'_>, sink: &mut DiagnosticSink) {
    matrix_shape::check(matrix.file, sink);
    unmapped_columns::check(matrix, sink);
}

pub fn check_fault(fault: &Measured<'_>, limit: Percent, sink: &mut DiagnosticSink) {
    easy_fault::check(fault, limit, sink);
    unexposed_fault::check(fault, sink);
}

impl Measured<'_> {
    fn matrix_name(&self) -> &str {
        self.matrix.file.file.name()
    }

    /// Whether a fault goes is the seeder's choice, so a mark is never applied unseen.
    fn offer_mark(&self, report: DiagnosticBuilder<'_>, mark: Note) {
        let file = self.matrix.file;
        report.related(file.place(file.header_line), "the matrix").fixes(|| {
            let change = filter::mark(self.version, self.id, mark).ok()?;
            Some(Fix::suggestion(format!("Mark `{}` as {mark}", self.id), change))
        });
    }
}
