use serde::Serialize;

use super::{FaultKind, FaultModel};
use crate::fsm::sequences::{self, Test};
use crate::fsm::{Subject, suite};
use crate::text::message_format;

#[derive(Serialize)]
pub struct Coverage {
    pub faults: FaultKind,
    pub length: usize,
    pub found: usize,
    /// The faults that pass, and that some test would find.
    pub survivors: Vec<String>,
    /// The faults that no test can find.
    pub masked: Vec<String>,
    /// In context and for output faults, this counts mutants with any number of faults. Nothing if the
    /// solver's budget ran out.
    #[serde(rename = "complete")]
    pub is_complete: Option<bool>,
    pub mutant: Option<SurvivingMutant>,
    pub notes: Vec<String>,
    #[serde(skip)]
    size: String,
    #[serde(skip)]
    noun: &'static str,
    #[serde(skip)]
    counts_mutants: bool,
}

#[derive(Serialize)]
pub struct SurvivingMutant {
    pub faults: Vec<String>,
    /// One that it fails, in the text format.
    pub test: String,
}

impl Coverage {
    pub(super) fn new(subject: &Subject, model: &FaultModel, tests: &[Test]) -> Self {
        Self {
            faults: model.kind(),
            length: sequences::length(tests),
            found: 0,
            survivors: Vec::new(),
            masked: Vec::new(),
            is_complete: None,
            mutant: None,
            notes: subject.remarks.iter().cloned().chain(model.remark()).collect(),
            size: suite::size(tests),
            noun: model.noun(),
            counts_mutants: subject.system().is_some() && model.kind() == FaultKind::Output,
        }
    }

    pub fn text(&self) -> String {
        let findable = self.found + self.survivors.len();
        let share = message_format::format_percentage(self.found, findable);
        let faults = message_format::pluralize(findable, self.noun);
        let mut text = format!(
            "Suite: {}\nFound: {} of {faults} that a test can find ({share})\n",
            self.size, self.found
        );
        text += &list("Survivors", &self.survivors);
        text += &list("No test can find", &self.masked);
        if let Some(SurvivingMutant { faults, test }) = &self.mutant {
            text += &list("Not complete. This mutant passes; its wrong outputs", faults);
            text += &format!("It would fail: {test}\n");
        } else if self.counts_mutants {
            text += match self.is_complete {
                Some(true) => "Complete: every output mutant that changes the composition fails.\n",
                Some(false) => "Not complete.\n",
                None => "Not proved complete: the solver's budget ran out.\n",
            };
        }
        text.extend(self.notes.iter().map(|note| format!("Note: {note}.\n")));
        text
    }
}

fn list(title: &str, faults: &[String]) -> String {
    message_format::format_titled_list(title, faults.len(), faults)
}
