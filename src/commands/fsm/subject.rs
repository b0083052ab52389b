//! The options that select the system under test and its fault model.

use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};

use super::files::load_machine;
use crate::commands::context::Context;
use crate::fsm::context::{Budget, Faulty};
use crate::fsm::coverage::{Circuit, FaultKind, FaultModel};
use crate::fsm::{MachineFile, Subject};

#[derive(Debug, clap::Args)]
pub struct SubjectOptions {
    /// A KISS2 or DOT file
    machine: PathBuf,
    /// The tail machine: it receives this machine's outputs, and only its outputs are observed
    #[arg(long, value_name = "TAIL")]
    context: Option<PathBuf>,
    /// With --context, the machine that may have output faults
    #[arg(long, value_enum, default_value_t, requires = "context")]
    pub faulty: Faulty,
    /// The circuit, in BLIF [default: the two-level logic of the table]
    #[arg(long, value_name = "FILE", requires = "faults")]
    netlist: Option<PathBuf>,
    /// With --context, the solver's limit of conflicts per query
    #[arg(long, value_name = "CONFLICTS", default_value_t = Budget::default().0)]
    budget: u32,
}

impl SubjectOptions {
    /// Returns the subject and its head machine's file. The subject's alphabet includes `inputs`.
    pub fn load(
        &self,
        inputs: &[&str],
        context: &mut Context<'_>,
    ) -> anyhow::Result<(Subject, MachineFile)> {
        let head = load_machine(&self.machine, context)?;
        let tail = self.context.as_deref().map(|path| load_machine(path, context)).transpose()?;
        Ok((Subject::load(&head, tail.as_ref(), inputs, context.task())?, head))
    }

    pub fn budget(&self) -> Budget {
        Budget(self.budget)
    }

    pub fn load_fault_model(
        &self,
        kind: FaultKind,
        head: &MachineFile,
        context: &mut Context<'_>,
    ) -> anyhow::Result<FaultModel> {
        ensure!(
            kind == FaultKind::Output || self.faulty == Faulty::Head,
            "`--faulty` applies only to output faults; other faults are in the head machine"
        );
        Ok(match kind {
            FaultKind::StuckAt => FaultModel::StuckAt(self.load_circuit(head, context)?),
            FaultKind::InputPermutation => {
                FaultModel::InputPermutation(self.load_circuit(head, context)?)
            }
            FaultKind::Output | FaultKind::Transfer if self.netlist.is_some() => {
                bail!("`--netlist` is for `--faults stuck-at` and `input-permutation`")
            }
            FaultKind::Output => FaultModel::Output(self.faulty),
            FaultKind::Transfer => FaultModel::Transfer,
        })
    }

    fn load_circuit(
        &self,
        head: &MachineFile,
        context: &mut Context<'_>,
    ) -> anyhow::Result<Circuit> {
        match (&self.netlist, head) {
            (Some(path), _) => Circuit::of_blif(&context.read_file(path)?.text.to_string())
                .with_context(|| context.environment.format_path(path)),
            (None, MachineFile::Kiss2(table)) => Ok(Circuit::of_table(&table.table())),
            (None, MachineFile::Dot(_)) => {
                bail!("a circuit's faults need a KISS2 table, whose symbols are bits")
            }
        }
    }
}
