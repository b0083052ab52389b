// Page object for the VS Code window. Only this file depends on its DOM.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { waitUntil } from "./poll.ts";

/** The timeout of a step that `waitUntil` retries. */
const SHORT_TIMEOUT = { timeout: 2000 };

export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Runs a command of the palette, by its whole title. */
  async run(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, this.page.getByText(title, { exact: true }));
  }

  /** Returns the titles of the extension's commands that the palette offers. */
  async listCommands(): Promise<string[]> {
    await this.press("F1");
    await this.page.locator(".quick-input-widget input[type=text]").fill(">Faultsmith:");
    const labels = this.getChoices().locator(".label-name");
    // The list is filtered once it highlights a match, or says that there is none.
    await labels.locator(".highlight").or(labels.getByText("No matching")).first().waitFor();
    const titles = await labels.allInnerTexts();
    await this.press("Escape");
    return titles.filter((title) => title.startsWith("Faultsmith:"));
  }

  /** Runs a command from the editor's context menu at the cursor. */
  async runFromContextMenu(title: string): Promise<void> {
    const item = this.page.getByRole("menuitem", { name: title });
    await waitUntil(async () => {
      await this.press("Escape", "Shift+F10");
      await item.hover(SHORT_TIMEOUT);
    });
    // The menu ignores a click that immediately follows its opening.
    await this.press("Enter");
  }

  /** Opens a file by its workspace-relative path. */
  async open(file: string): Promise<void> {
    const name = file.slice(file.lastIndexOf("/") + 1);
    await this.quickOpen(file, this.page.getByText(name, { exact: true }));
    await this.getActiveTab(name).waitFor();
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, this.page.getByText(`line ${line}`));
    await this.getStatusItem(`Ln ${line},`).waitFor();
  }

  async insert(text: string): Promise<void> {
    await this.page.keyboard.insertText(text);
  }

  /** Sends a key event per character, so that suggestions and auto-closing pairs react. */
  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
  }

  async save(): Promise<void> {
    const unsaved = this.page.locator(".tab.active.dirty");
    await unsaved.waitFor();
    await this.press("Control+s");
    await unsaved.waitFor({ state: "detached" });
  }

  async showSuggestions(): Promise<void> {
    await waitUntil(async () => {
      if (!(await this.getSuggestions().count())) await this.press("Control+Space");
      await this.getSuggestions().waitFor(SHORT_TIMEOUT);
    });
  }

  async complete(prefix: string, description: string): Promise<void> {
    await this.type(prefix);
    await waitUntil(async () => {
      await this.press("Escape", "Control+Space");
      await this.page
        .locator(`.suggest-widget .monaco-list-row[aria-label*="${description}"]`)
        .click(SHORT_TIMEOUT);
    });
  }

  /** Opens the code action menu. Retries, because it may be empty just after the cursor moves. */
  async findAction(title: string): Promise<Locator> {
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await waitUntil(async () => {
      // Without an open menu, Escape would clear the selection.
      if (await this.page.locator(".action-widget:visible").count()) await this.press("Escape");
      await this.press("Control+.");
      await action.waitFor(SHORT_TIMEOUT);
    });
    return action;
  }

  async applyAction(title: string): Promise<void> {
    const action = await this.findAction(title);
    // An overlay keeps clicks from the menu until the mouse has moved.
    await action.hover({ force: true });
    await action.click();
  }

  /** Moves to the next problem, and returns the panel that opens under it. */
  async showProblem(): Promise<Locator> {
    await this.getSquiggles().first().waitFor();
    await this.press("F8");
    return this.page.locator(".marker-widget");
  }

  async pick(text: string): Promise<void> {
    await this.getChoices().filter({ hasText: text }).first().click();
  }

  async chooseDirectory(directory: string): Promise<void> {
    const dialog = this.page.locator(".quick-input-widget");
    await this.getChoices().filter({ hasText: ".." }).waitFor();
    await dialog.locator("input[type=text]").fill(`${directory}/`);
    await waitUntil(async () => {
      await this.press("Enter");
      await dialog.waitFor({ state: "hidden", ...SHORT_TIMEOUT });
    });
  }

  async trustWorkspace(): Promise<void> {
    await this.run("Workspaces: Manage Workspace Trust");
    await this.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await this.getStatusItem("Restricted Mode").waitFor({ state: "hidden" });
    await this.press("Escape");
  }

  async showFaults(): Promise<void> {
    await this.getFaultStatus().click();
    await this.getFaultRows().first().waitFor();
  }

  /** Closes every editor without saving, and every notification. */
  async reset(): Promise<void> {
    await this.press("Escape");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let tabCount = await tabs.count(); tabCount > 0; tabCount--) {
      await this.run("View: Revert and Close Editor");
      await tabs.nth(tabCount - 1).waitFor({ state: "detached" });
    }
    if (await this.getNotifications().count())
      await this.run("Notifications: Clear All Notifications");
  }

  async waitForLanguage(name: string): Promise<void> {
    await this.page.locator("#status\\.editor\\.mode").getByText(name, { exact: true }).waitFor();
  }

  async setLanguage(name: string): Promise<void> {
    await this.page.locator("#status\\.editor\\.mode").click();
    await this.page.locator(".quick-input-widget input[type=text]").fill(name);
    await this.pick(name);
    await this.waitForLanguage(name);
  }

  /** The text above the first squiggle, located by screen coordinates. */
  async getUnderlinedText(): Promise<string> {
    const box = await this.getSquiggles().first().boundingBox();
    assert(box);
    return this.page.evaluate(({ x, y, width, height }) => {
      const [start, end] = [x + 1, x + width - 1].map((at) =>
        document.caretPositionFromPoint(at, y + height / 2),
      );
      if (!start || !end) return "";
      const range = document.createRange();
      range.setStart(start.offsetNode, start.offset);
      range.setEnd(end.offsetNode, end.offset);
      return range.toString();
    }, box);
  }

  async getPreviewSvg(): Promise<string> {
    const image = this.page.frameLocator(".webview").frameLocator("#active-frame").locator("img");
    const source = (await image.getAttribute("src", SHORT_TIMEOUT)) ?? "";
    return Buffer.from(source.replace(/^.*,/, ""), "base64").toString();
  }

  /** The tokens in the editor that the theme colors. */
  getColoredTokens(): Locator {
    return this.page.locator(".editor-instance .view-line span[class^=mtk]:not(.mtk1)");
  }

  getLine(text: string | RegExp): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text });
  }

  getSquiggles(severity?: "error" | "warning"): Locator {
    return this.page.locator(
      severity ? `.squiggly-${severity}` : ".squiggly-error, .squiggly-warning",
    );
  }

  getFadedRanges(): Locator {
    return this.page.locator(".squiggly-inline-unnecessary");
  }

  getLens(text: string): Locator {
    return this.page.locator(".codelens-decoration a", { hasText: text });
  }

  getActiveTab(name: string): Locator {
    return this.page.locator(".tab.active", { hasText: name });
  }

  getChoices(): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row:visible");
  }

  getNotifications(text?: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  getErrors(): Locator {
    return this.getNotifications().filter({ has: this.page.locator(".codicon-error") });
  }

  getStatusItem(text: string | RegExp): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  getFaultStatus(text?: string): Locator {
    return this.page.locator('[id="faultsmith.faultsmith.faults"]', { hasText: text });
  }

  getViewHeader(name: string): Locator {
    return this.page.locator(".pane-header", { hasText: name });
  }

  getLightBulb(): Locator {
    return this.page.locator(".lightBulbWidget:visible, [class*=gutter-lightbulb]:visible").first();
  }

  getSuggestions(): Locator {
    return this.page.locator(".suggest-widget.visible .monaco-list-row.focused");
  }

  getFaultRows(text?: string): Locator {
    return this.page
      .getByRole("tree", { name: "Faults" })
      .getByRole("treeitem")
      .filter({ hasText: text });
  }

  getCheckbox(fault: string, checked: boolean): Locator {
    return this.getFaultRows(fault).getByRole("checkbox", { checked });
  }

  /** A command or a file may not be listed yet, and the list does not update by itself. */
  private async quickOpen(query: string, label: Locator): Promise<void> {
    await waitUntil(async () => {
      if (await this.getChoices().count()) await this.press("Escape");
      await this.press("F1");
      await this.page.locator(".quick-input-widget input[type=text]").fill(query, SHORT_TIMEOUT);
      await this.getChoices().filter({ has: label }).first().click(SHORT_TIMEOUT);
    });
  }
}
