use serde_json::json;

use crate::support::project::{Project, run_in};

const HEADER: &str = "faults/FaultSeeds.h";

#[test]
fn the_list_says_what_is_on_and_where() {
    let project = Project::from_examples();
    project.run("fault on F_AB_2 -C faults").assert_success();
    assert_eq!(
        run_in(&project.path("faults"), "fault list --format json").json_list()[1],
        json!({
            "id": "F_AB_2", "on": true, "listed": true,
            "blocks": [{ "path": "leap.c", "line": 20, "order": 2 }],
            "state": "on", "seeder": "AB", "kind": null, "marks": [],
        })
    );
    assert!(project.run("fault list").stdout.starts_with("F_AB_1  off "));
}

#[test]
fn every_way_of_switching_ends_with_the_same_bytes() {
    let project = Project::from_examples();
    let original = b"/* caf\xe9 */\r\n/* #define F_AB_1 */\r\n/* #define F_AB_2 */";
    project.write(HEADER, original);
    for (command, on) in [
        ("on F_AB_1", [true, false]),
        ("on F_AB_2", [false, true]),
        ("on --add F_AB_1", [true, true]),
        ("off F_AB_2", [true, false]),
        ("toggle F_AB_1", [false, false]),
        ("on --all", [true, true]),
        ("off", [false, false]),
    ] {
        project.run(&format!("fault {command}")).assert_success();
        let listed = project.run("fault list --format json").json_list();
        assert_eq!([0, 1].map(|index| listed[index]["on"] == true), on, "after {command}");
    }
    assert_eq!(project.bytes(HEADER), original);
    assert_eq!(std::fs::read_dir(project.path("faults")).unwrap().count(), 3);
}

#[test]
fn an_unknown_id_or_an_unclear_version_is_refused() {
    let project = Project::from_examples();
    project.run("fault on F_AB_3").assert_refused("did you mean `F_AB_1` or `F_AB_2`?");
    project.run("fault list -C models").assert_refused("there is no FaultSeeds.h");
    project.write("other/FaultSeeds.h", "");
    project.run("fault list").assert_refused("choose faults or other with -C");
}
