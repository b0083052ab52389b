//! Tells an open node from the proved nodes of all other states, by the cheapest identifier.

use super::draft::{Draft, Place};
use super::evidence::Node;
use super::search::Search;
use super::strategy::Weights;
use crate::fsm::derive::identifiers::Identifier;
use crate::fsm::derive::separators::Separators;

/// How often in an attempt a better identifier is sought for each state.
const REFRESHES: usize = 6;
/// About what it costs to tell two open nodes apart afterwards.
const SEPARATION: f32 = 2.0;

pub struct Identifiers<'a> {
    separators: &'a Separators<'a>,
    weights: Option<Weights>,
    /// For each state, those for which the other states have been tested.
    usable: Vec<Vec<Identifier>>,
    /// For each state, the count of proved transitions from which to search again.
    stale_at: Vec<usize>,
}

impl<'a> Identifiers<'a> {
    pub fn new(
        separators: &'a Separators<'a>,
        harmonized: Vec<Identifier>,
        weights: Option<Weights>,
    ) -> Self {
        let stale_at = vec![0; harmonized.len()];
        let usable = harmonized.into_iter().map(|identifier| vec![identifier]).collect();
        Self { separators, weights, usable, stale_at }
    }

    /// Prefers an identifier that tells the node from `passed` too.
    pub fn identify(&mut self, draft: &mut Draft<'_>, place: Place<'_>, passed: &[Place<'_>]) {
        let node = draft.node(place);
        if node.is_some_and(|node| draft.evidence.is_identified(node)) {
            return;
        }
        let state = draft.machine.after(place.0, place.1);
        let tailored = self.weights.and_then(|weights| self.search(draft, place, weights));
        let usable = &self.usable[state.index()];
        let cheapest = match (&tailored, &usable[..]) {
            (Some(nothing), _) if nothing.is_empty() => nothing,
            (None, [only]) => only,
            _ => {
                let passed: Vec<_> = passed.iter().filter_map(|&other| draft.node(other)).collect();
                let priced =
                    tailored.iter().chain(usable).map(|it| (cost(draft, place, it, &passed), it));
                priced.min_by(|a, b| a.0.total_cmp(&b.0)).expect("one is harmonized").1
            }
        };
        cheapest.iter().for_each(|inputs| draft.add(place, inputs));
        draft.add(place, &[]);
        draft.evidence.mark_identified(draft.node(place).expect("it has been added"));
    }

    /// Adds to the usable identifiers if that is due. Returns one that builds on the node's own tests.
    fn search(
        &mut self,
        draft: &mut Draft<'_>,
        place: Place<'_>,
        weights: Weights,
    ) -> Option<Identifier> {
        let (machine, evidence) = (draft.machine, &draft.evidence);
        let (state, node) = (machine.after(place.0, place.1), draft.node(place));
        let price = draft.price(place.0) + place.1.len() as f32;
        let mut search =
            Search { draft, separators: self.separators, weights, state, price, work: 0 };
        let others = || self.separators.leavable().filter(move |&s| s != state).map(Node::proved);

        if draft.proved >= self.stale_at[state.index()] || weights.is_eager && node.is_none() {
            self.stale_at[state.index()] = draft.proved + machine.cell_count() / REFRESHES;
            let usable = &mut self.usable[state.index()];
            let found = search.identifier(others().collect(), Vec::new());
            usable.extend(found.filter(|new| !usable.contains(new)));
        }
        let tailored = node.and_then(|node| {
            let rivals = others().filter(|&other| !evidence.are_apart(node, other)).collect();
            search.work += 4 * machine.states().len();
            search.identifier(rivals, evidence.ends_after(node))
        });
        draft.work += search.work + 32 * self.usable[state.index()].len();
        tailored
    }
}

fn cost(draft: &Draft<'_>, place: Place<'_>, identifier: &Identifier, passed: &[Node]) -> f32 {
    let state = draft.machine.after(place.0, place.1);
    let is_missed = |other: &&Node| {
        !identifier.iter().any(|inputs| draft.evidence.would_separate(state, inputs, **other))
    };
    let own: f32 = identifier.iter().map(|inputs| draft.cost(place, inputs)).sum();
    own + SEPARATION * passed.iter().filter(is_missed).count() as f32
}
