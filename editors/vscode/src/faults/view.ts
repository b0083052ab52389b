import {
  type Command,
  Disposable,
  type Event,
  Range,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCheckboxState,
  TreeItemCollapsibleState,
  Uri,
  window,
} from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Version } from "../protocol.ts";
import { listFaults, type FaultStore, type VersionFault } from "./store.ts";

type TreeNode = Version | VersionFault;

/** Lists each version's faults, with a checkbox to toggle each. */
export class FaultsView implements TreeDataProvider<TreeNode>, Disposable {
  private readonly store: FaultStore;
  private readonly disposables: Disposable;

  readonly onDidChangeTreeData: Event<void>;

  constructor(store: FaultStore) {
    this.store = store;
    this.onDidChangeTreeData = store.onChanged;
    const view = window.createTreeView("faultsmith.faults", {
      treeDataProvider: this,
      manageCheckboxStateManually: true,
    });
    const subscription = view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [node] of items) if ("fault" in node) await store.toggle(node);
    });
    this.disposables = Disposable.from(view, subscription);
  }

  getChildren(parent?: TreeNode): TreeNode[] {
    if (!parent) return this.store.versions;
    return "fault" in parent ? [] : listFaults(parent);
  }

  getTreeItem(node: TreeNode): TreeItem {
    return "fault" in node ? createFaultItem(node) : createVersionItem(node);
  }

  dispose(): void {
    this.disposables.dispose();
  }
}

function createVersionItem(version: Version): TreeItem {
  const item = new TreeItem(version.name, TreeItemCollapsibleState.Expanded);
  item.id = version.uri;
  item.iconPath = new ThemeIcon("versions");
  return item;
}

function createFaultItem({ version, fault }: VersionFault): TreeItem {
  const item = new TreeItem(fault.id);
  const color = new ThemeColor(fault.on ? "list.warningForeground" : "disabledForeground");
  item.id = `${version.uri} ${fault.id}`;
  item.description = fault.state;
  item.iconPath = new ThemeIcon("bug", color);
  if (fault.toggle) {
    const state = fault.on ? TreeItemCheckboxState.Checked : TreeItemCheckboxState.Unchecked;
    item.checkboxState = { state, tooltip: `${fault.id}: ${fault.toggle}` };
  }
  if (fault.location) item.command = createOpenCommand(fault.location);
  return item;
}

function createOpenCommand({ uri, range: { start, end } }: Location): Command {
  const selection = new Range(start.line, start.character, end.line, end.character);
  return {
    title: "Go to Fault",
    command: "vscode.open",
    arguments: [Uri.parse(uri), { selection }],
  };
}
