// Shows a state machine's diagram in a side panel, and updates it on each edit.

import path from "node:path";
import { type TextDocument, ViewColumn, window, workspace } from "vscode";
import { formatError } from "./messages.ts";
import { DrawingRequest } from "./protocol.ts";
import type { Server } from "./server.ts";

const DEBOUNCE_MS = 200;

export function showPreview(server: Server, document: TextDocument): void {
  const title = `Preview ${path.basename(document.fileName)}`;
  const showOptions = { viewColumn: ViewColumn.Beside, preserveFocus: true };
  const panel = window.createWebviewPanel("faultsmith.preview", title, showOptions);
  let timer: NodeJS.Timeout | undefined;
  let latestRequest = 0;
  let svg = "";

  const refresh = async () => {
    const request = ++latestRequest;
    const client = await server.getRunningClient();
    const drawing = client?.sendRequest(DrawingRequest, { uri: document.uri.toString() });
    const [response] = await Promise.allSettled([drawing]);
    if (request !== latestRequest) return;
    // While the document has a syntax error, keep the last diagram below the error message.
    if (response.status === "fulfilled") svg = response.value ?? svg;
    panel.webview.html = renderPage(
      svg,
      response.status === "rejected" ? formatError(response.reason) : "",
    );
  };
  const listener = workspace.onDidChangeTextDocument((change) => {
    if (change.document.uri.toString() !== document.uri.toString()) return;
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), DEBOUNCE_MS);
  });
  panel.onDidDispose(() => {
    clearTimeout(timer);
    latestRequest++;
    listener.dispose();
  });
  void refresh();
}

/** Embeds `svg` as an image, so that it cannot execute scripts. */
function renderPage(svg: string, errorMessage: string): string {
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  const text = errorMessage.replace(
    /[&<]/g,
    (character) => `&#${character.charCodeAt(0).toString()};`,
  );
  return `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:">
    <p role="status">${text}</p>
    ${svg && `<img alt="The machine's states and transitions" src="${source}">`}`;
}
