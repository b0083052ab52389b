//! The conditionals of a source, and which of them are fault blocks.

mod effect;
mod sibling_state;
mod variant;

use std::ops::Range;

pub use effect::Effect;
use rustc_hash::{FxBuildHasher, FxHashSet};
pub use sibling_state::Held;
use smallvec::SmallVec;
pub use variant::{Choice, Variant};

use super::source::{Condition, Directive, DirectiveKind, Source};
use super::{FaultId, Refusal};
use crate::text::{LineChange, Span, TextFile};

#[derive(Debug)]
pub struct SeededFile {
    pub source: Source,
    pub is_java: bool,
    /// In the order of their first lines.
    pub conditionals: Vec<Conditional>,
    pub blocks: Vec<Block>,
    /// Directives that belong to no conditional, by index.
    pub strays: Vec<(usize, Stray)>,
    /// For Java, what the `.java` beside it holds.
    pub sibling: Held,
    ids: FxHashSet<FaultId>,
}

/// The same file as it was, and the edit since then.
pub type Previous<'a> = (&'a SeededFile, LineChange);

/// Directives are given by their index in the source.
#[derive(Debug)]
pub struct Conditional {
    /// The `#if`, each `#elif`, and the `#else`.
    pub branches: SmallVec<usize, 2>,
    pub endif: Option<usize>,
    /// The arm that it stands in.
    pub parent: Option<Arm>,
}

/// The lines after one branch directive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arm {
    pub conditional: usize,
    pub branch: usize,
}

/// One test of a fault id.
#[derive(Debug)]
pub struct Block {
    pub id: FaultId,
    pub id_span: Span,
    /// Its number as EqualizeLineNumbers counts: from 1, with neighbours of one id sharing theirs.
    pub order: u32,
    /// The arm whose directive tests the id.
    pub arm: Arm,
    /// Nothing while the conditionals are unbalanced.
    pub effect: Option<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stray {
    WithoutIf,
    /// A branch after the `#else` of this conditional.
    AfterElse(usize),
}

impl SeededFile {
    pub(super) fn new(
        source: &Source,
        is_java: bool,
        is_fault: impl Fn(&str) -> bool,
        previous: Option<Previous<'_>>,
    ) -> Self {
        // An edit adds few, if any.
        let (conditionals, blocks) =
            previous.map_or((0, 0), |(old, _)| (old.conditionals.len() + 8, old.blocks.len() + 8));
        let mut file = Self {
            source: source.clone(),
            is_java,
            conditionals: Vec::with_capacity(conditionals),
            blocks: Vec::with_capacity(blocks),
            strays: Vec::new(),
            sibling: Held::NoSibling,
            ids: FxHashSet::with_capacity_and_hasher(blocks, FxBuildHasher),
        };
        let mut open = Vec::new();
        for (index, directive) in source.directives.iter().enumerate() {
            file.nest(index, &mut open);
            for used in directive.condition().iter().flat_map(|condition| &condition.macros) {
                if let Some(&arm) = open.last().filter(|_| is_fault(&used.name)) {
                    file.add_block(used.name.clone(), used.span(directive.line), arm);
                }
            }
        }
        if file.require_balanced().is_ok() {
            let effects = file.find_effects(previous);
            file.blocks
                .iter_mut()
                .zip(effects)
                .for_each(|(block, effect)| block.effect = Some(effect));
        }
        file
    }

    pub fn file(&self) -> &TextFile {
        &self.source.file
    }

    pub fn directive(&self, index: usize) -> &Directive {
        &self.source.directives[index]
    }

    /// The directive that opens an arm.
    pub fn opener(&self, arm: Arm) -> &Directive {
        self.directive(self.conditionals[arm.conditional].branches[arm.branch])
    }

    pub fn arms(&self, conditional: usize) -> impl Iterator<Item = Arm> + Clone + use<> {
        let branches = 0..self.conditionals[conditional].branches.len();
        branches.map(move |branch| Arm { conditional, branch })
    }

    /// The lines between an arm's directive and the next. An unclosed arm runs to the end.
    pub fn arm_lines(&self, arm: Arm) -> Range<u32> {
        let conditional = &self.conditionals[arm.conditional];
        let next = conditional.branches.get(arm.branch + 1).copied().or(conditional.endif);
        let end = next.map_or(self.file().text.line_count(), |next| self.directive(next).line);
        self.opener(arm).lines().end..end
    }

    /// From its `#if` through its `#endif`, or just the first if there is no second.
    pub fn conditional_lines(&self, conditional: usize) -> Range<u32> {
        let Conditional { branches, endif, .. } = &self.conditionals[conditional];
        self.directive(branches[0]).line..self.directive(endif.unwrap_or(branches[0])).lines().end
    }

    /// From a block's own directive on.
    pub fn block_lines(&self, block: &Block) -> Range<u32> {
        let own = self.opener(block.arm).lines();
        own.start..self.conditional_lines(block.arm.conditional).end.max(own.end)
    }

    pub fn conditional_opened_by(&self, directive: &Directive) -> usize {
        self.conditionals
            .partition_point(|other| self.directive(other.branches[0]).line < directive.line)
    }

    /// The arms that a conditional stands in, innermost first.
    pub fn arms_around(&self, conditional: usize) -> impl Iterator<Item = Arm> {
        std::iter::successors(self.conditionals[conditional].parent, |arm| {
            self.conditionals[arm.conditional].parent
        })
    }

    pub fn blocks_of(&self, conditional: usize) -> impl Iterator<Item = &Block> {
        let lines = self.conditional_lines(conditional);
        let first = self.blocks.partition_point(|block| block.id_span.start.line < lines.start);
        let within = self.blocks[first..]
            .iter()
            .take_while(move |block| block.id_span.start.line < lines.end);
        within.filter(move |block| block.arm.conditional == conditional)
    }

