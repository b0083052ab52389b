import { workspace } from "vscode";

export const SECTION = "faultsmith";
export const SERVER_PATH = `${SECTION}.server.path`;

const EXTENSION_ONLY = ["server", "trace"];

/** VS Code ignores an untrusted workspace's value, since package.json restricts this setting. */
export function getServerPath(): string {
  return workspace.getConfiguration().get(SERVER_PATH, "");
}

export function getServerSettings(): object {
  const settings = Object.entries(workspace.getConfiguration().get<object>(SECTION, {}));
  return Object.fromEntries(settings.filter(([name]) => !EXTENSION_ONLY.includes(name)));
}
