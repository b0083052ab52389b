use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::faults::list::Entry;
use crate::faults::seeded::{Choice, SeededFile};
use crate::faults::sibling::{Held, Kept, Sibling};
use crate::faults::{FaultId, Refusal, Version};
use crate::text::{Change, PieceTable, Span, TextEdit, file_name};

/// Makes the sibling hold the wanted faults of its source. Its own bytes are kept in a hidden file,
/// and come back when the last fault goes off.
pub(super) fn rewrite_sibling(
    version: &Version,
    source: &SeededFile,
    wanted: &BTreeSet<FaultId>,
    features: &BTreeSet<SmolStr>,
    change: &mut Change,
) -> Result<(), Refusal> {
    let path = &source.file().path;
    let (sibling_path, kept_path) = (Sibling::path_beside(path), Kept::path_beside(path));
    let faults: BTreeSet<_> = wanted.iter().filter(|id| source.tests_fault(id)).cloned().collect();
    let kept = version.kept_for(path);

    // Foreign edits matter only in a file that holds a fault, or is to.
    let is_switched_on = |entry: &Entry| entry.is_live() && source.tests_fault(&entry.id);
    let header_has_one_on =
        version.header().is_some_and(|h| !h.is_catalogue() && h.entries.iter().any(is_switched_on));
    match &source.sibling {
        Held::OwnEdits if faults.is_empty() && kept.is_none() && !header_has_one_on => {
            return Ok(());
        }
        Held::OwnEdits => {
            let (sibling, source) = (file_name(&sibling_path), source.file().name());
            return Err(Refusal(format!(
                "{sibling} holds edits that are in no variant of {source}; move them into {source}, or undo them"
            )));
        }
        held if faults.is_empty() && held.faults().is_none_or(BTreeSet::is_empty) => {
            kept.inspect(|_| change.delete(kept_path));
            return Ok(());
        }
        _ => {}
    }

    // Unless the settings choose a product, it stays the one that the sibling is.
    let as_it_was = kept.and_then(|kept| kept.macros(source));
    let own =
        as_it_was.clone().or_else(|| version.sibling_of(path)?.macros(source)).unwrap_or_default();
    let features = if features.is_empty() {
        own.into_iter().filter(|name| !source.tests_fault(name)).collect()
    } else {
        features.clone()
    };
    let choice = Choice { equalize: !faults.is_empty(), faults, features };
    let variant = source.variant(&choice)?.pieces();
    let first_line = Kept::first_line(&choice.faults, &variant.text());
    let mut pieces = PieceTable::default();
    match kept {
        Some(kept) if choice.faults.is_empty() => {
            pieces.quote(&kept.file, kept.original());
            change.delete(kept_path);
            let was_fault_free =
                as_it_was.is_some_and(|macros| !macros.iter().any(|name| source.tests_fault(name)));
            change.write(sibling_path, if was_fault_free { pieces } else { variant });
            return Ok(());
        }
        Some(kept) => change.edit(&kept.file, TextEdit::replace(Span::lines(0..1), first_line)),
        None if choice.faults.is_empty() => {}
        None => {
            pieces.add(&first_line);
            version.sibling_of(path).inspect(|old| pieces.quote(&old.file, old.file.text.span()));
            change.write(kept_path, pieces);
        }
    }
    change.write(sibling_path, variant);
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::faults::toggle::{Request, switch};
    use crate::fixture::Fixture;
    use crate::text::{Position, TextEdit};

    const SOURCE: &str = "class A {\n#ifdef A_1\nbad();\nworse();\n#else\ngood();\n#endif\n#ifndef A_2\nmore();\n#endif\n}\n";
    const SIBLING: &str = "class A {\r\n  good();  more();\r\n}";

    fn version(header: &str, sibling: &str) -> Fixture {
        Fixture::from_files([("FaultSeeds.h", header), ("A.cpp", SOURCE), ("A.java", sibling)])
    }

    fn toggle(fixture: &mut Fixture, id: &str) -> Result<(), String> {
        let switched = switch(fixture.version(), &Request::Toggle(id.into()), &BTreeSet::new());
        fixture.apply(&switched.map_err(|refusal| refusal.to_string())?.change);
        Ok(())
    }

    #[test]
    fn the_sibling_follows_and_gets_its_bytes_back_under_either_header() {
        for header in ["A_1 1 A.cpp\nA_2 2 A.cpp\n", "//#define A_1\n//#define A_2\n"] {
            let mut fixture = version(header, SIBLING);
            for (id, expected) in [
                ("A_1", "class A {\nbad();\nworse();\nmore();\n}\n"),
                ("A_2", "class A {\ngood();\n\n\n}\n"),
                ("A_2", SIBLING),
            ] {
                toggle(&mut fixture, id).unwrap();
                assert_eq!((fixture.text("A.java").as_str(), fixture.codes()), (expected, vec![]));
            }
            assert_eq!(fixture.names(), ["A.cpp", "A.java", "FaultSeeds.h"]);
            assert_eq!(fixture.text("FaultSeeds.h"), header);
        }
    }

    #[test]
    fn a_sibling_with_edits_of_its_own_is_never_replaced() {
        let refusal =
            toggle(&mut version("A_1 1 A.cpp\n", "class A { mine(); }"), "A_1").unwrap_err();
        assert!(
            refusal.starts_with("A.java holds edits that are in no variant of A.cpp"),
            "{refusal}"
        );
    }

    #[test]
    fn the_source_may_change_while_its_fault_is_on() {
        let mut fixture = version("A_1 1 A.cpp\nA_2 2 A.cpp\n", SIBLING);
        toggle(&mut fixture, "A_1").unwrap();
        fixture.edit("A.cpp", &TextEdit::insert(Position::new(1, 0), "int added;\n"));
        assert_eq!(fixture.codes(), ["stale-java"]);
        toggle(&mut fixture, "A_1").unwrap();
        assert_eq!(fixture.text("A.java"), "class A {\nint added;\ngood();\nmore();\n}\n");
    }

    #[test]
    fn the_product_stays_the_same_and_a_string_is_no_white_space() {
        let source = "#ifdef LOG\nlog(\"はい a\");\n#endif\n#ifdef A_1\nbad();\n#endif\n";
        let version = |sibling| {
            Fixture::from_files([
                ("FaultSeeds.h", "A_1 1 A.cpp"),
                ("A.cpp", source),
                ("A.java", sibling),
            ])
        };
        let mut fixture = version("log( \"はい a\" );");
        toggle(&mut fixture, "A_1").unwrap();
        assert_eq!(fixture.text("A.java"), "log(\"はい a\");\nbad();\n");
        for edited in ["log(\"はいa\");", "log(\"いや a\");"] {
            assert!(toggle(&mut version(edited), "A_1").is_err(), "{edited}");
        }
    }

    #[test]
    fn faults_that_were_left_on_go_off() {
        let mut fixture = version("A_1 1 A.cpp\nA_2 2 A.cpp\n", "class A { bad(); worse(); }");
        assert!(fixture.version().faults().values().all(crate::faults::Fault::is_on));
        toggle(&mut fixture, "A_1").unwrap();
        toggle(&mut fixture, "A_2").unwrap();
        assert_eq!(fixture.text("A.java"), "class A {\ngood();\nmore();\n}\n");
    }
}
