use crate::subject::{run, subject};

#[test]
fn shards_merge_into_the_matrix_of_one_run_or_are_refused() {
    let project = subject(&[r#"ON("a") abort();"#, "", r#"ON("b") puts("!");"#], "a\nb\npid\n");
    for shard in [1, 2] {
        project.run(&format!("matrix run --shard {shard}/2 -o v/part{shard}")).assert_success();
        project.write(format!("v/output-of-job-{shard}"), "a log");
    }
    project.run("matrix merge v/part2 v/part1 -o merged").assert_success();
    run(&project);
    assert_eq!(project.read("merged"), project.read("v/fault-matrix"));
    assert_eq!(project.read("merged.columns.json"), project.read("v/fault-matrix.columns.json"));

    project.run("matrix merge v/part1").assert_refused("a shard is missing: 2/2");
    project.run("matrix merge v/part1 v/part1 v/part2").assert_refused("are both shard 1/2");
    project.write("cut", &project.read("v/part2")[..90]);
    project.run("matrix merge v/part1 cut").assert_refused("cut is not a whole shard");
    project.write("universe", "a\nc\npid\n");
    project.run("matrix run --shard 2/2 -o later").assert_success();
    project.run("matrix merge v/part1 later").assert_refused("not of the same run");
    project.run("matrix run --shard 0/2").assert_refused("expected K/N");
}
