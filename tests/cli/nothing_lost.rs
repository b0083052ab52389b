use std::fs;

use crate::support::project::Project;

const LATIN_1: &[u8] =
    b"/* caf\xe9 */\r\n\x0c\r\nint e = '\xe8';\r\nint f = '\xe9';\r\nint last = '\xea';";

fn holds(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).filter(|window| *window == part).count()
}

#[test]
fn latin_1_and_crlf_survive_every_operation() {
    let project = Project::new(&[]);
    for (seeder, line) in [("HD", 4), ("AK", 5)] {
        project.write(format!("{seeder}/a.c"), LATIN_1);
        project
            .run(&format!("fault seed {seeder}/a.c:{line} --initials {seeder}"))
            .assert_success();
    }
    assert_eq!(holds(&project.bytes("HD/a.c"), b"int f = '\xe9';\r\n"), 2);

    project.run("fault join HD AK --out v1").assert_success();
    project.run("fault apply F_AK_1 -C v1 --out variant").assert_success();
    assert_eq!(holds(&project.bytes("variant/a.c"), LATIN_1), 1);

    for command in ["rename F_AK_1 F_AK_7", "toggle F_AK_7", "remove F_AK_7"] {
        project.run(&format!("fault {command} -C AK")).assert_success();
    }
    assert_eq!(project.bytes("AK/a.c"), LATIN_1);
}

#[test]
fn a_java_file_gets_its_bytes_back_and_its_own_edits_stop_a_toggle() {
    let project = Project::new(&[]);
    project.write("A.java", LATIN_1);
    project.run("fault seed A.java:3 --initials HD").assert_success();
    let source = project.bytes("A.cpp");
    let faulty = source.windows(5).position(|window| window == b"int e").unwrap();
    project.write("A.cpp", [&source[..faulty], b"final ", &source[faulty..]].concat());
    let before = project.files();

    project.run("fault toggle F_A_HD_1").assert_success();
    assert_eq!(holds(&project.bytes("A.java"), b"final int e = '\xe8';\r\n"), 1);
    project.run("fault toggle F_A_HD_1").assert_success();
    assert_eq!(project.files(), before);

    project.write("A.java", [LATIN_1, b" // mine"].concat());
    let before = project.files();
    project
        .run("fault toggle F_A_HD_1")
        .assert_refused("A.java holds edits that are in no variant");
    assert_eq!(project.files(), before);
}

#[test]
fn one_read_only_file_stops_a_change_to_several() {
    let project = Project::from_examples();
    let (before, source) = (project.files(), project.path("faults/leap.c"));
    let mut permissions = fs::metadata(&source).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&source, permissions).unwrap();
    for command in ["seed faults/leap.c:18", "remove F_AB_1", "rename F_AB_1 F_AB_7"] {
        project.run(&format!("fault {command}")).assert_refused("leap.c: it is read-only");
    }
    assert_eq!(project.files(), before);
}

