import assert from "node:assert/strict";
import { waitUntil } from "../driver/poll.ts";
import {
  codeServer,
  configure,
  project,
  scenario,
  scratch,
  getServerPid,
} from "../driver/session.ts";

const MARKER = "script-was-run";

export function configureScriptAsServer(): void {
  const commands = `touch '${scratch.path(MARKER)}'\nexec '${codeServer.bundledServer}' "$@"`;
  configure({ "faultsmith.server.path": project.writeScript(".vscode/server.sh", commands) });
}

export function defineTrustTests(): void {
  scenario("an untrusted workspace has diagnostics, but cannot choose the server", async (ui) => {
    await ui.getStatusItem("Restricted Mode").waitFor();
    await ui.open("models/checkout.acts");
    await ui.getSquiggles("warning").first().waitFor();
    assert(!scratch.exists(MARKER));
  });

  scenario("an untrusted workspace runs no command", async (ui) => {
    const header = project.read("faults/FaultSeeds.h");
    await ui.showFaults();
    await ui.getCheckbox("F_AB_1", false).click();
    await ui.getNotifications("only in a trusted workspace").waitFor();
    await ui.getCheckbox("F_AB_1", false).waitFor();
    assert.equal(project.read("faults/FaultSeeds.h"), header);
  });

  scenario("a trusted workspace can choose the server", async (ui) => {
    await ui.trustWorkspace();
    await waitUntil(() => {
      assert(scratch.exists(MARKER));
    });
    const first = await waitUntil(getServerPid);
    configure({});
    await waitUntil(() => {
      assert.notEqual(getServerPid(), first);
    });
  });
}
