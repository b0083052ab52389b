use std::fs;

use crate::shared;
use crate::support::project::Project;

#[test]
fn every_fault_of_every_c_header_goes_on_and_off_without_a_trace() {
    let headers = ignore::Walk::new(shared("corpus/sir"))
        .flatten()
        .filter(|entry| entry.file_name() == "FaultSeeds.h");
    let mut toggled = 0;
    for header in headers
        .map(|entry| fs::read_to_string(entry.path()).unwrap())
        .filter(|text| text.contains("define"))
    {
        let project = Project::new(&[("FaultSeeds.h", &header)]);
        for fault in project.run("fault list --format json").json_list() {
            let id = fault["id"].as_str().unwrap();
            project.run(&format!("fault on {id}")).assert_success();
            let text = project.read("FaultSeeds.h");
            assert_eq!(
                text.lines()
                    .filter(|line| line.starts_with("#define"))
                    .map(str::trim)
                    .collect::<Vec<_>>(),
                [format!("#define {id}")]
            );
            project.run("fault off").assert_success();
            assert_eq!(project.read("FaultSeeds.h"), header);
            toggled += 1;
        }
    }
    assert_eq!(toggled, 160);
}
