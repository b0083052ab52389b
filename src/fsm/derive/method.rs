use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::Options;
use crate::fsm::Subject;
use crate::fsm::context::Faulty;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The shortest complete suite that Faultsmith can find
    #[default]
    Complete,
    /// The shortest suite that takes every transition; not complete
    Tour,
    /// The W-method
    W,
    /// The partial W-method
    Wp,
    /// Harmonized state identifiers
    Hsi,
    /// In context: tries each output mutant of the head
    Enumeration,
    /// In context: complete for the submachines of the composition's mutation machine
    MutationMachine,
    /// In context: a shortest test for each way out of the embedded equivalent
    EmbeddedEquivalent,
}

impl Method {
    /// The default comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn needs_context(self) -> bool {
        matches!(self, Self::Enumeration | Self::MutationMachine | Self::EmbeddedEquivalent)
    }

    pub(super) fn require_fit(self, subject: &Subject, options: Options) -> Result<(), String> {
        let is_alone = subject.system().is_none();
        let counts_states =
            matches!(self, Self::W | Self::Wp | Self::Hsi) || is_alone && self == Self::Complete;
        match () {
            () if is_alone && self.needs_context() => Err(format!(
                "the method `{self}` needs a tail machine; give one with `--context`, or use `complete`"
            )),
            () if is_alone && options.faulty != Faulty::Head => {
                Err("`--faulty` needs `--context`".into())
            }
            () if options.extra_states > 0 && !counts_states => Err(format!(
                "{}`{self}` has no guarantee about extra states; use `--method {}` with `--extra-states`",
                if is_alone { "" } else { "in context, " },
                if is_alone { Self::Complete } else { Self::Hsi },
            )),
            () => Ok(()),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.to_possible_value().expect("none is hidden").get_name())
    }
}
