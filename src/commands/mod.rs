//! Every command, for both front ends.
//!
//! A command is a request type and a function from that request to an outcome. It reads files
//! through a context and writes none: the writer applies the outcome. A front end parses an
//! [`Invocation`], calls [`execute`] and presents the [`Report`].

mod check;
mod context;
mod environment;
mod explain;
mod fault;
mod format;
mod fsm;
mod matrix;
mod model;
mod options;
mod outcome;
pub mod registry;
mod request;
mod rewrite;
pub mod writer;

use context::Context;
pub use environment::{Editor, Environment};
pub use outcome::{Focus, Report, Status};
pub use registry::Invocation;

/// Runs the request of `invocation`, and writes its result.
pub fn execute(invocation: &Invocation, environment: &Environment<'_>) -> anyhow::Result<Report> {
    let _span = tracing::info_span!("command", name = invocation.name).entered();
    tracing::debug!(request = ?invocation.request, "started");
    let start_time = std::time::Instant::now();

    let mut context = Context::new(environment, invocation.output.as_deref())?;
    let mut outcome = invocation.request.run(&mut context)?;
    let target = context.target();
    outcome.report.warnings.extend(context.into_warnings());
    let report = writer::write_outcome(outcome, target, &invocation.options, environment)?;

    tracing::info!(elapsed = ?start_time.elapsed(), status = ?report.status, "finished `{}`", invocation.name);
    Ok(report)
}
