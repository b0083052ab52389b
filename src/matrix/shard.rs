//! A run that is spread over several processes. Each takes every Nth fault.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Matrix;
use super::results::{Outcome, Results};
use crate::faults::Refusal;
use crate::text::{TextFile, message_format};

const FORMAT: u32 = 1;
const MAX_SHARDS: usize = 100_000;

/// `K/N`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Share {
    number: usize,
    count: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Shard {
    #[serde(rename = "faultsmithShard")]
    format: u32,
    share: Share,
    /// Equal for shards with the same sources, tests, inputs and commands.
    pub fingerprint: String,
    results: Results,
}

impl Share {
    pub fn holds(self, column: usize) -> bool {
        column % self.count + 1 == self.number
    }
}

impl Shard {
    pub fn new(share: Share, fingerprint: u128, results: Results) -> Self {
        Self { format: FORMAT, share, fingerprint: format!("{fingerprint:032x}"), results }
    }

    pub fn looks_like(mut lines: impl Iterator<Item: AsRef<str>>) -> bool {
        lines.next().is_some_and(|line| line.as_ref().starts_with("{\"faultsmithShard\""))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("the keys are numbers and names") + "\n"
    }

    pub fn parse(file: &TextFile) -> Result<Self, Refusal> {
        let refusal = |why| Refusal(format!("{} is not a whole shard: {why}", file.path.display()));
        let shard: Self = serde_json::from_str(&file.text.to_string())
            .map_err(|error| refusal(error.to_string()))?;
        let Results { listing, tests, faults, .. } = &shard.results;
        let is_sound = |(column, (_, outcome)): (usize, &(_, Outcome))| match outcome {
            Outcome::NotRun => !shard.share.holds(column),
            Outcome::Ran(found) => found.values().flatten().all(|test| test < tests),
            Outcome::NotBuilt(_) => true,
        };
        if shard.format != FORMAT {
            return Err(refusal(format!("its format {} needs a later Faultsmith", shard.format)));
        }
        Matrix::require_within_limits(*tests, faults.len()).map_err(refusal)?;
        if *tests > listing.len() || !faults.iter().enumerate().all(is_sound) {
            return Err(refusal("its results do not fit its tests and faults".into()));
        }
        Ok(shard)
    }
}

/// Takes each shard of one run, once. A test that any of them ignores counts for no fault.
pub fn merge(files: &[TextFile]) -> Result<Results, Refusal> {
    let shards = files.iter().map(Shard::parse).collect::<Result<Vec<_>, _>>()?;
    let first = shards.first().ok_or_else(|| Refusal("there are no shards".into()))?;
    let run = |Shard { share, fingerprint, results, .. }: &Shard| {
        (share.count, fingerprint.clone(), results.tests, results.faults.len())
    };
    let (mut merged, mut seen) = (first.results.clone(), BTreeMap::new());
    for (shard, path) in shards.iter().zip(files.iter().map(|file| file.path.display())) {
        if run(shard) != run(first) {
            return Err(Refusal(format!(
                "{path} is not of the same run as {}: the sources, tests, inputs, commands or \
                 number of shards differ",
                files[0].path.display()
            )));
        }
        if let Some(other) = seen.insert(shard.share.number, path.to_string()) {
            return Err(Refusal(format!("{other} and {path} are both shard {}", shard.share)));
        }
        merged.ignored.extend(&shard.results.ignored);
        let faults = shard.results.faults.iter().enumerate();
        for (column, fault) in faults.filter(|&(column, _)| shard.share.holds(column)) {
            merged.faults[column] = fault.clone();
        }
    }
    let missing = (1..=first.share.count).filter(|number| !seen.contains_key(number));
    match message_format::join_list(missing.map(|number| Share { number, ..first.share }), "and") {
        missing if missing.is_empty() => Ok(merged),
        missing => Err(Refusal(format!("a shard is missing: {missing}"))),
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let share = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        share
            .filter(|share| (1..=share.count).contains(&share.number) && share.count <= MAX_SHARDS)
            .ok_or_else(|| format!("expected K/N, with 1 ≤ K ≤ N ≤ {MAX_SHARDS}"))
    }
}

impl TryFrom<String> for Share {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Share> for String {
    fn from(share: Share) -> Self {
        share.to_string()
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
