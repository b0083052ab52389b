import { commands, type ConfigurationChangeEvent, EventEmitter, window } from "vscode";
import {
  DidChangeConfigurationNotification,
  type LanguageClient,
} from "vscode-languageclient/node";
import { createClient, startClient } from "./client.ts";
import { refreshHints } from "./hints.ts";
import { locateServer } from "./locate.ts";
import { formatError } from "./messages.ts";
import { FaultsChangedNotification } from "./protocol.ts";
import { SECTION, SERVER_PATH, getServerPath, getServerSettings } from "./settings.ts";

/** Starts and stops the server, and keeps it up to date with the settings. */
export class Server {
  private readonly extensionDirectory: string;
  private readonly output = window.createOutputChannel("Faultsmith", { log: true });
  private readonly faultsChanged = new EventEmitter<void>();
  private readonly stateChanged = new EventEmitter<void>();
  private client?: LanguageClient;
  /** Serializes starts and stops, so that at most one server process exists. */
  private transition = Promise.resolve();

  /** Fires also when the server starts or stops. */
  readonly onFaultsChanged = this.faultsChanged.event;

  /** Fires when the server starts or stops. */
  readonly onStateChanged = this.stateChanged.event;

  constructor(extensionDirectory: string) {
    this.extensionDirectory = extensionDirectory;
  }

  /** Waits for a pending start, then returns the client, or `undefined` if it is not running. */
  async getRunningClient(): Promise<LanguageClient | undefined> {
    await this.transition;
    return this.client?.isRunning() ? this.client : undefined;
  }

  restart(): Promise<void> {
    this.transition = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => void this.showStartError(error));
    return this.transition;
  }

  async stop(): Promise<void> {
    const client = await this.getRunningClient();
    // The client kills a server that does not stop in time, and logs that.
    await client?.dispose().catch(() => undefined);
  }

  async configure(change: ConfigurationChangeEvent): Promise<void> {
    if (change.affectsConfiguration(SERVER_PATH)) return this.restart();
    const client = await this.getRunningClient();
    if (client && change.affectsConfiguration("editor.codeLens")) refreshHints(client);
    if (client && change.affectsConfiguration(SECTION)) {
      const settings = getServerSettings();
      await client.sendNotification(DidChangeConfigurationNotification.type, { settings });
    }
  }

  private async start(): Promise<void> {
    const program = await locateServer(getServerPath(), this.extensionDirectory);
    const notifyFaultsChanged = () => {
      this.faultsChanged.fire();
    };
    this.output.info(`Starting ${program.command}`);
    this.client = createClient(program, this.output);
    this.client.onDidChangeState(() => {
      this.stateChanged.fire();
      notifyFaultsChanged();
    });
    this.client.onNotification(FaultsChangedNotification, notifyFaultsChanged);
    await startClient(this.client);
  }

  private async showStartError(error: unknown): Promise<void> {
    const message = `Faultsmith cannot start: ${formatError(error)}`;
    const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
    if (choice === "Try Again") await this.restart();
    else if (choice) await commands.executeCommand("workbench.action.openSettings", SERVER_PATH);
  }
}
