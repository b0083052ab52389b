//! What a suite tests: a machine alone, or one that is observed only through a tail.

use super::context::{Misfit, System};
use super::{LoadError, Machine, MachineFile};
use crate::task::Task;
use crate::text::message_format;

#[derive(Debug)]
pub struct Subject {
    /// The names of the files.
    pub name: String,
    pub tail_name: Option<String>,
    /// What the user should know about how they were read.
    pub remarks: Vec<String>,
    parts: Parts,
}

#[derive(Debug)]
enum Parts {
    Alone(Machine),
    InContext(Box<System>),
}

#[derive(Debug, thiserror::Error)]
pub enum SubjectError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error("{head} does not fit {tail}: {reason}")]
    Misfit { head: String, tail: String, reason: String },
}

impl Subject {
    /// `inputs` are vectors that a wide table's alphabet must have.
    pub fn load(
        machine: &MachineFile,
        tail: Option<&MachineFile>,
        inputs: &[&str],
        task: &Task,
    ) -> Result<Self, SubjectError> {
        let head = machine.load(inputs, task)?;
        let (name, mut remarks) = (head.name, head.remarks);
        let Some(tail) = tail else {
            return Ok(Self { name, tail_name: None, remarks, parts: Parts::Alone(head.machine) });
        };
        let signals: Vec<_> = head.machine.outputs().map(|o| head.machine.output_name(o)).collect();
        let tail = tail.load(&signals, task)?;
        remarks.extend(tail.remarks.iter().map(|remark| format!("in {}, {remark}", tail.name)));
        let inputs = tail.machine.inputs().take(4).map(|input| tail.machine.input_name(input));
        let examples = message_format::join_code_list(inputs.map(message_format::truncate), "and");
        let misfit =
            |reason| SubjectError::Misfit { head: name.clone(), tail: tail.name.clone(), reason };
        let system = System::new(head.machine, tail.machine)
            .map_err(|reason| misfit(explain(reason, &examples)))?;
        if system.composition.transitions().next().is_none() {
            return Err(misfit(
                "the tail's reset state specifies none of the head's first outputs".into(),
            ));
        }
        if system.is_blocked() {
            remarks.push(
                "the tail does not specify all that the head gives it, and no test goes there"
                    .into(),
            );
        }
        Ok(Self {
            name,
            tail_name: Some(tail.name),
            remarks,
            parts: Parts::InContext(system.into()),
        })
    }

    /// The machine that gets the inputs.
    pub fn head(&self) -> &Machine {
        match &self.parts {
            Parts::Alone(machine) => machine,
            Parts::InContext(system) => &system.head,
        }
    }

    /// The machine that a test sees.
    pub fn observed(&self) -> &Machine {
        self.system().map_or(self.head(), |system| &system.composition)
    }

    pub fn system(&self) -> Option<&System> {
        match &self.parts {
            Parts::Alone(_) => None,
            Parts::InContext(system) => Some(system),
        }
    }
}

fn explain(misfit: Misfit, tail_inputs: &str) -> String {
    match misfit {
        Misfit::OpenOutput(step) => {
            format!("{step}, which does not say what the tail gets; write each `-` as 0 or 1")
        }
        Misfit::ForeignOutput(step) => {
            format!("{step}, but the tail's inputs are such as {tail_inputs}")
        }
        Misfit::TooLarge => format!(
            "the head's states times its inputs times the tail's states are over {} million",
            System::MAX_CELLS / 1_000_000,
        ),
    }
}
