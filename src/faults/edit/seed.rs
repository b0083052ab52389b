use std::ops::Range;
use std::path::Path;

use super::renumberings;
use crate::faults::includes::{Includes, include_header};
use crate::faults::list::{List, Note};
use crate::faults::seeded::{Arm, SeededFile};
use crate::faults::sibling::Sibling;
use crate::faults::source::{Directive, Source};
use crate::faults::{FaultId, Part, Refusal, Role, Version, naming, overlay};
use crate::text::{
    Change, FilePath, PieceTable, Position, Text, TextEdit, TextFile, diff, file_name,
};

/// Where a fault is to go, and who seeds it.
pub struct Seed<'a> {
    /// A source, or a `.java`, whose fault then goes into the `.cpp` beside it.
    pub path: &'a Path,
    pub lines: Range<u32>,
    pub initials: Option<&'a str>,
    pub kind: Option<Note>,
}

#[derive(Debug)]
pub struct Seeded {
    pub id: FaultId,
    pub change: Change,
    /// The file that gets the block.
    pub path: FilePath,
    /// The lines of the faulty arm, which is a copy of the original until the seeder edits it.
    pub faulty_lines: Range<u32>,
}

/// Duplicates some lines into a block, and lists it.
pub fn seed(version: &Version, seed: &Seed<'_>) -> Result<Seeded, Refusal> {
    let part =
        version.part(seed.path).filter(|part| matches!(part, Part::Source(_) | Part::Sibling(_)));
    let part = part.ok_or_else(|| {
        Refusal(format!(
            "{} is not a C, C++ or Java source that can hold a fault",
            file_name(seed.path)
        ))
    })?;
    let length = part.file().text.end_line();
    if seed.lines.is_empty() || seed.lines.end > length {
        return Err(Refusal(format!("choose lines from 1 to {length} of {}", part.file().name())));
    }
    if overlay::root_of_base(seed.path) == Some(&version.root) {
        return Ok(overlay::seed(version, part.file(), seed.lines.clone()));
    }

    let (source, lines) = target(version, part, seed.lines.clone())?;
    let file = version.structure_of(&source);
    require_room(&file, &lines)?;
    let is_java = file.is_java || matches!(part, Part::Sibling(_));
    let id = naming::next_id(version, file.file(), is_java, seed.initials);
    let is_faulty_first = is_faulty_first(version, &file);

    let mut edits = Vec::new();
    let is_c_header = !version.header().is_some_and(List::has_placements);
    let has_include =
        source.directives_on(0..lines.start).iter().any(Directive::includes_the_header)
            || !file.blocks.is_empty()
                && Includes::new(version).has_header_before(&source, lines.start);
    if is_c_header && !has_include {
        edits.push(include_header(&version.root, &file, lines.start));
    }
    let opener = lines.start + edits.len() as u32;
    edits.extend(block_edits(&file, &lines, &id, is_faulty_first));
    let mut change = Change::default();
    if version.part(&source.file.path).is_some() {
        change.edit_all(&source.file, edits);
    } else {
        change.write(source.file.path.clone(), PieceTable::from_edited_file(part.file(), &edits));
    }

    let listing = Listing { version, id: &id, kind: seed.kind, name: version.listed_name(&file) };
    let after = version.after(&listing.added_to(change.clone(), 0, None)?);
    let (path, length) = (source.file.path.clone(), lines.len() as u32);
    let order = order_of_whole_block(&after, &path, &id, opener..opener + 2 * length + 3)
        .ok_or_else(|| {
            file.refusal(
                lines.start,
                "these lines start or end inside a comment, a string or a directive",
            )
        })?;
    let change = listing.added_to(change, order, Some((&after, &path)))?;
    let start = opener + 1 + if is_faulty_first { 0 } else { length + 1 };
    Ok(Seeded { id, change, path, faulty_lines: start..start + length })
}

/// The source that gets the block, and the lines in it.
fn target(
    version: &Version,
    part: &Part,
    lines: Range<u32>,
) -> Result<(Source, Range<u32>), Refusal> {
    if let Part::Source(source) = part {
        return Ok((source.clone(), lines));
    }
    let (java, path) = (part.file(), Sibling::source_path(&part.file().path));
    let Some(Part::Source(source)) = version.part(&path) else {
        return Ok((Source::new(TextFile { path: path.into(), text: java.text.clone() }), lines));
    };
    let hunks = diff::line_hunks(&java.text, &source.file.text);
    if hunks.iter().any(|hunk| hunk.old.start < lines.end && lines.start < hunk.old.end) {
        return Err(Refusal(format!(
            "{} has other lines here; choose them there",
            source.file.name()
        )));
    }
    let above = hunks.iter().rfind(|hunk| hunk.old.end <= lines.start);
    let start = above.map_or(lines.start, |hunk| hunk.new.end + (lines.start - hunk.old.end));
    Ok((source.clone(), start..start + lines.len() as u32))
}

