//! Runs the slow rules on one solver.

use super::{
    arithmetic_error, dead_value, invalid_test_row, redundant_constraint, unsatisfiable_model,
    unused_auxiliary,
};
use crate::acts::Model;
use crate::acts::logic::Problem;
use crate::acts::solver::{Prover, name_constraints};
use crate::diagnostic::{ANALYSIS_INCOMPLETE, Diagnostic, DiagnosticSink, Fix, Rule};
use crate::sat::StopReason;
use crate::task::{Cancelled, Task};
use crate::text::{Change, Span};

pub(super) struct Solving<'a> {
    pub prover: Prover<'a>,
    sink: &'a mut DiagnosticSink,
}

pub fn check_meaning(
    model: &Model,
    sink: &mut DiagnosticSink,
    task: &Task,
) -> Result<(), Cancelled> {
    unused_auxiliary::check(model, sink);
    for (declaration, excess) in model.declarations().filter_map(|it| Some((it, it.excess()?))) {
        let message = format!("{excess}, so the solver leaves out the constraints on it");
        sink.report(&ANALYSIS_INCOMPLETE, model.file().at(declaration.name_span()), message);
    }
    let problem = Problem::of(model, task)?;
    let mut solving = Solving { prover: Prover::of(&problem, task), sink };
    match solving.run() {
        Err((StopReason::Cancelled, _)) => return Err(Cancelled),
        Err((StopReason::OutOfBudget, missed)) => {
            let message = format!("the solver has spent its budget, so {missed} may be missed");
            let first = problem.constraints.first().map(|_| solving.span_of(0));
            solving.report(&ANALYSIS_INCOMPLETE, first.unwrap_or_default(), message, &[]);
        }
        Ok(()) => {}
    }
    Ok(())
}

/// The first reason that no suite can be generated: a conflict, or a mistake in the test set.
pub fn obstacle_to_tests(
    problem: &Problem<'_>,
    with_test_set: bool,
    task: &Task,
) -> Result<Option<Diagnostic>, StopReason> {
    let mut sink = DiagnosticSink::default();
    let mut solving = Solving { prover: Prover::of(problem, task), sink: &mut sink };
    if unsatisfiable_model::check(&mut solving)? && with_test_set {
        invalid_test_row::check(&mut solving, true)?;
    }
    Ok(sink.finish().into_iter().min_by_key(|finding| finding.location.span))
}

/// A slow finding moves with the text, so its fix is made for where it is now.
pub fn find_background_fix(model: &Model, finding: &Diagnostic) -> Option<Fix> {
    let (file, line) = (model.file(), finding.location.span.start.line);
    [&redundant_constraint::RULE, &unused_auxiliary::RULE].contains(&finding.rule).then(|| {
        Fix::suggestion(
            "Remove this line",
            Change::from_edit(file, file.text.delete_lines(line..line + 1)),
        )
    })
}

impl Solving<'_> {
    pub fn names(&self, blame: &[usize]) -> String {
        name_constraints(self.prover.problem(), blame)
    }

    /// Of a constraint's expression.
    pub fn span_of(&self, constraint: usize) -> Span {
        let problem = self.prover.problem();
        problem.model.expression_span(problem.constraints[constraint].line)
    }

    pub fn report(&mut self, rule: &'static Rule, span: Span, message: String, blame: &[usize]) {
        const MAX_RELATED: usize = 8;
        let file = self.prover.problem().model.file();
        let related: Vec<_> =
            blame.iter().take(MAX_RELATED).map(|&index| file.at(self.span_of(index))).collect();
        let report = self.sink.report(rule, file.at(span), message);
        related.into_iter().fold(report, |report, place| report.related(place, "because of this"));
    }

    /// Fails with what has not been looked at.
    fn run(&mut self) -> Result<(), (StopReason, &'static str)> {
        let missing = |what| move |stopped| (stopped, what);
        arithmetic_error::check(self).map_err(missing("any of its findings"))?;
        let is_satisfiable =
            unsatisfiable_model::check(self).map_err(missing("any of its findings"))?;
        invalid_test_row::check(self, is_satisfiable)
            .map_err(missing("invalid tests, dead values and redundant constraints"))?;
        if is_satisfiable {
            dead_value::check(self).map_err(missing("dead values and redundant constraints"))?;
            redundant_constraint::check(self).map_err(missing("redundant constraints"))?;
        }
        Ok(())
    }
}
