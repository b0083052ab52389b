use serde_json::json;

use crate::subject::{detections, report, run, subject};

#[test]
fn each_option_of_mts_does_its_part() {
    let faults = [
        r#"ON("file") fputs("!", fopen("made", "w"));"#,
        r#"ON("noise") puts("Time: 3");"#,
        r#"if (getenv("MODE") && !strcmp(getenv("MODE"), "a b")) puts("!");"#,
        r#"if (!access("prepared", F_OK)) puts("!");"#,
        r#"ON("read") if (getchar() == 'x') puts("!");"#,
    ];
    let universe = "-P[file] -F[made|out]\n-P[file]\n-P[file] -F[made|out] -X[quiet t3]\n\
                    -P[noise] -O[named] -X[quiet named]\n-P[noise] -B\n\
                    -s[mode value='a b']\n-S[prepare]\n-P[plain]\n\
                    -P[read] -I[x]\n-P[read < ${experiment_root}/old-name/inputs/x] -D[main]\n\
                    setenv MODE a b\n-P[plain]\n-I[missing]\n";
    let project = subject(&faults, universe);
    project.write("inputs/x", "x");
    project.write("testscripts/quiet", "sed -i /Time/d \"$experiment_root/old-name/outputs/$1\"\n");
    project.write("testscripts/mode", "export MODE=\"$value\"; mkdir deeper; cd deeper\n");
    project.write("testscripts/prepare", "touch prepared\n");
    let outcome = run(&project);
    assert!(outcome.stderr.contains("universe:13: this test cannot be run"), "{}", outcome.stderr);
    let found =
        [&[0, 2][..], &[4], &[5, 10], &[6], &[8, 9]].map(|tests| json!({ "output": tests }));
    assert_eq!(detections(&project), json!(found));
    assert_eq!(report(&project)["ignoredTests"], json!({ "11": "invalid" }));
}

#[test]
fn a_test_cannot_spoil_the_next() {
    let project = subject(
        &[r#"ON("spoil") fputs("!", fopen("../inputs/x", "w"));"#],
        "spoil\n< x\n< x | tr x y\n",
    );
    project.write("inputs/x", "x");
    run(&project);
    assert_eq!(detections(&project), json!([{}]));
    assert_eq!(project.read("inputs/x"), "x");
}
