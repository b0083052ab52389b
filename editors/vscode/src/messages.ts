import { window } from "vscode";
import { MessageType, type ShowMessageParams } from "vscode-languageclient/node";

/**
 * VS Code renders `[a](command:b)` as a link and `$(a)` as an icon. A file name may contain both.
 * Notifications have no escape character, so this inserts a zero-width space into `text`.
 */
export function escapeMarkup(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

export function showServerMessage({ type, message }: ShowMessageParams): void {
  if (type === MessageType.Error) void window.showErrorMessage(escapeMarkup(message));
  else if (type === MessageType.Warning) void window.showWarningMessage(escapeMarkup(message));
  else void window.showInformationMessage(escapeMarkup(message));
}

/** The message of `error` must start in lower case, like the server's error messages. */
export function showError(error: unknown): void {
  void window.showErrorMessage(`Faultsmith: ${formatError(error)}`);
}

export function formatError(error: unknown): string {
  return escapeMarkup(error instanceof Error ? error.message : String(error));
}
