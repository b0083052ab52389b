// Finds the server's executable.

import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

const SUFFIX = process.platform === "win32" ? ".exe" : "";
const NAME = "faultsmith";
const SERVER_PATH_HINT = `Set faultsmith.server.path to the absolute path of ${NAME}`;
const VERSION_TIMEOUT_MS = 20_000;

/** Relative to the extension's directory. */
export const BUNDLED_SERVER = path.join("dist", NAME + SUFFIX);

export interface Program {
  command: string;
  options: { cwd: string };
}

/** Resolves `setting` if set, else the bundled server, else PATH. Throws a user-facing error. */
export async function locateServer(setting: string, extensionDirectory: string): Promise<Program> {
  const candidates = setting
    ? resolveSetting(setting)
    : [path.join(extensionDirectory, BUNDLED_SERVER), ...listPathCandidates(NAME)];
  // A relative path could resolve into an untrusted workspace.
  const command = candidates.filter((file) => path.isAbsolute(file)).find(isExecutable);
  if (!command) {
    throw new Error(
      setting
        ? `there is no program at "${setting}". ${SERVER_PATH_HINT}, or clear it to use the bundled server.`
        : `its server is missing. Install the extension again, put ${NAME} on PATH, or set faultsmith.server.path.`,
    );
  }
  // With the workspace as `cwd`, a loader or a version manager could execute untrusted code.
  const program = { command, options: { cwd: extensionDirectory } };
  if (await isServer(program)) return program;
  throw new Error(`"${command}" is not a ${NAME} that runs on this machine. ${SERVER_PATH_HINT}.`);
}

/** Checks `--version`, because the language client would hang on any other program. */
async function isServer({ command, options }: Program): Promise<boolean> {
  const run = promisify(execFile)(command, ["--version"], {
    ...options,
    timeout: VERSION_TIMEOUT_MS,
  });
  return run.then(
    ({ stdout }) => stdout.startsWith(NAME),
    () => false,
  );
}

function resolveSetting(setting: string): string[] {
  if (path.basename(setting) === setting) return listPathCandidates(setting);
  return [setting.replace(/^~(?=[/\\])/, () => os.homedir())];
}

function listPathCandidates(name: string): string[] {
  const file = name.endsWith(SUFFIX) ? name : name + SUFFIX;
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((directory) => path.join(directory, file));
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
