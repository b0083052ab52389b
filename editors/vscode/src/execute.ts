// Executes server commands for lenses, code actions, the Faults view and the command palette.

import { randomUUID } from "node:crypto";
import { CancellationTokenSource, commands, window, workspace } from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";
import { showError } from "./messages.ts";
import { showProgress } from "./progress.ts";

/** Commands that only edit. All others require workspace trust, so a new one is safe by default. */
const RESTRICTED_MODE_COMMANDS = [
  "faultsmith.applyEdit",
  "faultsmith.filterMatrix",
  "faultsmith.removeFault",
  "faultsmith.rewrite",
  "faultsmith.saveColumns",
  "faultsmith.seedFault",
];

/** Executes `command` on the server. Shows an error notification instead of throwing. */
export async function execute(
  client: LanguageClient,
  command: string,
  argument: unknown,
): Promise<void> {
  if (!workspace.isTrusted && !RESTRICTED_MODE_COMMANDS.includes(command)) {
    void askForTrust();
    return;
  }
  const workDoneToken = randomUUID();
  const cancellation = new CancellationTokenSource();
  const params = { command, arguments: [argument], workDoneToken };
  const finished = client
    .sendRequest(ExecuteCommandRequest.type, params, cancellation.token)
    .catch((error: unknown) => {
      if (!cancellation.token.isCancellationRequested) showError(error);
    });
  const listener = showProgress(client, workDoneToken, finished, cancellation);
  await finished;
  listener.dispose();
  cancellation.dispose();
}

async function askForTrust(): Promise<void> {
  const message = "Faultsmith runs this command only in a trusted workspace.";
  if (await window.showWarningMessage(message, "Manage Trust")) {
    await commands.executeCommand("workbench.trust.manage");
  }
}
