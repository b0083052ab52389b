import { type ExtensionContext, workspace } from "vscode";
import { trackContextKeys } from "./context.ts";
import { FaultStatus } from "./faults/status.ts";
import { FaultStore } from "./faults/store.ts";
import { FaultsView } from "./faults/view.ts";
import { registerPalette } from "./palette.ts";
import { Server } from "./server.ts";

let activeServer: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server = new Server(context.extensionPath);
  const faults = new FaultStore(server);
  context.subscriptions.push(
    faults,
    new FaultsView(faults),
    new FaultStatus(faults),
    trackContextKeys(server),
    ...registerPalette(server),
    workspace.onDidChangeConfiguration((change) => server.configure(change)),
  );
  activeServer = server;
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
