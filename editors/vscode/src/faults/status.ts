import { Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Version } from "../protocol.ts";
import { listFaults, type FaultStore } from "./store.ts";

const MAX_LISTED_IDS = 3;

/** The status bar item that lists the enabled faults. */
export class FaultStatus implements Disposable {
  private readonly item = window.createStatusBarItem("faults", StatusBarAlignment.Left);
  private readonly disposables: Disposable;

  constructor(store: FaultStore) {
    this.item.name = "Faultsmith Faults";
    this.item.command = "faultsmith.faults.focus";
    const subscription = store.onChanged(() => {
      this.show(store.versions);
    });
    this.disposables = Disposable.from(this.item, subscription);
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private show(versions: Version[]): void {
    const enabled = versions.flatMap(listFaults).filter(({ fault }) => fault.on);
    const tooltipLines = enabled.map(
      ({ version, fault }) => `${fault.id} is on in ${version.name}`,
    );
    this.item.text = `$(bug) ${formatSummary(enabled.map(({ fault }) => fault.id))}`;
    this.item.tooltip = [...tooltipLines, "Click to show the faults"].join("\n");
    this.item.backgroundColor =
      enabled.length > 0 ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (versions.length > 0) this.item.show();
    else this.item.hide();
  }
}

function formatSummary(ids: string[]): string {
  if (ids.length === 0) return "No fault on";
  if (ids.length > MAX_LISTED_IDS) return `${ids.length} faults on`;
  return `${ids.length === 1 ? "Fault" : "Faults"} on: ${ids.join(", ")}`;
}