#[test]
fn a_result_does_not_replace_the_file_that_it_is_about() {
    let project = Project::from_examples();
    project.write("fault-matrix", "1 listversions\n1 listtests\nt\nunitest0:\nv1:\n1\n");
    project.write("faultsmith.toml", "");
    project.write("fault-matrix.columns.json", r#"{"format": 1, "columns": null}"#);
    let before = project.files();
    for (command, file) in [
        ("check", "models/checkout.acts"),
        ("model generate", "models/checkout.acts"),
        ("fsm draw", "machines/door.dot"),
        ("fsm derive machines/turnstile.kiss2 --context", "machines/display.kiss2"),
        ("matrix minimize", "fault-matrix"),
    ] {
        project
            .run(&format!("{command} {file} -o ./{file}"))
            .assert_refused("which the command reads");
    }
    project.run("check --fix -o machines/door.dot").assert_refused("which the command reads");
    for line in [
        "check -o faults/leap.c",
        "fault diff F_AB_1 -o faults/FaultSeeds.org",
        "fsm minimize machines/door.dot -o faults/leap.c",
        "model convert models/checkout.acts --to xml -o faults/FaultSeeds.h",
    ] {
        project.run(line).assert_refused("which is a source or a list of faults");
    }
    for (line, expected_text) in [
        ("model generate models/checkout.acts -o faultsmith.toml", "holds the settings"),
        ("matrix report fault-matrix -o fault-matrix.columns.json", "holds the columns"),
    ] {
        project.run(line).assert_refused(expected_text);
    }
    assert_eq!(project.files(), before);
    for report in ["report.txt", "report.json", "report.sarif"].repeat(2) {
        project.run(&format!("check -o {report}")).assert_success();
    }
    project
        .run("model convert models/checkout.acts --to ctlog -o models/checkout.acts")
        .assert_success();
    project.run("fsm minimize machines/door.dot -o machines/door.dot").assert_success();
}

#[cfg(unix)]
#[test]
fn a_result_does_not_replace_what_is_behind_a_link() {
    let project = Project::from_examples();
    for (link, file) in [("list.txt", "faults/leap.c"), ("picture.dot", "machines/door.dot")] {
        std::os::unix::fs::symlink(project.path(file), project.path(link)).unwrap();
    }
    let before = project.files();
    project.run("fault list -C faults -o list.txt").assert_refused("is a source");
    project
        .run("fsm draw machines/door.dot -o picture.dot")
        .assert_refused("which the command reads");
    project
        .run("fsm draw picture.dot -o machines/door.dot")
        .assert_refused("which the command reads");
    assert_eq!(project.files(), before);
}

#[test]
fn a_result_does_not_replace_the_universe_of_its_matrix() {
    let matrix = "1 listversions\n2 listtests\na\nb\nunitest0:\nv1:\n1\nunitest1:\nv1:\n0\n";
    let project = Project::new(&[("fault-matrix", matrix), ("universe", "a\r\n\r\nb")]);
    for command in ["report", "filter", "prioritize", "minimize --format universe"] {
        let line = format!("matrix {command} fault-matrix -o universe");
        project.run(&line).assert_refused("is the matrix's universe");
    }
    for command in ["minimize", "prioritize"].repeat(2) {
        let line = format!("matrix {command} fault-matrix --format universe -o {command}.universe");
        project.run(&line).assert_success();
    }
}

#[cfg(unix)]
#[test]
fn a_linked_header_stays_a_link() {
    let project = Project::from_examples();
    fs::rename(project.path("faults/FaultSeeds.h"), project.path("shared.txt")).unwrap();
    std::os::unix::fs::symlink("../shared.txt", project.path("faults/FaultSeeds.h")).unwrap();
    project.run("fault seed faults/leap.c:18 --initials AB").assert_success();
    project.run("fault on F_AB_3").assert_success();
    assert!(project.path("faults/FaultSeeds.h").is_symlink());
    assert!(project.read("shared.txt").ends_with("\n#define F_AB_3\n"));
}

/// A limit on file size lets the lists through and stops the source, which is written last.
#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_through_the_files_changes_none() {
    let project = Project::from_examples();
    project.write("faults/leap.c", project.read("faults/leap.c") + &"/* more */\n".repeat(1000));
    let before = project.files();
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" fault remove F_AB_1";
    let output = std::process::Command::new("sh")
        .current_dir(project.root())
        .args(["-c", script, crate::support::FAULTSMITH])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("leap.c: File too large"));
    assert_eq!((output.status.code(), project.files()), (Some(2), before));
}

#[test]
fn a_patch_applies_to_the_bytes_of_the_source() {
    let block = b"#ifdef F_1\nint a = '\xe9';\n#else\nint a;\n#endif\n";
    for (before, after) in [
        (&b"/* gr\xf6\xdfe */\r\n"[..], &b"int last;"[..]),
        (b"\xef\xbb\xbf/* a\rb */\n", b"\x0c\n"),
    ] {
        let project = Project::new(&[("v/FaultSeeds.h", "//#define F_1\n")]);
        project.write("v/a b.c", [before, block, after].concat());
        project.run("fault apply -C v --out plain").assert_success();
        project.run("fault apply F_1 -C v --out faulty").assert_success();
        project.shell("cd plain; faultsmith fault diff F_1 -C ../v | git apply").assert_success();
        assert_eq!(project.bytes("plain/a b.c"), project.bytes("faulty/a b.c"));
    }
}