    pub fn tests_fault(&self, name: &str) -> bool {
        self.ids.contains(name)
    }

    pub fn conditions(&self, conditional: usize) -> impl Iterator<Item = &Condition> + Clone {
        self.arms(conditional).filter_map(|arm| self.opener(arm).condition())
    }

    /// Whether which faults are on decides a conditional.
    pub fn tests_only_faults(&self, conditional: usize) -> bool {
        let mut macros =
            self.conditions(conditional).flat_map(|condition| &condition.macros).peekable();
        macros.peek().is_some()
            && macros.all(|used| self.tests_fault(&used.name))
            && self.conditions(conditional).all(Condition::is_boolean)
    }

    /// The arm that is compiled with no fault on.
    pub fn original_arm(&self, conditional: usize) -> Option<Arm> {
        self.arms(conditional).find(|&arm| self.is_taken(arm, None) == Some(true))
    }

    /// The lines of a conditional that are not its original code.
    pub fn seeded_lines(&self, conditional: usize) -> [Range<u32>; 2] {
        let whole = self.conditional_lines(conditional);
        let original =
            self.original_arm(conditional).map_or(whole.end..whole.end, |arm| self.arm_lines(arm));
        [whole.start..original.start, original.end..whole.end]
    }

    /// The lines that are left when the fault blocks are taken out.
    pub fn original_lines(&self) -> Vec<u32> {
        let mut is_original = vec![true; self.file().text.line_count() as usize];
        for conditional in (0..self.conditionals.len()).filter(|&c| self.tests_only_faults(c)) {
            self.seeded_lines(conditional)
                .into_iter()
                .flatten()
                .for_each(|line| is_original[line as usize] = false);
        }
        (0..self.file().text.end_line()).filter(|&line| is_original[line as usize]).collect()
    }

    /// Whether an arm is compiled, once its conditional is reached, with only that fault on or with
    /// none. Nothing if other macros decide.
    pub fn is_taken(&self, arm: Arm, fault: Option<&str>) -> Option<bool> {
        self.is_taken_if(arm, &|id| Some(id) == fault)
    }

    pub fn is_taken_if(&self, arm: Arm, is_on: &dyn Fn(&str) -> bool) -> Option<bool> {
        let is_defined = |name: &str| self.tests_fault(name).then(|| is_on(name));
        let mut is_certain = true;
        for other in self.arms(arm.conditional).take(arm.branch + 1) {
            match self
                .opener(other)
                .condition()
                .map_or(Some(true), |condition| condition.holds(&is_defined))
            {
                Some(holds) if holds != (other == arm) => return Some(false),
                Some(_) => {}
                None => is_certain = false,
            }
        }
        is_certain.then_some(true)
    }

    /// What keeps a block from being reached when only its fault is on.
    pub fn shadow_over(&self, block: &Block) -> Option<Arm> {
        let earlier = self.arms(block.arm.conditional).take(block.arm.branch);
        let preempting = earlier.filter(|&arm| self.is_taken(arm, Some(&block.id)) == Some(true));
        let around = self.arms_around(block.arm.conditional);
        preempting
            .chain(around.filter(|&arm| self.is_taken(arm, Some(&block.id)) == Some(false)))
            .next()
    }

    pub fn require_balanced(&self) -> Result<(), Refusal> {
        let unclosed =
            self.conditionals.iter().filter(|c| c.endif.is_none()).map(|c| c.branches[0]);
        match self.strays.iter().map(|&(index, _)| index).chain(unclosed).next() {
            Some(index) => {
                Err(self.refusal(self.directive(index).line, "this conditional is unbalanced"))
            }
            None => Ok(()),
        }
    }

    pub fn refusal(&self, line: u32, reason: impl std::fmt::Display) -> Refusal {
        Refusal(format!("{}:{}: {reason}", self.file().name(), line + 1))
    }

    /// The blocks around a line, innermost first.
    pub fn blocks_at(&self, line: u32) -> impl Iterator<Item = &Block> {
        self.blocks.iter().rev().filter(move |block| self.block_lines(block).contains(&line))
    }

    /// `open` holds the current arm of each unfinished conditional.
    fn nest(&mut self, index: usize, open: &mut Vec<Arm>) {
        match (&self.source.directives[index].kind, open.last_mut()) {
            (DirectiveKind::If(_), parent) => {
                let (parent, conditional) = (parent.copied(), self.conditionals.len());
                open.push(Arm { conditional, branch: 0 });
                self.conditionals.push(Conditional {
                    branches: [index].into(),
                    endif: None,
                    parent,
                });
            }
            (DirectiveKind::Elif(_) | DirectiveKind::Else, Some(arm)) => {
                if self.opener(*arm).kind == DirectiveKind::Else {
                    return self.strays.push((index, Stray::AfterElse(arm.conditional)));
                }
                self.conditionals[arm.conditional].branches.push(index);
                arm.branch += 1;
            }
            (DirectiveKind::Endif, Some(arm)) => {
                self.conditionals[arm.conditional].endif = Some(index);
                open.pop();
            }
            (DirectiveKind::Elif(_) | DirectiveKind::Else | DirectiveKind::Endif, None) => {
                self.strays.push((index, Stray::WithoutIf));
            }
            (DirectiveKind::Include(_) | DirectiveKind::Define(..) | DirectiveKind::Other, _) => {}
        }
    }

    fn add_block(&mut self, id: FaultId, id_span: Span, arm: Arm) {
        let order = self.blocks.last().map_or(1, |last| last.order + u32::from(last.id != id));
        self.ids.insert(id.clone());
        self.blocks.push(Block { id, id_span, order, arm, effect: None });
    }
}
