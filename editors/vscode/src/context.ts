// Maintains the context keys that hide the palette's commands where they do not apply.

import { commands, Disposable, type TextEditor, window, workspace } from "vscode";
import {
  CodeActionRequest,
  CodeActionTriggerKind,
  Command,
  type LanguageClient,
} from "vscode-languageclient/node";
import type { Server } from "./server.ts";

const DEBOUNCE_MS = 200;
const SETTINGS_FILES = "**/faultsmith.toml";

export function trackContextKeys(server: Server): Disposable {
  return Disposable.from(trackActiveDocument(server), trackSettingsFiles());
}

/** Only the server can tell a model from other XML, or a state machine from another DOT graph. */
function trackActiveDocument(server: Server): Disposable {
  let timer: NodeJS.Timeout | undefined;
  let latestRequest = 0;

  const refresh = async () => {
    const request = ++latestRequest;
    const client = await server.getRunningClient();
    const editor = window.activeTextEditor;
    const offered = client && editor ? await listOfferedCommands(client, editor) : [];
    if (request !== latestRequest) return;
    setContext("isStopped", !client);
    setContext("isModel", offered.includes("faultsmith.generateTests"));
    setContext("isMachine", offered.includes("faultsmith.drawMachine"));
  };
  const scheduleRefresh = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), DEBOUNCE_MS);
  };
  scheduleRefresh();
  return Disposable.from(
    window.onDidChangeActiveTextEditor(() => void refresh()),
    workspace.onDidOpenTextDocument(scheduleRefresh),
    workspace.onDidSaveTextDocument(scheduleRefresh),
    server.onStateChanged(scheduleRefresh),
    new Disposable(() => {
      clearTimeout(timer);
    }),
  );
}

/** Returns the ids of the commands that code actions offer at the editor's selection. */
async function listOfferedCommands(
  client: LanguageClient,
  { document, selection }: TextEditor,
): Promise<string[]> {
  if (!client.getFeature(CodeActionRequest.method).getProvider(document)) return [];
  const actions = await client
    .sendRequest(CodeActionRequest.type, {
      textDocument: { uri: document.uri.toString() },
      range: client.code2ProtocolConverter.asRange(selection),
      context: { diagnostics: [], triggerKind: CodeActionTriggerKind.Automatic },
    })
    .catch(() => null);
  return (actions ?? []).flatMap(
    (action) => (Command.is(action) ? action.command : action.command?.command) ?? [],
  );
}

function trackSettingsFiles(): Disposable {
  const refresh = async () => {
    const files = await workspace.findFiles(SETTINGS_FILES, undefined, 1);
    setContext("hasSettingsFile", files.length > 0);
  };
  const watcher = workspace.createFileSystemWatcher(SETTINGS_FILES);
  void refresh();
  return Disposable.from(watcher.onDidCreate(refresh), watcher.onDidDelete(refresh), watcher);
}

function setContext(key: string, value: boolean): void {
  void commands.executeCommand("setContext", `faultsmith.${key}`, value);
}
