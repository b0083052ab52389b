//! The code actions of a seeded version. A block offers those on its code, and a list also offers
//! those on the lists.

use super::{FaultFile, display};
use crate::faults::edit::{self, Seed};
use crate::faults::list::Note;
use crate::faults::{Fault, FaultId, Role, Version};
use crate::ide::{Action, Command, matrices};
use crate::matrix::column_ids;
use crate::text::{Span, TextFile, file_name};
use crate::workspace::{Workspace, seeding};

pub(super) fn at(file: &FaultFile<'_>, selection: Span) -> Vec<Action> {
    let mut actions = Vec::new();
    let is_seeding_project = file.workspace.is_seeding_project(&file.file.path);
    let seeding = if is_seeding_project {
        create_seed_action(file.workspace, file.file, selection)
    } else {
        None
    };
    let Some(version) = file.version else { return Vec::from_iter(seeding) };
    let faults = version.faults();
    let ids = file.ids_on(selection.start.line);
    let is_list = version.list_at(&file.file.path).is_some();

    for fault in ids.iter().filter_map(|id| faults.get(id.as_str())) {
        let title = display::toggle_verb(version, fault)
            .map(|verb| format!("Toggle fault {}: {verb}", fault.id));
        actions.extend(
            title.map(|title| Action::command(title, Command::ToggleFault(fault.id.clone()))),
        );
    }
    // This comes after the toggles, since in Helix even a cursor is a selection.
    actions.extend(seeding);
    if let Some(id) = ids.first() {
        let fault = faults.get(id.as_str());
        if fault.is_none_or(|fault| !fault.blocks.is_empty()) {
            actions.push(Action::command(
                format!("Show fault {id} as a patch"),
                Command::DiffFault(id.clone()),
            ));
            actions.push(Action::command(
                format!("Write a copy with fault {id} on"),
                Command::ApplyFault(id.clone()),
            ));
        }
        if edit::can_remove(version, id) {
            actions.push(Action::command(
                format!("Remove fault {id}"),
                Command::RemoveFault(id.clone()),
            ));
        }
        actions.extend(
            fault
                .filter(|_| is_list)
                .into_iter()
                .flat_map(|fault| list_note_actions(version, fault)),
        );
    }
    if is_list {
        actions.extend(list_version_actions(file, version));
    }
    let column = ids.first().filter(|id| column_ids(version).contains(id));
    actions.extend(column.map(create_run_action));
    actions.extend((is_list || column.is_some()).then(matrices::create_run_all_action));
    actions
}

pub fn create_run_action(id: &FaultId) -> Action {
    Action::command(format!("Run the tests on fault {id}"), Command::RunMatrix(Some(id.clone())))
}

/// Returns `None` unless the lines of `selection` can become a fault block.
pub fn create_seed_action(
    workspace: &Workspace,
    file: &TextFile,
    selection: Span,
) -> Option<Action> {
    let path = &*file.path;
    let Span { start, end } = selection;
    if start == end || path.is_relative() || !Role::of(path)?.is_code() {
        return None;
    }
    let lines = start.line..end.line + u32::from(end.column > 0);
    let version = workspace.get_seeding_version(path, seeding::choose_version_root(file));
    edit::seed(&version, &Seed { path, lines, initials: None, kind: None }).ok()?;
    Some(Action::command("Seed a fault", Command::SeedFault(selection)))
}

fn list_note_actions(version: &Version, fault: &Fault<'_>) -> Vec<Action> {
    let id = fault.id;
    let create_note_action = |note: Note| {
        let (title, change) = match (fault.notes().any(|own| own == note), note.is_kind()) {
            (true, true) => return None,
            (true, false) => {
                (format!("Remove the mark {note} from {id}"), edit::remove_note(fault, note))
            }
            (false, true) => (format!("Give {id} the kind {note}"), edit::add_note(fault, note)),
            (false, false) => (format!("Mark {id} as {note}"), edit::add_note(fault, note)),
        };
        Some(Action::change(title, change.ok()?))
    };
    let retirement = edit::retire(version, std::slice::from_ref(id)).ok();
    let retirement = retirement
        .map(|change| Action::change(format!("Retire {id} from {}", Role::HEADER_NAME), change));
    retirement.into_iter().chain(Note::all().filter_map(create_note_action)).collect()
}

fn list_version_actions(file: &FaultFile<'_>, version: &Version) -> Vec<Action> {
    let sync = edit::sync(version).ok().filter(|change| !change.is_empty());
    let mut actions = Vec::from_iter(
        sync.map(|change| Action::change("Make the record agree with the code", change)),
    );
    if file.workspace.settings(&version.root).since.is_some() {
        actions.push(Action::command(
            "List the changes since the previous version",
            Command::ListChanges,
        ));
    }
    // Another seeder's copy is a sibling of this one, and has other ids.
    let is_copy = |other: &&Version| {
        let mut ids = other.entries().map(|(_, entry)| &entry.id).peekable();
        other.root.parent() == version.root.parent()
            && ids.peek().is_some()
            && ids.all(|id| !version.is_listed(id))
    };
    actions.extend(file.workspace.versions().filter(is_copy).map(|other| {
        Action::command(
            format!("Join with the faults of {}", file_name(&other.root)),
            Command::JoinFaults(other.root.clone()),
        )
    }));
    actions
}
