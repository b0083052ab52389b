import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { waitUntil } from "../driver/poll.ts";
import { project, scenario, getServerPid } from "../driver/session.ts";

const DERIVE = "Faultsmith: Derive Tests…";
const GENERATE = "Faultsmith: Generate Tests…";

/** The largest machine that the W-method takes, with states that are hard to tell apart. */
function createSlowMachine(): string {
  const [states, inputs] = [5000, 8];
  const rows = Array.from({ length: states * inputs }, (_, row) => {
    const [state, input] = [Math.floor(row / inputs), row % inputs];
    const target = (input === 0 ? state + 1 : state * 7 + input * input * 131 + 1) % states;
    return `${input.toString(2).padStart(3, "0")} s${state} s${target} ${state === 0 ? 1 : 0}\n`;
  });
  return rows.join("");
}

async function assertServerIsIdle(): Promise<void> {
  const readCpuTicks = () =>
    fs.readFileSync(`/proc/${getServerPid()}/stat`, "utf8").split(" ").slice(13, 15);
  const before = readCpuTicks();
  await sleep(500);
  assert.deepEqual(readCpuTicks(), before);
}

export function defineDerivationTests(): void {
  scenario("deriving asks for the method and opens the suite", async (ui) => {
    await ui.open("machines/turnstile.kiss2");
    await ui.run(DERIVE);
    await ui.pick("The machine alone");
    await ui.pick("transition tour");
    await ui.getActiveTab("turnstile.tests.txt").waitFor();
    assert.match(project.read("machines/turnstile.tests.txt"), /tour[^]*01\/01/);
  });

  scenario("a model's lens counts its pairs, and generating asks for the strength", async (ui) => {
    project.write("models/small.acts", "[Parameter]\na (int) : 1, 2\nb (int) : 3, 4\n");
    await ui.open("models/small.acts");
    await ui.getLens("4 valid pairs").waitFor();
    await ui.run(GENERATE);
    await ui.pick("Strength 1");
    await ui.getActiveTab("small.tests.csv").waitFor();
    assert.match(project.read("models/small.tests.csv"), /^a,b\n\d,\d\n\d,\d\n$/);
  });

  scenario("a file's name cannot put a link in a notification", async (ui) => {
    const name = "[a](command:b)";
    project.write(`machines/${name}.kiss2`, project.read("machines/turnstile.kiss2"));
    await ui.open(`machines/${name}.kiss2`);
    await ui.run(DERIVE);
    await ui.pick("The machine alone");
    await ui.pick("transition tour");
    const message = ui.getNotifications(/Wrote \[a\].?\(command:b\)/);
    await message.waitFor();
    assert.equal(await message.locator("a[href]").count(), 0);
  });

  scenario("the palette's commands follow the content of the active file", async (ui) => {
    const waitForCommands = (expected: string[]) =>
      waitUntil(async () => {
        const titles = await ui.listCommands();
        assert.deepEqual(
          [DERIVE, GENERATE].filter((title) => titles.includes(title)),
          expected,
        );
      });
    project.write("saved.xml", "<System><Parameters/></System>");
    await ui.open("machines/door.dot");
    await waitForCommands([DERIVE]);
    await ui.open("saved.xml");
    await waitForCommands([GENERATE]);
    await ui.open("faults/leap.c");
    await waitForCommands([]);
    project.remove("saved.xml");
  });

  scenario("Cancel stops the work, and shows no error", async (ui) => {
    project.write("machines/slow.kiss2", createSlowMachine());
    await ui.open("machines/slow.kiss2");
    await ui.run(DERIVE);
    await ui.pick("W-method");
    const progress = ui.getNotifications("Deriving tests (slow.kiss2)");
    await progress.getByRole("button", { name: "Cancel" }).click();
    await progress.waitFor({ state: "detached" });
    await waitUntil(assertServerIsIdle);
    assert(!project.exists("machines/slow.tests.txt"));
    assert.equal(await ui.getErrors().count(), 0);
    project.remove("machines/slow.kiss2");
  });

  scenario("deriving asks for the tail machine when one fits", async (ui) => {
    await ui.open("machines/turnstile.kiss2");
    await ui.run(DERIVE);
    await ui.pick("Through display.kiss2");
    await ui.pick("mutation machine");
    await waitUntil(() => {
      // The suite without a tail machine is not replaced.
      const suite = project.read("machines/turnstile.tests.2.txt");
      assert.match(suite, /Context: display.kiss2\n# Method: mutation-machine/);
    });
  });

  scenario("the preview of a machine follows its edits", async (ui) => {
    await ui.open("machines/door.dot");
    await ui.run("Faultsmith: Preview the Machine");
    await ui.goTo(project.read("machines/door.dot").trimEnd().split("\n").length);
    await ui.insert('broken -> broken [label="kick / creak"];\n');
    await waitUntil(async () => {
      assert.match(await ui.getPreviewSvg(), /kick \/ creak/);
    });
  });
}
