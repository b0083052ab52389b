// The server sends both a lens and an inlay hint per fault, since some editors support only one.

import {
  type CancellationToken,
  type InlayHint,
  type TextDocument,
  window,
  workspace,
} from "vscode";
import { CodeLensRequest, InlayHintRequest, type LanguageClient } from "vscode-languageclient/node";

export async function removeHintsDuplicatingLenses(
  client: LanguageClient,
  document: TextDocument,
  hints: InlayHint[],
  token: CancellationToken,
): Promise<InlayHint[]> {
  if (hints.length === 0 || !workspace.getConfiguration("editor", document).get("codeLens")) {
    return hints;
  }
  const source = client.getFeature(CodeLensRequest.method).getProvider(document)?.provider;
  const lenses = (await source?.provideCodeLenses(document, token)) ?? [];
  const titles = new Map(lenses.map((lens) => [lens.range.start.line, lens.command?.title]));
  return hints.filter(
    ({ label, position }) =>
      typeof label !== "string" || !titles.get(position.line)?.startsWith(label),
  );
}

export function refreshHints(client: LanguageClient): void {
  for (const { document } of window.visibleTextEditors) {
    client.getFeature(InlayHintRequest.method).getProvider(document)?.onDidChangeInlayHints.fire();
  }
}
