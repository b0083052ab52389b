import { isDeepStrictEqual } from "node:util";
import { commands, type Disposable, EventEmitter } from "vscode";
import { execute } from "../execute.ts";
import { type Fault, FaultsRequest, type Version } from "../protocol.ts";
import type { Server } from "../server.ts";

/** The server may send `faultsChanged` on every keystroke. */
const DEBOUNCE_MS = 100;

export interface VersionFault {
  version: Version;
  fault: Fault;
}

export function listFaults(version: Version): VersionFault[] {
  return version.faults.map((fault) => ({ version, fault }));
}

/** The server's latest list of the versions that have faults. */
export class FaultStore implements Disposable {
  private readonly server: Server;
  private readonly changed = new EventEmitter<void>();
  private readonly subscription: Disposable;
  private timer?: NodeJS.Timeout;
  private latestRequest = 0;

  readonly onChanged = this.changed.event;
  versions: Version[] = [];

  constructor(server: Server) {
    this.server = server;
    this.subscription = server.onFaultsChanged(() => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), DEBOUNCE_MS);
    });
  }

  async toggle({ version, fault }: VersionFault): Promise<void> {
    const previousVersions = this.versions;
    const client = await this.server.getRunningClient();
    if (client) await execute(client, "faultsmith.toggleFault", { uri: version.uri, id: fault.id });
    await this.refresh();
    // A rejected toggle changes nothing on the server, but its checkbox must be reset.
    if (this.versions === previousVersions) this.changed.fire();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
    this.changed.dispose();
  }

  private async refresh(): Promise<void> {
    const request = ++this.latestRequest;
    const client = await this.server.getRunningClient();
    // If the request fails, show no faults instead of stale state.
    const response = await client?.sendRequest(FaultsRequest, {}).catch(() => undefined);
    const versions = response?.filter(({ faults }) => faults.length > 0) ?? [];
    if (request !== this.latestRequest || isDeepStrictEqual(versions, this.versions)) return;
    this.versions = versions;
    this.changed.fire();
    await commands.executeCommand("setContext", "faultsmith.hasFaults", this.versions.length > 0);
  }
}
