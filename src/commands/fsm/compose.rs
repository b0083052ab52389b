//! The commands that compute a machine from a head machine and a tail machine.

use std::path::PathBuf;

use super::files::{MachineOutputOptions, load_machine};
use crate::commands::context::Context;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::fsm::context::{Embedding, System, embedded_equivalent};
use crate::fsm::{Drawing, MachineFormat, Subject};
use crate::text::message_format;

/// Write the serial composition of a head machine and a tail machine
#[derive(Debug, clap::Args)]
pub struct Compose {
    #[command(flatten)]
    pair: PairOptions,
}

/// Write the embedded equivalent: every behavior of the head that leaves the composition unchanged
#[derive(Debug, clap::Args)]
pub struct Embedded {
    #[command(flatten)]
    pair: PairOptions,
    /// Keep only the largest part in which each specified input has a transition
    #[arg(long)]
    reduced: bool,
    /// Write the k-approximation, which allows any behavior after this many inputs
    #[arg(long, value_name = "K")]
    depth: Option<usize>,
}

#[derive(Debug, clap::Args)]
struct PairOptions {
    /// The machine that receives the inputs
    head: PathBuf,
    /// The machine that receives the head's outputs
    tail: PathBuf,
    #[command(flatten)]
    output: MachineOutputOptions,
}

impl Request for Compose {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        self.pair.compute("composed", context, |system| Ok(Drawing::from(&system.composition)))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Composing machines")
    }
}

impl Request for Embedded {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let embedding = Embedding { is_reduced: self.reduced, depth: self.depth };
        let task = context.task();
        self.pair.compute("embedded", context, |system| {
            Ok(embedded_equivalent(system, embedding, task)?)
        })
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Computing the embedded equivalent")
    }
}

impl PairOptions {
    /// Writes what `compute_machine` returns, by default to the head's name with `suffix`.
    fn compute(
        &self,
        suffix: &str,
        context: &mut Context<'_>,
        compute_machine: impl FnOnce(&System) -> anyhow::Result<Drawing>,
    ) -> anyhow::Result<Outcome> {
        let head = load_machine(&self.head, context)?;
        let tail = load_machine(&self.tail, context)?;
        let subject = Subject::load(&head, Some(&tail), &[], context.task())?;
        let drawing = compute_machine(subject.system().expect("the subject has a tail"))?;

        // DOT can hold the symbols of either machine.
        let source = if tail.format() == MachineFormat::Dot { &tail } else { &head };
        let text = self.output.render(&drawing, source)?;
        let output =
            self.output.create_output(text, source, &head.file().path.with_extension(suffix));
        let state_count = message_format::pluralize(drawing.states.len(), "state");
        let transition_count = message_format::pluralize(drawing.edges.len(), "transition");
        Ok(Outcome::from_output(output)
            .with_summary(format!("The result has {state_count} and {transition_count}."))
            .with_notes(&subject.remarks))
    }
}
