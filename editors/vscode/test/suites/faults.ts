import assert from "node:assert/strict";
import { waitUntil } from "../driver/poll.ts";
import { configure, project, scenario } from "../driver/session.ts";

const HEADER = "faults/FaultSeeds.h";
const MATRIX = "2 listversions\n1 listtests\n-P[1 2]\nunitest0:\nv1:\n1\nv2:\n0\n";

function readEnabledFaults(): string[] {
  return project.read(HEADER).match(/(?<=^#define )\w+/gm) ?? [];
}

function copyFaults(directory: string, prefix: string): void {
  for (const name of ["FaultSeeds.h", "FaultSeeds.org", "leap.c"]) {
    project.write(
      `${directory}/${name}`,
      project.read(`faults/${name}`).replaceAll("F_AB", prefix),
    );
  }
}

export function defineFaultTests(): void {
  scenario("a checkbox toggles a fault, and the status bar warns of it", async (ui) => {
    await ui.showFaults();
    assert.equal(await ui.getFaultRows().count(), 3);
    await ui.getCheckbox("F_AB_1", false).click();
    await ui.getFaultStatus("Fault on: F_AB_1").waitFor();
    assert.deepEqual(readEnabledFaults(), ["F_AB_1"]);
    assert.match((await ui.getFaultStatus().getAttribute("class")) ?? "", /warning-kind/);

    // VS Code drops a click on a row that it is still refreshing.
    await ui.getFaultRows("F_AB_1").getByText("on", { exact: true }).waitFor();
    await ui.getCheckbox("F_AB_1", true).click();
    await ui.getFaultStatus("No fault on").waitFor();
    assert.deepEqual(readEnabledFaults(), []);
  });

  scenario("a click goes to the block, whose skipped arm is faded", async (ui) => {
    await ui.getFaultRows("F_AB_2").click();
    await ui.getActiveTab("leap.c").waitFor();
    await ui.getStatusItem("Ln 20,").waitFor();
    await ui.getFadedRanges().first().waitFor();
  });

  scenario("hints describe faults only where lenses do not", async (ui) => {
    const hint = ui.getLine(/F_AB_1.*order.1/);
    await ui.open("faults/leap.c");
    configure({ "editor.codeLens": false });
    await hint.waitFor();
    configure({});
    await ui.getLens("F_AB_1 · order 1").waitFor();
    await hint.waitFor({ state: "detached" });
  });

  scenario(
    "the palette asks which fault to toggle, and a code action toggles it back",
    async (ui) => {
      await ui.open("faults/leap.c");
      await ui.run("Faultsmith: Toggle a Fault…");
      await ui.pick("F_AB_2");
      await ui.getFaultStatus("Fault on: F_AB_2").waitFor();
      assert.deepEqual(readEnabledFaults(), ["F_AB_2"]);

      await ui.goTo(20);
      await ui.applyAction("Toggle fault F_AB_2");
      await ui.getFaultStatus("No fault on").waitFor();
      assert.deepEqual(readEnabledFaults(), []);
    },
  );

  scenario("the view and the status bar follow the disk", async (ui) => {
    project.write(HEADER, "#define F_AB_1\n/* #define F_AB_2 */\n");
    await ui.getCheckbox("F_AB_1", true).waitFor();
    await ui.getFaultStatus("Fault on: F_AB_1").waitFor();

    // This test's screenshot is the one in the README.
    await ui.open("models/checkout.acts");
    await (await ui.showProblem()).getByText("not in CNF").waitFor();
  });

  scenario("the palette runs the matrix, and a lens shows the result", async (ui) => {
    project.write("faults/universe", "2000 2\n2023 1\n");
    configure({
      "faultsmith.matrix.build": "cc -o leap leap.c",
      "faultsmith.matrix.program": "leap",
      "faultsmith.matrix.cache": "cache",
    });
    await ui.open("faults/leap.c");
    await ui.run("Faultsmith: Run the Fault Matrix");
    await ui.getActiveTab("fault-matrix").waitFor();
    await ui
      .getLine(/v1:.*F_AB_1/)
      .first()
      .waitFor();
    await ui.open("faults/leap.c");
    await ui.getLens("found by 1 of 2 tests").waitFor();
    configure({});
    for (const file of ["universe", "fault-matrix", "fault-matrix.columns.json"]) {
      project.remove(`faults/${file}`);
    }
  });

  scenario("the palette saves the columns of a matrix", async (ui) => {
    project.write("faults/fault-matrix", MATRIX);
    await ui.open("faults/leap.c");
    await ui.run("Faultsmith: Save the Columns of the Fault Matrices");
    await waitUntil(() => {
      assert.match(project.read("faults/fault-matrix.columns.json"), /F_AB_1[^]*F_AB_2/);
    });
    project.remove("faults/fault-matrix");
  });

  scenario(
    "the palette writes a patch and a variant, and reports a missing setting",
    async (ui) => {
      await ui.open("faults/leap.c");
      await ui.run("Faultsmith: Show a Fault as a Patch…");
      await ui.pick("F_AB_2");
      await ui.getActiveTab("F_AB_2.patch").waitFor();

      await ui.run("Faultsmith: Write a Copy with a Fault On…");
      await ui.pick("F_AB_2");
      await waitUntil(() => {
        assert.match(project.read("faults.F_AB_2/leap.c"), /month < 7/);
      });
      assert.doesNotMatch(project.read("faults.F_AB_2/leap.c"), /month <= 7/);

      await ui.open("faults/leap.c");
      await ui.run("Faultsmith: List Changes Since the Previous Version");
      await ui.getErrors().getByText("the setting `since`").waitFor();
      project.remove("faults.F_AB_2");
    },
  );

  scenario("a second version is listed, and can be joined", async (ui) => {
    project.write(HEADER, "/* #define F_AB_1 */\n/* #define F_AB_2 */\n");
    copyFaults("other", "F_CD");
    await ui.getFaultRows("F_CD_1").waitFor();
    await ui.open("faults/leap.c");
    await ui.run("Faultsmith: Join with Another Copy's Faults…");
    await ui.chooseDirectory(project.path("other"));
    await waitUntil(() => {
      assert.match(project.read("faults.joined/FaultSeeds.h"), /F_AB_1[^]*F_CD_1/);
    });

    project.remove("other");
    project.remove("faults.joined");
    await ui.getFaultRows("F_CD_1").first().waitFor({ state: "detached" });
  });

  scenario("a code action removes a fault, and saves the matrix's columns", async (ui) => {
    copyFaults("fewer", "F_EF");
    project.write("fewer/fault-matrix", MATRIX);
    await ui.open("fewer/FaultSeeds.org");
    await ui.getLens("found by 1 of 1").waitFor();
    await ui.applyAction("Remove fault F_EF_1");
    await waitUntil(() => {
      assert.equal(project.read("fewer/FaultSeeds.org"), "F_EF_2 1 leap.c\n");
      assert.doesNotMatch(project.read("fewer/leap.c"), /F_EF_1/);
      assert.match(project.read("fewer/fault-matrix.columns.json"), /F_EF_1[^]*F_EF_2/);
    });
    await ui.reset();
    project.remove("fewer");
    await ui.getFaultRows("F_EF_2").waitFor({ state: "detached" });
  });
}
