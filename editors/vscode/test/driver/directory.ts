import fs from "node:fs";
import path from "node:path";

/** Reads and writes files by paths relative to `root`. */
export class Directory {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  path(file: string): string {
    return path.join(this.root, file);
  }

  exists(file: string): boolean {
    return fs.existsSync(this.path(file));
  }

  /** The names of the entries in `root`, sorted. */
  list(): string[] {
    return fs.readdirSync(this.root).sort();
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), "utf8");
  }

  write(file: string, text: string, mode = 0o644): string {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text, { mode });
    return this.path(file);
  }

  writeScript(file: string, commands: string): string {
    return this.write(file, `#!/bin/sh\n${commands}\n`, 0o755);
  }

  remove(file: string): void {
    fs.rmSync(this.path(file), { recursive: true, force: true });
  }
}
