//! Puts the blocks of two copies of a source around one original.
//!
//! Blocks at the same place nest, each in the original arm of the one before. Where two overlap only
//! in part, the outer one grows to cover the inner, by repeating original lines in its faulty arm.

use std::cmp::Reverse;
use std::ops::Range;

use crate::faults::changes::Code;
use crate::faults::seeded::{Arm, SeededFile};
use crate::faults::source::{Directive, DirectiveKind};
use crate::faults::{Refusal, Version};
use crate::text::{PieceTable, Span, TextFile};

/// One conditional, and the original lines that it stands around, by index.
struct Wrap<'a> {
    file: &'a SeededFile,
    conditional: usize,
    lines: Range<usize>,
    /// Where `lines` ended before it grew.
    own_end: usize,
}

pub(super) fn join(first: &Version, ours: &Code, theirs: &Code) -> Result<PieceTable, Refusal> {
    [ours, theirs].iter().try_for_each(|code| code.file.require_balanced())?;
    if let Some(hunk) = theirs.changes_since(ours).first() {
        let there = theirs.source_line(hunk.new.start) + 1;
        let reason =
            format!("apart from faults, the copies differ here, and at line {there} of the second");
        return Err(ours.file.refusal(ours.source_line(hunk.old.start), reason));
    }
    if theirs.file.blocks.is_empty() || ours.file.blocks.is_empty() {
        return Ok(PieceTable::from_file(
            if theirs.file.blocks.is_empty() { ours } else { theirs }.file.file(),
        ));
    }

    let original = ours.file.original_lines();
    let index_of = |code: u32| original.partition_point(|&line| line < ours.source_line(code));
    let place = |code: Range<u32>| match code.start.checked_sub(1) {
        _ if !code.is_empty() => index_of(code.start)..index_of(code.end - 1) + 1,
        Some(previous) => index_of(previous) + 1..index_of(previous) + 1,
        None => index_of(0)..index_of(0),
    };
    let known = first.faults();
    let is_new = |&conditional: &usize| {
        theirs.file.blocks_of(conditional).any(|b| !known.contains_key(&*b.id))
    };
    let conditionals = outermost(&ours.file)
        .map(|c| (ours, c))
        .chain(outermost(&theirs.file).filter(is_new).map(|c| (theirs, c)));
    let wraps = conditionals.map(|(code, conditional)| {
        let lines = place(code.within(code.file.conditional_lines(conditional)));
        Wrap { file: &code.file, conditional, own_end: lines.end, lines }
    });
    let mut wraps: Vec<_> = wraps.collect();
    wraps.sort_by_key(|wrap| (wrap.lines.start, !wrap.lines.is_empty(), Reverse(wrap.lines.end)));
    grow_until_nested(&mut wraps);

    let mut writer = Writer {
        pieces: PieceTable::default(),
        base: ours.file.file(),
        original: &original,
        done: 0,
    };
    let include_in = |file: &SeededFile| {
        file.source.directives.iter().find(|d| d.includes_the_header()).map(Directive::lines)
    };
    if let (None, Some(include)) = (include_in(&ours.file), include_in(&theirs.file)) {
        writer.copy_until(
            place(theirs.within(include.clone()))
                .start
                .min(wraps.first().map_or(0, |wrap| wrap.lines.start)),
        );
        writer.quote(theirs.file.file(), include);
    }
    writer.write(&wraps);
    Ok(writer.pieces)
}

/// The fault conditionals that are in no faulty arm. The others are copied with that arm.
fn outermost(file: &SeededFile) -> impl Iterator<Item = usize> {
    let is_faulty = |arm: Arm| {
        file.tests_only_faults(arm.conditional) && file.original_arm(arm.conditional) != Some(arm)
    };
    (0..file.conditionals.len())
        .filter(move |&c| file.tests_only_faults(c) && !file.arms_around(c).any(is_faulty))
}

fn grow_until_nested(wraps: &mut [Wrap<'_>]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..wraps.len() {
        let Range { start, end } = wraps[index].lines;
        open.retain(|&outer| wraps[outer].lines.end > start);
        for &outer in &open {
            wraps[outer].lines.end = wraps[outer].lines.end.max(end);
        }
        open.push(index);
    }
}

struct Writer<'a> {
    pieces: PieceTable,
    base: &'a TextFile,
    original: &'a [u32],
    done: usize,
}

