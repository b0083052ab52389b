// The command palette's commands. Each collects the argument of a server command and executes it.

import { commands, type Disposable, type TextEditor, Uri, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { pickDerivation, pickDesign } from "./derive.ts";
import { execute } from "./execute.ts";
import { pickFault, pickFaultToToggle } from "./faults/pick.ts";
import { showError } from "./messages.ts";
import { showPreview } from "./preview.ts";
import type { Server } from "./server.ts";

/** Returns a command's argument, or `undefined` if the user cancels. */
type ArgumentProvider = (client: LanguageClient) => Promise<object | undefined> | object;

const getActiveFileArgument: ArgumentProvider = () => ({ uri: getActiveUri() });
const createRewriteEntry = (to: string): [string, ArgumentProvider] => [
  "rewrite",
  () => ({ uri: getActiveUri(), to }),
];

const PALETTE: Record<string, [serverCommand: string, getArgument: ArgumentProvider]> = {
  seedFault: ["seedFault", getSelectionArgument],
  toggleFault: ["toggleFault", pickFaultToToggle],
  diffFault: ["diffFault", pickFault],
  applyFault: ["applyFault", pickFault],
  joinFaults: ["joinFaults", pickCopyToJoin],
  listChanges: ["listChanges", getActiveFileArgument],
  saveColumns: ["saveColumns", getActiveFileArgument],
  runMatrix: ["runMatrix", getActiveFileArgument],
  runFault: ["runMatrix", pickFault],
  deriveTests: ["deriveTests", (client) => pickDerivation(client, getActiveUri())],
  generateTests: ["generateTests", () => pickDesign(getActiveUri())],
  drawMachine: ["drawMachine", getActiveFileArgument],
  minimizeMachine: ["minimizeMachine", getActiveFileArgument],
  fixAll: createRewriteEntry("fix-all"),
  pinDialect: createRewriteEntry("pin-dialect"),
  toCnf: createRewriteEntry("cnf"),
  toActs: createRewriteEntry("acts"),
  toCtlog: createRewriteEntry("ctlog"),
};

/** The ids differ from the server's command ids, which are registered only while it runs. */
export function registerPalette(server: Server): Disposable[] {
  return [
    commands.registerCommand("faultsmith.palette.restart", () => server.restart()),
    commands.registerTextEditorCommand("faultsmith.palette.previewMachine", ({ document }) => {
      showPreview(server, document);
    }),
    ...Object.entries(PALETTE).map(([name, [command, getArgument]]) =>
      commands.registerCommand(`faultsmith.palette.${name}`, () =>
        promptAndExecute(server, `faultsmith.${command}`, getArgument).catch(showError),
      ),
    ),
  ];
}

async function promptAndExecute(
  server: Server,
  command: string,
  getArgument: ArgumentProvider,
): Promise<void> {
  const client = await server.getRunningClient();
  if (!client) throw new Error('the server is not running. Run "Faultsmith: Restart the Server".');
  const argument = await getArgument(client);
  if (argument) await execute(client, command, argument);
}

function getActiveEditor(): TextEditor {
  const editor = window.activeTextEditor;
  if (!editor) throw new Error("open a file first.");
  return editor;
}

function getActiveUri(): string {
  return getActiveEditor().document.uri.toString();
}

/** The server treats an empty range as the cursor's line. */
function getSelectionArgument(client: LanguageClient): object {
  const range = client.code2ProtocolConverter.asRange(getActiveEditor().selection);
  return { uri: getActiveUri(), range };
}

async function pickCopyToJoin(): Promise<object | undefined> {
  const uri = getActiveUri();
  const directories = await window.showOpenDialog({
    title: "The other seeder's copy",
    openLabel: "Join",
    defaultUri: Uri.joinPath(Uri.parse(uri), "..", ".."),
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return directories?.[0] && { uri, with: directories[0].toString() };
}
