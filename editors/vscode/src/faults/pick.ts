// Prompts for the fault that a command operates on.

import { Uri, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { escapeMarkup } from "../messages.ts";
import { type Fault, FaultsRequest, type Version } from "../protocol.ts";
import { listFaults } from "./store.ts";

export function pickFault(client: LanguageClient): Promise<object | undefined> {
  return pick(client, (fault) => fault.state);
}

export function pickFaultToToggle(client: LanguageClient): Promise<object | undefined> {
  return pick(client, (fault) => fault.toggle);
}

/** Offers the faults for which `describe` does not return null. */
async function pick(
  client: LanguageClient,
  describe: (fault: Fault) => string | null,
): Promise<object | undefined> {
  const versions = filterByActiveFile(await client.sendRequest(FaultsRequest, {}));
  const items = versions.flatMap(listFaults).flatMap(({ version, fault }) => {
    const action = describe(fault);
    if (!action) return [];
    const argument = { uri: version.uri, id: fault.id };
    return { label: fault.id, description: `${action} · ${escapeMarkup(version.name)}`, argument };
  });
  if (items.length === 0) throw new Error("this command applies to none of the faults here.");
  const options = { placeHolder: "Which fault?", matchOnDescription: true };
  return (await window.showQuickPick(items, options))?.argument;
}

/** Returns the `versions` that contain the active file, or all of them if none does. */
function filterByActiveFile(versions: Version[]): Version[] {
  const file = window.activeTextEditor?.document.uri.toString();
  const containing = versions.filter(({ uri }) =>
    file?.startsWith(Uri.joinPath(Uri.parse(uri), "/").toString()),
  );
  return containing.length > 0 ? containing : versions;
}
