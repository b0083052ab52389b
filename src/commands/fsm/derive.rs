use anyhow::ensure;

use super::subject::SubjectOptions;
use crate::commands::context::Context;
use crate::commands::options::FormatOptions;
use crate::commands::outcome::Outcome;
use crate::commands::request::Request;
use crate::fsm::SuiteFormat;
use crate::fsm::coverage::FaultKind;
use crate::fsm::derive::{self, Method, Options};

/// Derive a test suite, with its expected outputs
#[derive(Debug, clap::Args)]
pub struct Derive {
    #[command(flatten)]
    subject: SubjectOptions,
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// How many more states than the machine an implementation may have
    #[arg(long, value_name = "K", default_value_t = 0)]
    extra_states: usize,
    /// Instead of using a method, enumerate the faults of a circuit: stuck-at or input-permutation
    #[arg(long, value_enum, hide_possible_values = true, conflicts_with_all = ["method", "extra_states"])]
    faults: Option<FaultKind>,
    /// The random seed; another one gives another suite of about the same length
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    output: FormatOptions<SuiteFormat>,
}

impl Request for Derive {
    fn run(&self, context: &mut Context<'_>) -> anyhow::Result<Outcome> {
        let (subject, head) = self.subject.load(&[], context)?;
        let suite = if let Some(kind) = self.faults {
            ensure!(
                matches!(kind, FaultKind::StuckAt | FaultKind::InputPermutation),
                "`--faults` takes stuck-at or input-permutation here; omit it for a complete suite"
            );
            let fault_model = self.subject.load_fault_model(kind, &head, context)?;
            derive::for_faults(&subject, &fault_model, context.task())?
        } else {
            let options = Options {
                method: self.method,
                extra_states: self.extra_states,
                faulty: self.subject.faulty,
                seed: self.seed,
                budget: self.subject.budget(),
            };
            derive::derive(&subject, options, context.task())?
        };
        let default_stem = head.file().path.with_extension("tests");
        let output = self.output.create_output(suite.render(self.output.format()), &default_stem);
        Ok(Outcome::from_output(output)
            .with_summary(format!("Derived {}. Guarantee: {}.", suite.summary(), suite.guarantee))
            .with_notes(suite.remarks.iter().chain(&suite.masked_summary()))
            .with_success(suite.is_proved))
    }

    fn progress_title(&self) -> Option<&'static str> {
        Some("Deriving tests")
    }
}
