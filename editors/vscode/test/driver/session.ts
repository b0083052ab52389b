// One window for all tests: the packaged extension, in code-server under Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, afterEach, before, it } from "node:test";
import { type Browser, chromium } from "playwright-core";
import { extension, repository, vsix } from "../../scripts/paths.ts";
import { CodeServer, findExecutable } from "./code-server.ts";
import { Directory } from "./directory.ts";
import { TIMEOUT_MS } from "./poll.ts";
import { Workbench } from "./workbench.ts";

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.exclude": { ".vscode": true },
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "window.commandCenter": false,
  "window.title": "${activeEditorShort}",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export const scratch = new Directory(
  fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "faultsmith-"))),
);
export const project = new Directory(scratch.path("café [demo]"));
export const codeServer = new CodeServer(scratch);
const screenshots = new Directory(path.join(extension, "screenshots"));

let browser: Browser | undefined;
let workbench: Workbench | undefined;

/** Replaces the workspace settings. */
export function configure(settings: object): void {
  project.write(".vscode/settings.json", JSON.stringify(settings));
}

/** Replaces the window's workspace with a new directory that contains only `files`. */
export async function openWorkspace(files: Record<string, string>): Promise<Directory> {
  assert(workbench);
  const directory = new Directory(fs.mkdtempSync(scratch.path("workspace-")));
  for (const [name, text] of Object.entries(files)) directory.write(name, text);
  const address = new URL(workbench.page.url());
  address.searchParams.set("folder", directory.root);
  await workbench.page.goto(address.href);
  await workbench.getStatusItem("Restricted Mode").waitFor({ timeout: 3 * TIMEOUT_MS });
  return directory;
}

/** The process id of the bundled server. */
export function getServerPid(): string {
  const server = codeServer.bundledServer;
  const ids = fs.readdirSync("/proc").filter((id) => {
    try {
      return fs.readFileSync(`/proc/${id}/cmdline`, "utf8") === `${server}\0lsp\0`;
    } catch {
      return false;
    }
  });
  assert.equal(ids.length, 1, "one server runs");
  return ids.join();
}

/** Defines a test that saves a screenshot of its final state. */
export function scenario(name: string, steps: (ui: Workbench) => Promise<void>): void {
  it(name, async () => {
    assert(workbench);
    try {
      await steps(workbench);
    } finally {
      await workbench.page.screenshot({
        path: screenshots.path(`${name.replace(/\W+/g, "-")}.png`),
      });
    }
  });
}

/** Opens the window around the enclosing suite. `prepare` runs before VS Code sees the directory. */
export function useSession(prepare: () => void): void {
  before(async () => {
    screenshots.remove(".");
    fs.cpSync(path.join(repository, "examples"), project.root, { recursive: true });
    scratch.write("data/User/settings.json", JSON.stringify(USER_SETTINGS));
    fs.mkdirSync(scratch.path("bin"));
    await codeServer.install(vsix);
    prepare();
    const address = await codeServer.start();
    address.searchParams.set("folder", project.root);

    browser = await chromium.launch({ executablePath: findExecutable("chromium") });
    const page = await browser.newPage({ viewport: { width: 1140, height: 640 } });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.route(
      (url) => url.protocol.startsWith("http") && url.host !== address.host,
      (route) => route.abort(),
    );
    await page.goto(address.href);
    workbench = new Workbench(page);
    await workbench.getFaultStatus().waitFor({ timeout: 3 * TIMEOUT_MS });
  });
  afterEach(() => workbench?.reset());
  after(async () => {
    await browser?.close();
    await codeServer.stop();
    scratch.remove(".");
  });
}
