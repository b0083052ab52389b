use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How many parameters a combination has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "usize")]
pub struct Strength(usize);

#[derive(Debug, thiserror::Error)]
#[error("a strength is from 1 to {}", Strength::MAX)]
pub struct OutOfRange;

impl Strength {
    pub const MAX: usize = 6;

    pub fn get(self) -> usize {
        self.0
    }
}

impl Default for Strength {
    fn default() -> Self {
        Self(2)
    }
}

impl TryFrom<usize> for Strength {
    type Error = OutOfRange;

    fn try_from(number: usize) -> Result<Self, OutOfRange> {
        (1..=Self::MAX).contains(&number).then_some(Self(number)).ok_or(OutOfRange)
    }
}

impl FromStr for Strength {
    type Err = OutOfRange;

    fn from_str(text: &str) -> Result<Self, OutOfRange> {
        text.parse::<usize>().map_err(|_| OutOfRange)?.try_into()
    }
}
