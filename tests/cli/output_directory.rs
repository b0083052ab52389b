//! What `--out` may replace and remove.

use std::fs;

use crate::support::project::Project;

const SOURCE: &str = "#ifdef F_1\nfaulty();\n#else\noriginal();\n#endif\n";

fn create_project() -> Project {
    Project::new(&[
        ("v1/FaultSeeds.h", "//#define F_1\n"),
        ("v1/a.c", SOURCE),
        ("v1/lib/b.c", "b();\n"),
    ])
}

#[test]
fn a_file_of_the_users_is_replaced_only_with_force() {
    let project = create_project();
    project.write("v0/a.c", "previous();\n");
    project.write("v0/notes.txt", "mine");
    let files = project.files();
    project.run("fault apply F_1 -C v1 --out v0").assert_refused("v0 holds a.c");
    assert_eq!(project.files(), files);

    project.run("fault apply F_1 -C v1 --out v0 --force").assert_success();
    project.run("fault apply -C v1 --out v0").assert_success();
    assert_eq!([project.read("v0/a.c"), project.read("v0/notes.txt")], ["original();\n", "mine"]);
}

#[test]
fn a_file_of_the_users_with_equal_content_stays_the_users() {
    let project = create_project();
    project.write("v0/a.c", "original();\n");
    project.run("fault apply -C v1 --out v0").assert_success();
    project.run("fault apply F_1 -C v1 --out v0").assert_refused("v0 holds a.c");
}

#[test]
fn an_edited_file_is_neither_replaced_nor_removed_without_force() {
    let project = create_project();
    project.run("fault apply -C v1 --out out").assert_success();
    project.write("out/a.c", "edited();\n");
    project.write("out/lib/b.c", "edited();\n");
    fs::remove_file(project.path("v1/lib/b.c")).unwrap();
    let files = project.files();
    project.run("fault apply F_1 -C v1 --out out").assert_refused("lib/b.c and a.c");
    assert_eq!(project.files(), files);

    project.run("fault apply F_1 -C v1 --out out --force").assert_success();
    assert!(!project.path("out/lib/b.c").exists());
}

#[test]
fn the_earlier_variants_files_are_removed_and_build_products_stay() {
    let project = create_project();
    project.run("fault apply -C v1 --out out").assert_success();
    project.write("out/a.o", "built");
    fs::remove_dir_all(project.path("v1/lib")).unwrap();

    project.run("fault apply F_1 -C v1 --out out").assert_success();

    assert!(!project.path("out/lib").exists());
    assert_eq!([project.read("out/a.c"), project.read("out/a.o")], ["faulty();\n", "built"]);
}

#[test]
fn a_join_replaces_its_unedited_self_but_not_later_work() {
    let project = Project::new(&[
        ("HD/a.c", "a();\nb();\n"),
        ("AK/a.c", "a();\nb();\n"),
        ("v0/a.c", "old();\n"),
    ]);
    for (seeder, line) in [("HD", 1), ("AK", 2)] {
        project
            .run(&format!("fault seed {seeder}/a.c:{line} --initials {seeder}"))
            .assert_success();
    }
    project.run("fault join HD AK --out v0").assert_refused("v0 holds a.c");
    for _ in 0..2 {
        project.run("fault join HD AK --out v1").assert_success();
    }
    project.run("fault mark F_HD_1 easy -C v1").assert_success();
    project.run("fault join HD AK --out v1 --force").assert_refused("it is a seeded version");

    // The join's record of its own files is no part of the program.
    project.run("fault apply -C v1 --out variant").assert_success();
    assert!(!project.read("variant/.faultsmith-outputs.json").contains("FaultSeeds.org"));
}

#[test]
fn a_manifest_cannot_name_a_file_outside_its_directory() {
    let project = create_project();
    project.run("fault apply -C v1 --out out").assert_success();
    let manifest = project.read("out/.faultsmith-outputs.json");
    project.write("out/.faultsmith-outputs.json", manifest.replace("lib/b.c", "../v1/lib/b.c"));
    project.run("fault apply -C v1 --out out --force").assert_success();
    assert!(project.path("v1/lib/b.c").exists());
}

#[test]
fn a_variant_has_the_sources_of_a_nested_version() {
    let project = Project::new(&[("v/lib/a.c", "a();\n"), ("v/main.c", "b();\n")]);
    let output = project.run("fault seed v/lib/a.c:1").assert_success();
    assert!(output.stderr.contains("cover the sources in v/lib"), "{}", output.stderr);
    project.run("fault seed v/main.c:1").assert_success();
    project.run("fault apply F_XX_1 -C v --out out").assert_success();
    for name in ["lib/a.c", "lib/FaultSeeds.h"] {
        assert_eq!(project.read(&format!("out/{name}")), project.read(&format!("v/{name}")));
    }
}

#[test]
fn a_variant_is_not_mistaken_for_a_second_version() {
    let project = create_project();
    project.run("fault apply F_1").assert_success();
    assert_eq!(project.read("v1.F_1/a.c"), "faulty();\n");
    assert!(project.run("fault list").assert_success().stdout.starts_with("F_1"));
}

#[test]
fn a_variant_that_lacks_the_edits_of_a_java_file_says_so() {
    let project = Project::new(&[("v/A.java", "int a;\n")]);
    project.run("fault seed v/A.java:1").assert_success();
    assert!(!project.run("fault apply --out out").assert_success().stderr.contains("lacks"));
    project.write("v/A.java", "int a;\nint added;\n");
    let output = project.run("fault apply --out out").assert_success();
    assert!(output.stderr.contains("A.java has edits that A.cpp lacks"), "{}", output.stderr);
}