fn require_room(file: &SeededFile, lines: &Range<u32>) -> Result<(), Refusal> {
    file.require_balanced()?;
    if let Some(block) = file.blocks.iter().find(|block| lines.contains(&block.id_span.start.line))
    {
        let reason = format!(
            "these lines hold `{}`; choose lines in its original arm, or outside it",
            block.id
        );
        return Err(file.refusal(block.id_span.start.line, reason));
    }
    let covers = |outer: &Range<u32>, inner: &Range<u32>| {
        outer.start <= inner.start && inner.end <= outer.end
    };
    for conditional in 0..file.conditionals.len() {
        let whole = file.conditional_lines(conditional);
        let around = file.arms(conditional).find(|&arm| covers(&file.arm_lines(arm), lines));
        let reason = match around {
            Some(arm) if file.is_taken(arm, None) == Some(false) => {
                "a fault in this arm could never be on by itself"
            }
            None if whole.start < lines.end
                && lines.start < whole.end
                && !covers(lines, &whole) =>
            {
                "these lines hold only a part of this conditional"
            }
            _ => continue,
        };
        return Err(file.refusal(around.map_or(whole.start, |arm| file.opener(arm).line), reason));
    }
    Ok(())
}

/// As most blocks of the file are, or else of the version, or else as in the handbook.
fn is_faulty_first(version: &Version, file: &SeededFile) -> bool {
    let vote = |file: &SeededFile| -> i32 {
        let first_arms = file.blocks.iter().map(|block| Arm { branch: 0, ..block.arm });
        first_arms.map(|arm| if file.is_taken(arm, None) == Some(true) { -1 } else { 1 }).sum()
    };
    if file.blocks.is_empty() {
        version.seeded_files().map(vote).sum::<i32>() >= 0
    } else {
        vote(file) >= 0
    }
}

/// The chosen lines stay the original, and the copy is an edit of its own, so that it gets their bytes.
fn block_edits(
    file: &SeededFile,
    lines: &Range<u32>,
    id: &str,
    is_faulty_first: bool,
) -> Vec<TextEdit> {
    let text: &Text = &file.file().text;
    let (newline, first) = (text.line_end(), text.line(lines.start));
    let is_indented =
        !file.blocks.is_empty() && file.blocks.iter().all(|b| file.opener(b.arm).columns.start > 0);
    let indent = if is_indented { &first[..first.len() - first.trim_start().len()] } else { "" };
    let start = Position::new(lines.start, 0);
    let end = Position::new(lines.end - 1, text.line(lines.end - 1).len() as u32);

    let (keyword, copy_place) = if is_faulty_first { ("ifdef", start) } else { ("ifndef", end) };
    let (copy, between) = (
        text.slice(crate::text::Span::new(start, end)).into_owned(),
        format!("{newline}{indent}#else{newline}"),
    );
    let middle = if is_faulty_first { [copy, between] } else { [between, copy] };
    let mut edits = vec![TextEdit::insert(start, format!("{indent}#{keyword} {id}{newline}"))];
    edits.extend(middle.map(|text| TextEdit::insert(copy_place, text)));
    edits.push(TextEdit::insert(end, format!("{newline}{indent}#endif")));
    edits
}

fn order_of_whole_block(
    version: &Version,
    path: &Path,
    id: &str,
    lines: Range<u32>,
) -> Option<u32> {
    let file = version.seeded_file(path).filter(|file| file.require_balanced().is_ok())?;
    let block = file.blocks.iter().find(|block| block.id == id)?;
    (file.block_lines(block) == lines && file.arms(block.arm.conditional).count() == 2)
        .then_some(block.order)
}

struct Listing<'a> {
    version: &'a Version,
    id: &'a str,
    kind: Option<Note>,
    /// Of the file, as the lists write it.
    name: String,
}

