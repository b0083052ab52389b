use expect_test::expect;

use crate::support::project::Project;

#[test]
fn a_patch_leads_from_the_plain_variant_to_the_faulty_one() {
    let project = Project::from_examples();
    project.run("fault apply -C faults --out plain").assert_success();
    project.run("fault apply F_AB_1 -C faults --out faulty").assert_success();
    let patch = project.run("fault diff F_AB_1 -C faults").assert_success().stdout;
    expect![[r#"
        --- a/leap.c
        +++ b/leap.c
        @@ -6,7 +6,7 @@
 
         static int is_leap(int year)
         {
        -    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        +    return year % 4 == 0 && year % 100 != 0;
         }
 
         static int days(int year, int month)
    "#]]
    .assert_eq(&patch.replace("\n \n", "\n\n"));

    let line_with =
        |sign: &str| &patch.lines().skip(2).find(|line| line.starts_with(sign)).unwrap()[1..];
    assert_eq!(
        project.read("plain/leap.c").replace(line_with("-"), line_with("+")),
        project.read("faulty/leap.c")
    );
    assert_eq!(project.run("check plain faulty").assert_success().stdout, "");
}

#[test]
fn a_variant_may_be_written_again_but_never_over_seeded_work() {
    let project = Project::from_examples();
    project.write("faults/lib/b.c", "mine");
    for _ in 0..2 {
        project.run("fault apply F_AB_2 -C faults --out faults/out").assert_success();
    }
    assert!(!project.path("faults/out/out").exists());

    project.write("other/FaultSeeds.h", "//#define F_1\n");
    let before = project.files();
    for (out, reason) in [
        ("faults", "holds the files"),
        (".", "holds the files"),
        ("faults/lib", "a part of"),
        ("other", "a seeded version"),
    ] {
        project.run(&format!("fault apply -C faults --out {out}")).assert_refused(reason);
    }
    project.run("fault apply F_AB_9 -C faults --out new").assert_refused("did you mean");
    assert_eq!(project.files(), before);
}

#[test]
fn overlays_are_seeded_listed_diffed_and_applied() {
    let base = "source.alt/source.orig";
    let project = Project::new(&[
        (&format!("{base}/a.c"), "int a;\nint b;\n"),
        (&format!("{base}/Makefile"), "all:\n"),
    ]);
    for id in ["v1", "v2"] {
        assert_eq!(
            project.run(&format!("fault seed {base}/a.c:2")).assert_success().stdout.trim(),
            id
        );
    }
    project.write("versions.alt/versions.orig/v1/a.c", "int a;\nlong b;\n");

    expect![[r#"
        v1  overlay   versions.alt/versions.orig/v1/a.c:2
        v2  overlay   an identical copy
    "#]]
    .assert_eq(&project.run("fault list").assert_success().stdout);
    assert_eq!(project.run("check --format json").json_list()[0]["code"], "identical-arms");
    assert!(project.run("fault diff v1").stdout.ends_with("-int b;\n+long b;\n"));
    project.run("fault apply v1 --out out").assert_success();
    assert_eq!(
        [project.read("out/a.c"), project.read("out/Makefile")],
        ["int a;\nlong b;\n", "all:\n"]
    );
    project.run("fault on v1").assert_refused("`fault apply`");
}

#[test]
fn a_join_renumbers_keeps_notes_and_shows_the_duplicate() {
    let project = Project::new(&[
        ("HD/a.c", "a();\nb();\n"),
        ("AK/a.c", "a();\nb();\n"),
        ("AK/README", "notes"),
    ]);
    for (seeder, line, call) in [("HD", 2, "b();"), ("AK", 2, "b();"), ("AK", 2, "a();")] {
        let source = format!("{seeder}/a.c");
        project
            .run(&format!("fault seed {source}:{line} --initials {seeder} --kind variable"))
            .assert_success();
        project.write(&source, project.read(&source).replacen(call, "", 1));
    }

    project.run("fault join HD AK --out v1").assert_success();

    expect![[r##"
        #include "FaultSeeds.h"
        #ifdef F_AK_2

        #else
        a();
        #endif
        #ifdef F_HD_1

        #else
        #ifdef F_AK_1

        #else
        b();
        #endif
        #endif
        --
        /*#define F_HD_1 */
        /*#define F_AK_1 */
        /*#define F_AK_2 */
        --
        F_HD_1 2 a.c variable
        F_AK_1 3 a.c variable
        F_AK_2 1 a.c variable
        --
        notes"##]]
    .assert_eq(
        &["v1/a.c", "v1/FaultSeeds.h", "v1/FaultSeeds.org", "v1/README"]
            .map(|name| project.read(name))
            .join("--\n"),
    );
    expect![[r#"
        v1/a.c:10:8: warning[duplicate-fault]: `F_AK_1` makes the same change as `F_HD_1`
        v1/a.c:10:8: info[shared-line]: `F_AK_1` changes the same lines as `F_HD_1`, and the header keeps both
    "#]].assert_eq(&project.run("check --format short v1").assert_success().stdout);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_output_directory_cannot_lead_back_to_the_sources() {
    let project = Project::new(&[
        ("v1/FaultSeeds.h", ""),
        ("v1/src/a.c", "#ifdef F_1\nx();\n#endif\n"),
        ("out/other", ""),
    ]);
    std::os::unix::fs::symlink("../v1/src", project.path("out/src")).unwrap();
    let before = project.files();
    project.run("fault apply -C v1 --out out").assert_refused("leads to another directory");
    assert_eq!(project.files(), before);
}

#[test]
fn a_variant_keeps_own_macros_and_empty_directories_and_refuses_rivals() {
    let own = "#define F_SETLK64 13\n#ifdef F_SETLK64\nlock();\n#endif\n";
    let rivals = "#ifndef F_1\n#ifndef F_2\na();\n#endif\n#endif\n";
    let project = Project::new(&[("v1/FaultSeeds.h", ""), ("v1/a.c", &[own, rivals].concat())]);
    std::fs::create_dir(project.path("v1/outputs")).unwrap();
    project.run("fault apply F_2 -C v1 --out out").assert_success();
    assert_eq!(project.read("out/a.c"), own);
    assert!(project.path("out/outputs").is_dir());
    project.run("fault apply F_1 F_2 -C v1 --out out").assert_refused("would hide it");
}
