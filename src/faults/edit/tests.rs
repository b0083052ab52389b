use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Seed, remove, rename, seed};
use crate::faults::FaultId;
use crate::faults::toggle::{Request, switch};
use crate::fixture::{Fixture, seeded_config};
use crate::text::{Position, TextEdit};

const C: &str = "/* A\n   comment */\n#include <stdio.h>\nint a;\n#ifdef HAVE_X\nint b;\n#else\nint c;\n#endif\n\
                 #define M \\\n  1\nint f(void) {\n  return a;\n}";
const JAVA: &str = "package p;\r\nclass A {\r\n  int a;\r\n\r\n  int b;\r\n  int c;\r\n}\r\n";
const CODE: [(&str, &str); 3] = [("a.c", C), ("lib/b.h", "int d;\nint e;\n"), ("p/A.java", JAVA)];

#[derive(Clone, Debug)]
enum Step {
    Seed(&'static str, Index, u32),
    Toggle(Index),
    Rename(Index),
    Remove(Index),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let file = select(&["a.c", "lib/b.h", "p/A.java", "p/A.cpp"]);
    let step = prop_oneof![
        4 => (file, any::<Index>(), 1..4_u32).prop_map(|(file, line, length)| Step::Seed(file, line, length)),
        2 => any::<Index>().prop_map(Step::Toggle),
        1 => any::<Index>().prop_map(Step::Rename),
        1 => any::<Index>().prop_map(Step::Remove),
    ];
    prop::collection::vec(step, 1..30)
}

fn ids(fixture: &Fixture) -> Vec<FaultId> {
    fixture.version().faults().into_values().map(|fault| fault.id.clone()).collect()
}

fn switch_to(fixture: &mut Fixture, request: &Request) {
    fixture.apply(&switch(fixture.version(), request, &BTreeSet::new()).unwrap().change);
}

fn take(fixture: &mut Fixture, number: usize, step: &Step) {
    let ids = ids(fixture);
    match *step {
        Step::Seed(name, line, length) if fixture.names().iter().any(|known| known == name) => {
            let (path, start) = (
                Fixture::path(name),
                line.index(fixture.file(name).text.end_line() as usize) as u32,
            );
            let request = Seed {
                path: &path,
                lines: start..start + length,
                initials: Some("AK"),
                kind: None,
            };
            let Ok(seeded) = seed(fixture.version(), &request) else { return };
            fixture.apply(&seeded.change);
            let fault = TextEdit::insert(
                Position::new(seeded.faulty_lines.start, 0),
                format!("int fault{number};\n"),
            );
            fixture.edit(seeded.path.to_str().unwrap(), &fault);
        }
        Step::Toggle(id) if !ids.is_empty() => {
            switch_to(fixture, &Request::Toggle(id.get(&ids).clone()));
        }
        Step::Rename(id) if !ids.is_empty() => {
            fixture.apply(
                &rename(fixture.version(), id.get(&ids).as_str(), &format!("F_NEW_{number}"))
                    .unwrap(),
            );
        }
        Step::Remove(id) if !ids.is_empty() => {
            switch_to(fixture, &Request::Off(vec![id.get(&ids).clone()]));
            fixture.apply(&remove(fixture.version(), id.get(&ids).as_str()).unwrap());
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(seeded_config(200))]

    #[test]
    fn the_lists_stay_clean_and_removing_every_fault_restores_the_code(steps in steps()) {
        let mut fixture = Fixture::from_files(CODE.into_iter().chain([("FaultSeeds.h", ""), ("FaultSeeds.org", "")]));
        for (number, step) in steps.iter().enumerate() {
            take(&mut fixture, number, step);
            let mut found = fixture.diagnostics();
            found.retain(|finding| !["shared-line", "sir-tool-incompatible", "stale-java"].contains(&finding.rule.code));
            prop_assert_eq!(found, [], "after step {}", number);
        }

        switch_to(&mut fixture, &Request::Only(Vec::new()));
        for id in ids(&fixture) {
            fixture.apply(&remove(fixture.version(), &id).unwrap());
        }
        for (name, text) in CODE.into_iter().chain([("FaultSeeds.h", ""), ("FaultSeeds.org", "")]) {
            prop_assert_eq!(fixture.text(name), text);
        }
        for name in fixture.names().into_iter().filter(|name| name.starts_with("p/")) {
            prop_assert_eq!(fixture.text(&name), JAVA, "{}", name);
        }
    }
}