impl Listing<'_> {
    /// A version with no faults gets the lists that it lacks. One that has only a header stays so.
    fn added_to(
        &self,
        mut change: Change,
        order: u32,
        renumbered: Option<(&Version, &Path)>,
    ) -> Result<Change, Refusal> {
        let Self { version, id, kind, name } = self;
        let line = |list: &List| match kind.filter(|_| list.has_placements()) {
            Some(kind) => format!("{} {kind}", list.new_line(id, order, name)),
            None => list.new_line(id, order, name),
        };
        for list in version.lists() {
            change.edit_all(
                &list.file,
                renumbered
                    .iter()
                    .flat_map(|(after, path)| renumberings(after, list, |it| it.names(path))),
            );
        }
        for list in version.full_lists() {
            change.edit(&list.file, list.append(&[line(list)]));
        }

        let is_new = version.faults().is_empty();
        for (role, file_name) in
            [(Role::Header, Role::HEADER_NAME), (Role::Record, Role::RECORD_NAME)]
        {
            if version.list_with(role).is_none() && (is_new || role == Role::Header) {
                let empty = List::new(TextFile::new(version.root.join(file_name), ""), role);
                change.write(empty.file.path.clone(), format!("{}\n", line(&empty)).as_str());
            }
        }
        if kind.is_some() && !is_new && !version.lists().any(List::has_placements) {
            return Err(Refusal(
                "this version has no record to hold the kind; `fault sync` writes one".into(),
            ));
        }
        Ok(change)
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, check_fix};
    use crate::ide::actions;

    const INITIALS: &str = "//- faultsmith.toml\ninitials = 'AK'\n";

    #[test]
    fn follows_the_file_and_renumbers() {
        check_fix(
            "Seed a fault",
            &format!(
                "{INITIALS}//- FaultSeeds.h\n/* #define F_HD_1 */\n//- FaultSeeds.org\nF_HD_1 1 a.c easy\n\
                 //- a.c\n#include \"FaultSeeds.h\"\n$0a();\nb();\n$0#ifndef F_HD_1\nc();\n#endif\n"
            ),
            "//- FaultSeeds.h\n/* #define F_HD_1 */\n/* #define F_AK_1 */\n//- FaultSeeds.org\nF_HD_1 2 a.c easy\nF_AK_1 1 a.c\n\
             //- a.c\n#include \"FaultSeeds.h\"\n#ifndef F_AK_1\na();\nb();\n#else\na();\nb();\n#endif\n#ifndef F_HD_1\nc();\n#endif\n",
        );
    }

    #[test]
    fn adds_the_include_by_a_path_that_needs_no_flag() {
        check_fix(
            "Seed a fault",
            "//- FaultSeeds.h\n//- lib/a.c\n/* a */\n#include <x.h>\n$0a();$0\n",
            "//- FaultSeeds.org\nF_XX_1 1 lib/a.c\n\
             //- lib/a.c\n/* a */\n#include \"../FaultSeeds.h\"\n#include <x.h>\n#ifdef F_XX_1\na();\n#else\na();\n#endif\n",
        );
    }

    #[test]
    fn starts_a_version_at_the_root_of_a_java_package() {
        check_fix(
            "Seed a fault",
            &format!("{INITIALS}//- src/org/x/A.java\npackage org.x;\nclass $0A$0 {{}}\n"),
            "//- src/FaultSeeds.h\n/*#define F_A_AK_1 */\n//- src/FaultSeeds.org\nF_A_AK_1 1 org/x/A.cpp\n\
             //- src/org/x/A.java\npackage org.x;\nclass A {}\n\
             //- src/org/x/A.cpp\n#include \"../../FaultSeeds.h\"\npackage org.x;\n#ifdef F_A_AK_1\nclass A {}\n#else\nclass A {}\n#endif\n",
        );
    }

    #[test]
    fn lines_of_a_java_file_are_found_in_its_cpp() {
        check_fix(
            "Seed a fault",
            "//- FaultSeeds.h\nA_HD_1 1 A.cpp\n//- A.java\na();\n$0b();$0\n//- A.cpp\n#ifndef A_HD_1\na();\n#endif\nb();\n",
            "//- FaultSeeds.h\nA_HD_1 1 A.cpp\nA_XX_1 2 A.cpp\n\
             //- A.cpp\n#ifndef A_HD_1\na();\n#endif\n#ifndef A_XX_1\nb();\n#else\nb();\n#endif\n",
        );
    }

    #[test]
    fn is_not_offered_where_it_would_break_the_code_or_in_an_ordinary_project() {
        for source in [
            "/*\n$0a$0\n*/\n",
            "$0a();$0 /*\n*/\n",
            "#define M \\\n$0a$0\n",
            "$0#if X\na$0\n#endif\n",
            "#ifdef F_1\n$0a$0\n#endif\n",
            "$0a\n#ifdef F_1\n#endif$0\n",
        ] {
            let fixture = Fixture::new(&format!("//- FaultSeeds.h\n//- a.c\n{source}"));
            let offered = actions(&fixture.workspace, &fixture.cursor());
            assert!(offered.iter().all(|action| !action.title.starts_with("Seed")), "{source}");
        }
        let ordinary = Fixture::new("//- a.c\n$0a();$0\n");
        assert!(actions(&ordinary.workspace, &ordinary.cursor()).is_empty());
    }
}
