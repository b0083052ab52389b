// Each test opens a new, untrusted workspace that contains only source files and has no settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { waitUntil } from "../driver/poll.ts";
import { openWorkspace, scenario } from "../driver/session.ts";
import type { Workbench } from "../driver/workbench.ts";

const SEED = "Faultsmith: Seed a Fault";
const ORIGINAL = "int answer = 42;";
const FAULTY = "int answer = 41;";
const C_PROGRAM = `#include <stdio.h>
int main(void) {
    ${ORIGINAL}
    printf("%d\\n", answer);
    return 0;
}
`;

async function waitForSelectedArm(ui: Workbench, line: number): Promise<void> {
  await ui.getStatusItem(new RegExp(`Ln ${line},.*\\(${ORIGINAL.length} selected\\)`)).waitFor();
}

function formatBlock(id: string): string {
  return `#ifdef ${id}\n    ${FAULTY}\n#else\n    ${ORIGINAL}\n#endif\n`;
}

export function defineSeedingTests(): void {
  scenario("an unrelated project shows only the command that seeds a fault", async (ui) => {
    const workspace = await openWorkspace({
      "main.c": C_PROGRAM,
      "pom.xml": "<project/>\n",
      "graph.dot": "digraph { a -> b }\n",
    });
    for (const file of ["pom.xml", "graph.dot"]) {
      await ui.open(file);
      assert.deepEqual(await ui.listCommands(), []);
    }
    await ui.open("main.c");
    await ui.goTo(3);
    await ui.press("Shift+End");
    // The action shows that the server has started and has read the file.
    await ui.findAction("Seed a fault");
    await ui.press("Escape");
    // The light bulb of the invoked request stays until an automatic request finds no action.
    await ui.goTo(4);
    await ui.press("Shift+End");
    await ui.getLightBulb().waitFor({ state: "hidden" });
    assert.deepEqual(await ui.listCommands(), [SEED]);
    assert.equal(await ui.getFaultStatus().filter({ visible: true }).count(), 0);
    assert.equal(await ui.getViewHeader("Faults").count(), 0);
    assert.equal(await ui.getNotifications().count(), 0);
    assert.deepEqual(workspace.list(), ["graph.dot", "main.c", "pom.xml"]);
  });

  scenario("a fault is seeded, edited, checked, toggled and compiled", async (ui) => {
    const workspace = await openWorkspace({ "main.c": C_PROGRAM });
    const compileAndRun = () =>
      execFileSync("sh", ["-c", "cc -o ../program main.c && ../program"], {
        cwd: workspace.root,
        encoding: "utf8",
      });
    await ui.open("main.c");
    await ui.goTo(3);
    await ui.press("Shift+End");
    await ui.applyAction("Seed a fault");
    await waitForSelectedArm(ui, 5);
    await ui.type(FAULTY);
    await ui.save();
    assert(workspace.read("main.c").includes(formatBlock("F_XX_1")), workspace.read("main.c"));
    assert.equal(compileAndRun(), "42\n");

    await ui.open("FaultSeeds.org");
    await ui.goTo(1, "F_XX_1 ".length + 1);
    await ui.press("Shift+ArrowRight");
    await ui.type("7");
    await waitUntil(async () => {
      assert.equal(await ui.getUnderlinedText(), "7");
    });
    await (await ui.showProblem()).getByText("order-mismatch").waitFor();
    await ui.press("Escape");
    await ui.run("View: Revert and Close Editor");

    await ui.trustWorkspace();
    await ui.open("main.c");
    await ui.goTo(4);
    await ui.getLightBulb().waitFor();
    await ui.applyAction("Toggle fault F_XX_1");
    await ui.getFaultStatus("Fault on: F_XX_1").waitFor();
    assert.equal(compileAndRun(), "41\n");
  });

  scenario("the palette seeds the cursor's line, and undo deletes the new lists", async (ui) => {
    const workspace = await openWorkspace({ "main.c": C_PROGRAM });
    const waitForFiles = (...names: string[]) =>
      waitUntil(() => {
        assert.deepEqual(workspace.list(), names);
      });
    await ui.open("main.c");
    await ui.goTo(3);
    await ui.run(SEED);
    await waitForSelectedArm(ui, 5);
    await waitForFiles("FaultSeeds.h", "FaultSeeds.org", "main.c");
    await ui.press("Control+z");
    await waitForFiles("main.c");
    await ui.getFaultStatus().waitFor({ state: "hidden" });
    await ui.press("Control+y");
    await waitForFiles("FaultSeeds.h", "FaultSeeds.org", "main.c");
  });

  scenario("a second fault is seeded and removed in Restricted Mode", async (ui) => {
    const workspace = await openWorkspace({ "main.c": C_PROGRAM });
    await ui.open("main.c");
    await ui.goTo(3);
    await ui.run(SEED);
    await waitForSelectedArm(ui, 5);
    await ui.goTo(10);
    await ui.run(SEED);
    await waitUntil(() => {
      for (const file of workspace.list()) assert.match(workspace.read(file), /F_XX_2/);
    });
    await ui.getActiveTab("main.c").waitFor();
    await ui.goTo(10);
    await ui.applyAction("Remove fault F_XX_2");
    await waitUntil(() => {
      for (const file of workspace.list()) assert.doesNotMatch(workspace.read(file), /F_XX_2/);
    });
    await ui.getStatusItem("Restricted Mode").waitFor();
  });

  scenario("the context menu seeds in Java, and opens the copy at the faulty arm", async (ui) => {
    const java = `public class A {\n    ${ORIGINAL}\n}\n`;
    const workspace = await openWorkspace({ "A.java": java });
    await ui.open("A.java");
    await ui.goTo(2);
    await ui.runFromContextMenu("Seed a Fault");
    await ui.getActiveTab("A.cpp").waitFor();
    await ui.waitForLanguage("Java");
    await waitForSelectedArm(ui, 4);
    await ui.type(FAULTY);
    await ui.save();
    const id = workspace.read("FaultSeeds.org").split(" ", 1).join();
    assert(workspace.read("A.cpp").includes(formatBlock(id)), workspace.read("A.cpp"));
    assert.equal(workspace.read("A.java"), java);
  });
}
