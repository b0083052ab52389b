// Builds the .vsix. FAULTSMITH_BINARY names a prebuilt server; without it, cargo builds one.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { BUNDLED_SERVER } from "../src/locate.ts";
import { extension, repository, target, vsix } from "./paths.ts";

const dist = path.join(extension, "dist");

/** Returns the binary's path from Cargo's output, since the target directory is configurable. */
function buildServer(): string {
  const messages = execFileSync(
    "cargo",
    ["build", "--release", "--locked", "--message-format=json-render-diagnostics"],
    {
      cwd: repository,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: Infinity,
    },
  );
  const binary = messages
    .trim()
    .split("\n")
    .map((line) => (JSON.parse(line) as { executable?: string | null }).executable)
    .findLast(Boolean);
  if (!binary) throw new Error("cargo built no binary");
  return binary;
}

/** Returns the files that went into the bundle. */
async function bundle(): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile: manifest.main,
    bundle: true,
    external: ["vscode"],
    platform: "node",
    // The bundle runs in VS Code's own Node.js, not in the one that builds it.
    target: "node20",
    minify: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

function copyLicenses(bundledFiles: string[]): void {
  const packages = bundledFiles.flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  for (const directory of new Set(packages)) {
    const names = fs.readdirSync(path.join(extension, directory));
    for (const name of names.filter((name) => /^licen[cs]e/i.test(name))) {
      copy(path.join(extension, directory, name), `dist/licences/${path.basename(directory)}.txt`);
    }
  }
  copy(path.join(repository, "LICENSE"), "LICENSE");
}

function copy(source: string, destination: string): void {
  fs.cpSync(source, path.join(extension, destination), { dereference: true });
}

fs.rmSync(dist, { recursive: true, force: true });
copy(process.env.FAULTSMITH_BINARY ?? buildServer(), BUNDLED_SERVER);
for (const grammar of manifest.contributes.grammars) {
  copy(path.join(repository, "syntaxes", "textmate", path.basename(grammar.path)), grammar.path);
}
copyLicenses(await bundle());
await createVSIX({
  cwd: extension,
  packagePath: vsix,
  target,
  dependencies: false,
  allowMissingRepository: true,
});
