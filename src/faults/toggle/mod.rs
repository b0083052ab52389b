//! Switches faults on and off: in the header and, since Java has no preprocessor, in the `.java` beside
//! a seeded `.cpp`.
//!
//! No line of the header is added, dropped or moved, because the columns of a matrix follow them.

mod java;

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::includes::Includes;
use super::list::{CommentStyle, Entry, List, Switch};
use super::overlay::Overlays;
use super::seeded::SeededFile;
use super::{Fault, FaultId, Refusal, Role, Version};
use crate::text::{Change, message_format};

#[derive(Clone, Debug)]
pub enum Request {
    /// These on, and every other fault off.
    Only(Vec<FaultId>),
    /// These on, and the others as they are.
    Add(Vec<FaultId>),
    Off(Vec<FaultId>),
    All,
    /// Off if it is on; otherwise, and in a catalogue, only this one on.
    Toggle(FaultId),
}

#[derive(Debug)]
pub struct Switched {
    pub change: Change,
    /// The faults that are on afterwards.
    pub on: Vec<FaultId>,
    /// A C source with one of them that does not include the header.
    unreached: Option<String>,
}

/// `features` are the macros that are defined when Java is written.
pub fn switch(
    version: &Version,
    request: &Request,
    features: &BTreeSet<SmolStr>,
) -> Result<Switched, Refusal> {
    let header = version.header().ok_or_else(|| match Overlays::of(version) {
        Some(_) => Refusal(
            "an overlay cannot be switched on in place; `fault apply` writes a copy with it".into(),
        ),
        None => Refusal(format!("{} has no {}", version.root.display(), Role::HEADER_NAME)),
    })?;
    let wanted = wanted(version, request)?;
    let mut change = Change::default();
    rewrite_header(version, header, &wanted, &mut change)?;
    for file in version.seeded_files().filter(|file| file.is_java) {
        java::rewrite_sibling(version, file, &wanted, features, &mut change)?;
    }
    let on = version.faults().into_values().map(|fault| fault.id.clone());
    let includes = Includes::new(version);
    let misses_it = |file: &&SeededFile| {
        let first = file.blocks.iter().find(|block| wanted.contains(&block.id));
        !file.is_java
            && first.is_some_and(|block| {
                !includes.has_header_before(&file.source, block.id_span.start.line)
            })
    };
    let unreached =
        version.seeded_files().find(misses_it).map(|file| file.file().name().to_owned());
    Ok(Switched { change, on: on.filter(|id| wanted.contains(id)).collect(), unreached })
}

/// Whether toggling `fault` would switch it off.
pub fn toggles_off(version: &Version, fault: &Fault<'_>) -> bool {
    fault.is_on() && !version.header().is_some_and(List::is_catalogue)
}

pub fn can_toggle(version: &Version, fault: &Fault<'_>) -> bool {
    toggles_off(version, fault) || require_switchable(fault).is_ok()
}

impl Switched {
    pub fn summary(&self) -> String {
        let warning =
            self.unreached.as_ref().map(|name| format!(" But {name} does not include the header."));
        let state = match self.on.len() {
            0 => "Every fault is off.".to_owned(),
            1 => format!("`{}` is on, and every other fault is off.", self.on[0]),
            _ => format!("{} are on.", message_format::join_code_list(&self.on, "and")),
        };
        state + &warning.unwrap_or_default()
    }
}

fn wanted(version: &Version, request: &Request) -> Result<BTreeSet<FaultId>, Refusal> {
    let switchable = |ids: &[FaultId]| -> Result<BTreeSet<_>, Refusal> {
        ids.iter().map(|id| require_switchable(&version.fault(id)?)).collect()
    };
    let current: BTreeSet<_> =
        version.faults().into_values().filter(Fault::is_on).map(|f| f.id.clone()).collect();
    match request {
        Request::Only(ids) => switchable(ids),
        Request::Add(ids) => Ok(&current | &switchable(ids)?),
        Request::Off(ids) => {
            ids.iter().try_for_each(|id| version.fault(id).map(drop))?;
            Ok(current.into_iter().filter(|id| !ids.contains(id)).collect())
        }
        Request::All => switchable(&version.columns()),
        Request::Toggle(id) if toggles_off(version, &version.fault(id)?) => {
            wanted(version, &Request::Off(vec![id.clone()]))
        }
        Request::Toggle(id) => switchable(std::slice::from_ref(id)),
    }
}

fn require_switchable(fault: &Fault<'_>) -> Result<FaultId, Refusal> {
    let (id, header) = (fault.id, Role::HEADER_NAME);
    let is_java = !fault.blocks.is_empty() && fault.blocks.iter().all(|placed| placed.file.is_java);
    let reason = match fault.entry_in(Role::Header) {
        Some((_, entry)) if entry.define().is_some() || is_java => return Ok(id.clone()),
        Some(_) => format!("has no `#define` in {header} and no block in Java"),
        None if fault.is_kept() => {
            format!("is not in {header}, which is cut down; `fault restore` puts it back")
        }
        None => format!(
            "has no line in {header}; `fault apply {id} --out DIR` writes a copy with it on"
        ),
    };
    Err(Refusal(format!("`{id}` {reason}")))
}

