//! What each block does to the code, as a fingerprint of tokens.

use std::ops::Range;

use super::{Block, Choice, Previous, SeededFile};
use crate::faults::source::tokens;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Effect {
    /// The first line of its site, which rival faults share.
    pub site: u32,
    site_length: u32,
    /// The site's tokens with no fault on, and with only this one on.
    pub original: u64,
    pub faulty: u64,
}

impl SeededFile {
    /// The code of some lines with no fault on, and with only a block's fault on.
    pub fn before_and_after(&self, lines: Range<u32>, block: &Block) -> [String; 2] {
        [Choice::default(), self.choice_that_reaches(block)]
            .map(|choice| self.variant_of(lines.clone(), &choice).text())
    }

    /// One for each block. Sites that an edit has not touched keep the effects that they had.
    pub(super) fn find_effects(&self, previous: Option<Previous<'_>>) -> Vec<Effect> {
        let mut effects = Vec::with_capacity(self.blocks.len());
        for (blocks, lines) in self.sites() {
            let (blocks, site) = (&self.blocks[blocks], lines.start);
            if let Some(old) = previous.and_then(|old| self.same_site_in(old, blocks, &lines)) {
                effects
                    .extend(old.iter().filter_map(|block| Some(Effect { site, ..block.effect? })));
                continue;
            }
            for block in blocks {
                let [original, faulty] = self
                    .before_and_after(lines.clone(), block)
                    .map(|code| tokens::fingerprint(&code));
                effects.push(Effect { site, site_length: lines.len() as u32, original, faulty });
            }
        }
        effects
    }

    /// The blocks that a site had before the last edit, if that left it as it was.
    fn same_site_in<'a>(
        &self,
        (old, change): Previous<'a>,
        blocks: &[Block],
        lines: &Range<u32>,
    ) -> Option<&'a [Block]> {
        let old_start = match () {
            () if old.is_java != self.is_java => return None,
            () if lines.end <= change.start => lines.start,
            () if change.new_lines().end <= lines.start => {
                lines.start - change.inserted + change.removed
            }
            () => return None,
        };
        let site_of = |block: &Block| block.effect.map(|effect| effect.site);
        let from_site =
            &old.blocks[old.blocks.partition_point(|block| block.id_span.start.line < old_start)..];
        let old_blocks = &from_site
            [..from_site.iter().take_while(|block| site_of(block) == Some(old_start)).count()];
        let is_same = |(old, new): (&Block, &Block)| {
            old.id == new.id
                && old.id_span.start.line - old_start == new.id_span.start.line - lines.start
                && old.effect.is_some_and(|effect| effect.site_length as usize == lines.len())
        };
        (old_blocks.len() == blocks.len() && old_blocks.iter().zip(blocks).all(is_same))
            .then_some(old_blocks)
    }

    /// The blocks that nest in one another, or that only insert code at one place, and their lines.
    fn sites(&self) -> Vec<(Range<usize>, Range<u32>)> {
        let only_inserts = |block: &Block| {
            self.conditionals[block.arm.conditional].branches.len() == 1
                && self.is_taken(block.arm, None) == Some(false)
        };
        let mut sites: Vec<(Range<usize>, Range<u32>)> = Vec::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let lines = self.conditional_lines(block.arm.conditional);
            match sites.last_mut() {
                Some((blocks, site))
                    if lines.start < site.end
                        || lines.start == site.end
                            && blocks.len() < MAX_RIVAL_INSERTIONS
                            && only_inserts(block)
                            && only_inserts(&self.blocks[blocks.start]) =>
                {
                    (blocks.end, site.start, site.end) =
                        (index + 1, site.start.min(lines.start), site.end.max(lines.end));
                }
                _ => sites.push((index..index + 1, lines)),
            }
        }
        sites
    }

    /// Its fault, and in Java the features that its own condition names.
    fn choice_that_reaches(&self, block: &Block) -> Choice {
        let named =
            self.opener(block.arm).condition().into_iter().flat_map(|condition| &condition.macros);
        Choice {
            features: named.map(|used| used.name.clone()).collect(),
            ..Choice::only(&block.id)
        }
    }
}

/// Each block of a site costs a pass over all of it.
const MAX_RIVAL_INSERTIONS: usize = 8;
