import assert from "node:assert/strict";
import fs from "node:fs";
import { waitUntil } from "../driver/poll.ts";
import {
  codeServer,
  configure,
  project,
  scenario,
  scratch,
  getServerPid,
} from "../driver/session.ts";

const RESTART = "Faultsmith: Restart the Server";

export function defineServerTests(): void {
  scenario("the bundled server comes before PATH, and runs outside the directory", async (ui) => {
    scratch.writeScript("bin/faultsmith", "exit 1");
    const first = await waitUntil(getServerPid);
    await ui.run(RESTART);
    await waitUntil(() => {
      assert.notEqual(getServerPid(), first);
    });
    assert(!fs.readlinkSync(`/proc/${getServerPid()}/cwd`).startsWith(project.root));
    await ui.open("models/checkout.acts");
    await ui.getSquiggles().waitFor();
    scratch.remove("bin/faultsmith");
  });

  scenario("a server that crashes is restarted", async (ui) => {
    const first = getServerPid();
    process.kill(Number(first), "SIGKILL");
    await waitUntil(() => {
      assert.notEqual(getServerPid(), first);
    });
    await ui.open("models/checkout.acts");
    await ui.getSquiggles().waitFor();
  });

  scenario("the server's log reaches the output channel", async (ui) => {
    const commands = `FAULTSMITH_LOG=debug exec '${codeServer.bundledServer}' "$@"`;
    const script = scratch.writeScript("verbose", commands);
    configure({ "faultsmith.server.path": script });
    await ui.open("models/checkout.acts");
    await waitUntil(() => {
      const [, serverLog = ""] = codeServer.readOutputChannel().split(`Starting ${script}\n`);
      assert.match(serverLog, /faultsmith/);
    });
    const verbosePid = await waitUntil(getServerPid);
    configure({});
    await waitUntil(() => {
      assert.notEqual(getServerPid(), verbosePid);
    });
  });

  for (const [description, setting, hint] of [
    ["a missing file", "/nowhere/faultsmith", "there is no program at"],
    ["a relative path", ".vscode/server.sh", "to the absolute path"],
    ["another program", "false", "is not a faultsmith"],
  ] as const) {
    scenario(`a setting that names ${description} is reported with a hint`, async (ui) => {
      configure({ "faultsmith.server.path": setting });
      await ui
        .getErrors()
        .filter({ hasText: hint })
        .getByRole("button", { name: "Open Settings" })
        .waitFor();
      await ui.getFaultStatus().waitFor({ state: "hidden" });
      assert.equal(await ui.getErrors().count(), 1);
      configure({});
      await ui.getFaultStatus().waitFor();
    });
  }

  scenario("a server that exits during startup does not block the next", async (ui) => {
    const script = scratch.writeScript("broken", '[ "$1" = --version ] && echo faultsmith');
    configure({ "faultsmith.server.path": script });
    await ui.getErrors().getByText("the server exited during startup").waitFor();
    await ui.getFaultStatus().waitFor({ state: "hidden" });
    configure({});
    await ui.getFaultStatus().waitFor();
  });

  scenario("without a bundled server the message suggests PATH, which works", async (ui) => {
    const moved = scratch.path("moved");
    fs.renameSync(codeServer.bundledServer, moved);
    await ui.run(RESTART);
    const message = ui.getErrors().filter({ hasText: "put faultsmith on PATH" });
    await message.waitFor();
    await ui.getFaultStatus().waitFor({ state: "hidden" });

    fs.renameSync(moved, scratch.path("bin/faultsmith"));
    await message.getByRole("button", { name: "Try Again" }).click();
    await ui.getFaultStatus().waitFor();
    fs.renameSync(scratch.path("bin/faultsmith"), codeServer.bundledServer);
  });
}