impl Writer<'_> {
    fn write(&mut self, wraps: &[Wrap<'_>]) {
        let mut open: Vec<&Wrap<'_>> = Vec::new();
        for next in wraps.iter().map(Some).chain([None]) {
            let start = next.map_or(self.original.len(), |wrap| wrap.lines.start);
            while let Some(finished) = open.pop_if(|wrap| wrap.lines.end <= start) {
                self.copy_until(finished.lines.end);
                self.close(finished);
            }
            self.copy_until(start);
            open.extend(next.inspect(|wrap| self.open(wrap)));
        }
    }

    fn open(&mut self, wrap: &Wrap<'_>) {
        let original = wrap.file.original_arm(wrap.conditional);
        let before = wrap.file.arms(wrap.conditional).take_while(|&arm| Some(arm) != original);
        before.for_each(|arm| self.faulty_arm(wrap, arm));
        if let Some(arm) = original {
            self.quote(wrap.file.file(), wrap.file.opener(arm).lines());
        }
    }

    fn close(&mut self, wrap: &Wrap<'_>) {
        let (file, arms) = (wrap.file, wrap.file.arms(wrap.conditional));
        let original = file.original_arm(wrap.conditional);
        arms.clone()
            .skip_while(|&arm| Some(arm) != original)
            .skip(1)
            .for_each(|arm| self.faulty_arm(wrap, arm));
        if wrap.own_end < wrap.lines.end
            && arms.clone().all(|arm| file.opener(arm).kind != DirectiveKind::Else)
        {
            self.pieces.add(&format!("#else{}", self.base.text.line_end()));
            self.quote_original(wrap.own_end..wrap.lines.end);
        }
        if let Some(endif) = file.conditionals[wrap.conditional].endif {
            self.quote(file.file(), file.directive(endif).lines());
        }
    }

    fn faulty_arm(&mut self, wrap: &Wrap<'_>, arm: Arm) {
        self.quote(wrap.file.file(), wrap.file.opener(arm).line..wrap.file.arm_lines(arm).end);
        self.quote_original(wrap.own_end..wrap.lines.end);
    }

    fn copy_until(&mut self, end: usize) {
        self.quote_original(self.done..end.max(self.done));
        self.done = end.max(self.done);
    }

    fn quote_original(&mut self, indices: Range<usize>) {
        self.original[indices].iter().for_each(|&line| self.quote(self.base, line..line + 1));
    }

    fn quote(&mut self, file: &TextFile, lines: Range<u32>) {
        let lacks_line_end = lines.end >= file.text.line_count();
        self.pieces.quote(file, Span::lines(lines));
        if lacks_line_end {
            self.pieces.add(file.text.line_end());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;

    use crate::faults::join::join;
    use crate::faults::seeded::Choice;
    use crate::fixture::{Fixture, seeded_config};

    fn joined(first: &str, second: &str) -> Result<String, String> {
        let fixture = Fixture::from_files([
            ("1/FaultSeeds.h", ""),
            ("1/a.c", first),
            ("2/FaultSeeds.h", ""),
            ("2/a.c", second),
        ]);
        let versions: Vec<_> = fixture.workspace.versions().collect();
        let tree = join(versions[0], versions[1]).map_err(|refusal| refusal.to_string())?;
        Ok(tree.files[Path::new("a.c")].as_ref().unwrap().text())
    }

    #[test]
    fn faults_that_meet_share_one_original() {
        assert_eq!(
            joined(
                "#ifdef F_A_1\nx\n#else\na\n#endif\nb\n",
                "#include \"FaultSeeds.h\"\n#ifndef F_B_1\n  a\n#else\ny\n#endif\n\nb"
            )
            .unwrap(),
            "#include \"FaultSeeds.h\"\n#ifdef F_A_1\nx\n#else\n#ifndef F_B_1\na\n#else\ny\n#endif\n#endif\nb\n"
        );
    }

    #[test]
    fn other_programs_and_clashing_ids_are_refused() {
        let block = |faulty: &str, rest: &str| format!("#ifdef F_1\n{faulty}\n#endif\n{rest}\n");
        assert_eq!(joined(&block("x", "a"), &block("x", "a")).unwrap(), block("x", "a"));
        assert!(joined(&block("x", "a"), &block("y", "a")).unwrap_err().contains("`fault rename`"));
        assert!(
            joined(&block("x", "a"), &block("x", "b"))
                .unwrap_err()
                .starts_with("a.c:4: apart from faults")
        );
    }

    /// For each fault: the original lines before it and in it, its polarity, and its faulty lines.
    type Plan = Vec<(usize, usize, bool, usize)>;

    /// The seeded source, and each fault with the program that it should give.
    fn seeded(seeder: &str, plan: &Plan) -> (String, Vec<(String, String)>) {
        let lines = |range: std::ops::Range<usize>| -> String {
            range.map(|line| format!("line{line}\n")).collect()
        };
        let (mut source, mut programs, mut done) = (String::new(), Vec::new(), 0);
        for (number, &(gap, length, is_faulty_first, faulty_length)) in plan.iter().enumerate() {
            let (id, start) = (format!("F_{seeder}_{number}"), done + gap);
            let (original, faulty) =
                (lines(start..start + length), format!("fault_{id}\n").repeat(faulty_length));
            let (keyword, first, second) = if is_faulty_first {
                ("ifdef", &faulty, &original)
            } else {
                ("ifndef", &original, &faulty)
            };
            let rest = if second.is_empty() { String::new() } else { format!("#else\n{second}") };
            source += &format!("{}#{keyword} {id}\n{first}{rest}#endif\n", lines(done..start));
            done = start + length;
            programs.push((id, lines(0..start) + &faulty + &lines(done..20)));
        }
        (source + &lines(done..20), programs)
    }

    proptest! {
        #![proptest_config(seeded_config(300))]

        #[test]
        fn every_fault_gives_the_program_that_it_gave_before(
            plans in prop::array::uniform2(prop::collection::vec((0..3_usize, 0..4_usize, any::<bool>(), 0..3_usize), 1..4)),
        ) {
            let [(first, mut programs), (second, more)] = [seeded("A", &plans[0]), seeded("B", &plans[1])];
            programs.extend(more);
            programs.push((String::new(), seeded("", &Vec::new()).0));
            let fixture = Fixture::from_files([("FaultSeeds.h", ""), ("a.c", &joined(&first, &second).unwrap())]);
            let file = fixture.version().seeded_files().next().unwrap();
            for (id, program) in programs {
                prop_assert_eq!(file.variant(&Choice::only(&id)).unwrap().text(), program);
            }
        }
    }
}