/// A live line does not show how it was commented. The other lines usually do; where they would
/// not give it back exactly, its style is kept in a hidden file beside the header until it goes off.
fn rewrite_header(
    version: &Version,
    header: &List,
    wanted: &BTreeSet<FaultId>,
    change: &mut Change,
) -> Result<(), Refusal> {
    let remembered = version.list_with(Role::OffLines);
    let recall = |id: &str| CommentStyle::of(remembered?, remembered?.entry(id)?);
    let usual = CommentStyle::commonest(header, &header.entries);
    let staying_off = header.entries.iter().filter(|entry| !wanted.contains(&entry.id));
    let usual_afterwards = CommentStyle::commonest(header, staying_off);

    let mut to_remember = String::new();
    for entry in &header.entries {
        let Some(define) = entry.define() else { continue };
        let style = CommentStyle::of(header, entry).or_else(|| recall(&entry.id));
        let style = style.as_ref().unwrap_or(&usual);
        let is_wanted = wanted.contains(&entry.id);
        if is_wanted && *style != usual_afterwards {
            to_remember += &format!("{}\n", style.line(&entry.id));
        }
        let edits = match (define.switch, is_wanted) {
            (Switch::Live, false) => define.comment(entry.line, style),
            (Switch::Commented, true) => define.uncomment(entry.line),
            (Switch::Disabled, true) => return Err(disabled(header, entry)),
            _ => continue,
        };
        change.edit_all(&header.file, edits);
    }

    let path = version.root.join(Role::OFF_LINES_NAME);
    if to_remember != remembered.map_or_default(|old| old.file.text.to_string()) {
        if to_remember.is_empty() {
            change.delete(path);
        } else {
            change.write(path, to_remember.as_str());
        }
    }
    Ok(())
}

fn disabled(header: &List, entry: &Entry) -> Refusal {
    Refusal(format!(
        "`{}` is under `#if 0` or in a comment of several lines, at line {} of {}; give it a comment of its own",
        entry.id,
        entry.line + 1,
        header.file.name(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn toggle(id: &str) -> Request {
        Request::Toggle(id.into())
    }

    /// Checks the header after each request.
    #[track_caller]
    fn check(header: &str, steps: &[(Request, &str)]) -> Fixture {
        let mut fixture = Fixture::from_files([("FaultSeeds.h", header)]);
        for (request, expected) in steps {
            let change = switch(fixture.version(), request, &BTreeSet::new()).unwrap().change;
            fixture.apply(&change);
            assert_eq!(fixture.text("FaultSeeds.h"), *expected, "after {request:?}");
        }
        fixture
    }

    #[test]
    fn on_then_off_restores_every_byte() {
        for (off, on) in [
            ("/* #define F_1 */\r\n/* #define F_10 */", "#define F_1\r\n/* #define F_10 */"),
            ("  //#define F_1 // why \n//#define F_2\n", "  #define F_1 // why \n//#define F_2\n"),
            ("/* define F_1 */\n/* define F_2 */\n", "#define F_1\n/* define F_2 */\n"),
            ("/*#define F_1 1  */ \n// #define F_2\n", "#define F_1 1 \n// #define F_2\n"),
            ("/* #define F_1 */\n", "#define F_1\n"),
        ] {
            let fixture = check(off, &[(toggle("F_1"), on), (toggle("F_1"), off)]);
            assert_eq!(fixture.names(), ["FaultSeeds.h"]);
        }
    }

    #[test]
    fn nothing_is_remembered_while_other_lines_show_the_style() {
        let on = "#define F_1\n/* #define F_2 */\n";
        let fixture = check("/* #define F_1 */\n/* #define F_2 */\n", &[(toggle("F_1"), on)]);
        assert_eq!(fixture.names(), ["FaultSeeds.h"]);
    }

    #[test]
    fn styles_survive_switching_on_one_after_another() {
        let off = "/* #define F_1 */\n/* #define F_2 */\n";
        check(
            off,
            &[
                (toggle("F_1"), "#define F_1\n/* #define F_2 */\n"),
                (toggle("F_2"), "/* #define F_1 */\n#define F_2\n"),
                (Request::Add(vec!["F_1".into()]), "#define F_1\n#define F_2\n"),
                (Request::Only(vec![]), off),
            ],
        );
    }

    #[test]
    fn toggling_in_a_catalogue_leaves_that_fault_on() {
        let catalogue = "#define F_1\n#define F_2\n";
        check(
            catalogue,
            &[(toggle("F_2"), "//#define F_1\n#define F_2\n"), (Request::All, catalogue)],
        );
    }

    #[test]
    fn refusals_say_why() {
        let fixture = Fixture::from_files([
            ("FaultSeeds.h", "//#define F_AK_1\n/*\n#define F_HD_7\n*/\n"),
            ("a.c", "#ifdef F_OLD_9\n#endif\n"),
        ]);
        let refusal =
            |id| switch(fixture.version(), &toggle(id), &BTreeSet::new()).unwrap_err().to_string();
        assert_eq!(refusal("F_AK_2"), "this version has no fault `F_AK_2`; did you mean `F_AK_1`?");
        assert!(refusal("F_OLD_9").starts_with("`F_OLD_9` has no line in FaultSeeds.h"));
        assert!(refusal("F_HD_7").contains("in a comment of several lines, at line 3"));
    }
}
