// Runs VS Code as code-server, on loopback, with all its state in a scratch directory.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { BUNDLED_SERVER } from "../../src/locate.ts";
import type { Directory } from "./directory.ts";
import { waitUntil } from "./poll.ts";

export function findExecutable(program: string): string {
  return execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
}

export class CodeServer {
  private readonly scratch: Directory;
  private process?: ChildProcess;

  constructor(scratch: Directory) {
    this.scratch = scratch;
  }

  /** The server inside the installed extension. */
  get bundledServer(): string {
    const installed = fs.readdirSync(this.scratch.path("extensions"));
    const extension = installed.find((name) => name.startsWith("faultsmith"));
    assert(extension, "the extension is not installed");
    return this.scratch.path(path.join("extensions", extension, BUNDLED_SERVER));
  }

  /** Returns the text of the Faultsmith output channel, which VS Code stores in a log file. */
  readOutputChannel(): string {
    const logs = fs.globSync(this.scratch.path("data/logs/**/Faultsmith.log"));
    return logs.map((file) => fs.readFileSync(file, "utf8")).join("");
  }

  async install(vsix: string): Promise<void> {
    const installer = this.launch("--install-extension", vsix);
    installer.stdout.resume();
    assert.deepEqual(await once(installer, "exit"), [0, null]);
  }

  /** Returns the address that it listens on. */
  async start(): Promise<URL> {
    const features = ["telemetry", "update-check", "proxy", "getting-started-override"];
    const disabled = features.map((feature) => `--disable-${feature}`);
    const server = this.launch("--bind-addr=127.0.0.1:0", "--auth=none", ...disabled);
    this.process = server;
    let log = "";
    server.stdout.on("data", (chunk: Buffer) => (log += chunk.toString()));
    return waitUntil(() => new URL(/listening on (http:\S+)/.exec(log)?.[1] ?? assert.fail(log)));
  }

  async stop(): Promise<void> {
    if (!this.process?.pid || this.process.exitCode !== null) return;
    process.kill(-this.process.pid, "SIGKILL");
    await once(this.process, "exit");
  }

  private launch(...options: string[]) {
    const { scratch } = this;
    const [program, ...entry] = getCommandLine();
    const directories = [
      `--user-data-dir=${scratch.path("data")}`,
      `--extensions-dir=${scratch.path("extensions")}`,
    ];
    return spawn(program, [...entry, ...directories, ...options], {
      // A separate process group, so that `stop` kills the extension host and the server too.
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
      env: {
        HOME: scratch.path("home"),
        PATH: `${scratch.path("bin")}:/usr/bin:/bin`,
        LANG: "C.UTF-8",
        EXTENSIONS_GALLERY: "{}",
        // Otherwise it takes PATH from a login shell.
        VSCODE_CLI: "1",
      },
    });
  }
}

/** conda-forge's wrapper takes any Node on PATH, and splits arguments at spaces. */
function getCommandLine(): [string, ...string[]] {
  const wrapper = fs.realpathSync(findExecutable("code-server"));
  const entry = path.join(wrapper, "../../share/code-server/out/node/entry.js");
  return fs.existsSync(entry) ? [path.join(wrapper, "../node"), entry] : [wrapper];
}
