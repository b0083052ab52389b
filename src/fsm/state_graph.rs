//! A machine as its file writes it: perhaps broken, nondeterministic or with unreachable states.
//! Rules and editor features are written against this, and so serve every format.

use std::collections::VecDeque;
use std::ops::Range;

use super::State;
use crate::text::{Position, Span, TextFile};

pub trait StateGraph: Sized {
    /// A row or an edge.
    type Transition: Copy;

    /// What the format's users call a state's own transition, and the state where tests start.
    const TRANSITION: &'static str;
    const INITIAL_STATE: &'static str;

    fn file(&self) -> &TextFile;

    fn state_count(&self) -> usize;

    fn name(&self, state: State) -> &str;

    fn initial(&self) -> Option<State>;

    /// Whether a comment says that conflicting transitions are meant.
    fn is_declared_nondeterministic(&self) -> bool;

    fn transitions(&self) -> &[Self::Transition];

    fn by_source(&self) -> &BySource;

    /// Nothing stands for every state.
    fn source(transition: &Self::Transition) -> Option<State>;

    /// Nothing if it is unspecified.
    fn target(transition: &Self::Transition) -> Option<State>;

    /// Whether its input and output can be trusted.
    fn is_sound(transition: &Self::Transition) -> bool;

    /// Its input and its output, as written.
    fn symbols(&self, transition: &Self::Transition) -> [String; 2];

    fn span(&self, transition: &Self::Transition) -> Span;

    fn target_span(&self, transition: &Self::Transition) -> Span;

    /// Where a state is declared, or else is first a source. Nothing if it is only a target.
    fn definition(&self, state: State) -> Option<Span>;

    /// The places that name the wanted states, in the order of the text. Those outside `lines` may be
    /// left out.
    fn mentions(&self, lines: Range<u32>, is_wanted: impl Fn(State) -> bool) -> Vec<Mention>;

    fn mention_at(&self, at: Position) -> Option<Mention> {
        let near = self.mentions(at.line..at.line.saturating_add(1), |_| true);
        near.into_iter().find(|mention| mention.span.contains(at))
    }

    /// What a state's name would replace at a cursor, if one can stand there.
    fn state_slot(&self, at: Position) -> Option<Span>;

    /// How a name is written in the file.
    fn spelling(&self, name: &str) -> String;

    /// Why a name that no state has cannot be given to one.
    fn objection_to(&self, name: &str) -> Option<&'static str>;

    fn states(&self) -> impl ExactSizeIterator<Item = State> {
        (0..self.state_count()).map(State::new)
    }

    /// The transitions that name this source; for nothing, those of every state.
    fn leaving(
        &self,
        source: Option<State>,
    ) -> impl ExactSizeIterator<Item = &Self::Transition> + Clone {
        self.by_source().select(self.transitions(), source)
    }

    fn has_transitions(&self, state: State) -> bool {
        self.leaving(Some(state)).len() > 0
    }

    /// For each state, whether some way leads there from `initial`.
    ///
    /// A search jumps about in memory, so one pass in the order of the text does what it can first.
    fn reached_from(&self, initial: State) -> Vec<bool> {
        let [mut is_reached, mut was_passed_over] =
            [(); 2].map(|()| vec![false; self.state_count()]);
        is_reached[initial.index()] = true;
        for transition in self.transitions() {
            let source = Self::source(transition).unwrap_or(initial).index();
            if !is_reached[source] {
                was_passed_over[source] = true;
            } else if let Some(target) = Self::target(transition) {
                is_reached[target.index()] = true;
            }
        }
        let is_pending =
            |state: &State| was_passed_over[state.index()] && is_reached[state.index()];
        let mut pending: Vec<_> = self.states().filter(is_pending).collect();
        while let Some(state) = pending.pop() {
            let targets = self.leaving(Some(state)).filter_map(Self::target);
            pending
                .extend(targets.filter(|it| !std::mem::replace(&mut is_reached[it.index()], true)));
        }
        is_reached
    }

    /// Nothing if there is none.
    fn shortest_way(&self, initial: State, goal: State) -> Option<Vec<&Self::Transition>> {
        let mut arrivals = vec![None; self.state_count()];
        let mut queue = VecDeque::from([Some(initial), None]);
        while goal != initial && arrivals[goal.index()].is_none() {
            let source = queue.pop_front()?;
            for transition in self.leaving(source) {
                if let Some(target) = Self::target(transition)
                    && arrivals[target.index()].is_none()
                    && target != initial
                {
                    arrivals[target.index()] = Some(transition);
                    queue.push_back(Some(target));
                }
            }
        }
        // A transition of every state is taken from the initial one, and so ends the way back.
        let earlier = |step: &&Self::Transition| arrivals[Self::source(step)?.index()];
        let mut way: Vec<_> = std::iter::successors(arrivals[goal.index()], earlier).collect();
        way.reverse();
        Some(way)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub span: Span,
    pub state: State,
}

/// The numbers of transitions, grouped by source.
///
/// The groups lie in the order of the text. In that of the states' numbers, a pass over a large
/// machine would jump about in memory.
#[derive(Clone, Debug, Default)]
pub struct BySource {
    numbers: Vec<u32>,
    /// For each state, and last for the transitions of every state.
    groups: Vec<Range<u32>>,
    sources: Vec<Option<State>>,
}

impl BySource {
    /// A counting sort of runs, since a state's transitions mostly stand together.
    pub fn new<T>(transitions: &[T], source: impl Fn(&T) -> Option<State>, states: usize) -> Self {
        let runs = transitions.chunk_by(|a, b| source(a) == source(b));
        let runs: Vec<_> = runs.map(|run| (source(&run[0]), run.len() as u32)).collect();
        let index = |source: Option<State>| source.map_or(states, State::index);
        let (mut groups, mut sources) = (vec![0..0; states + 1], Vec::with_capacity(states + 1));
        for &(source, length) in &runs {
            let count = &mut groups[index(source)].end;
            if *count == 0 {
                sources.push(source);
            }
            *count += length;
        }
        let mut start = 0;
        for &source in &sources {
            start += std::mem::replace(&mut groups[index(source)], start..start).end;
        }
        let (mut numbers, mut unused) = (vec![0; transitions.len()], 0..);
        for (source, length) in runs {
            let end = &mut groups[index(source)].end;
            let places = &mut numbers[*end as usize..][..length as usize];
            places.iter_mut().zip(&mut unused).for_each(|(place, number)| *place = number);
            *end += length;
        }
        Self { numbers, groups, sources }
    }

    /// The states that have transitions, in the order of the text.
    pub fn sources(&self) -> impl Iterator<Item = State> {
        self.sources.iter().flatten().copied()
    }

    pub fn select<'a, T>(
        &'a self,
        transitions: &'a [T],
        source: Option<State>,
    ) -> impl ExactSizeIterator<Item = &'a T> + Clone {
        let Range { start, end } = self.groups[source.map_or(self.groups.len() - 1, State::index)];
        let numbers = &self.numbers[start as usize..end as usize];
        numbers.iter().map(move |&number| &transitions[number as usize])
    }
}

/// Whether a comment says that conflicting transitions are meant.
pub(super) fn declares_nondeterminism(comment: &str) -> bool {
    let comment = comment.to_lowercase().replace(['-', ' '], "");
    comment.contains("nondeterministic") && !comment.contains("notnondeterministic")
}
