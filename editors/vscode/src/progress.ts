// The client's own progress is in the status bar, where it has no Cancel button.

import {
  type CancellationTokenSource,
  Disposable,
  type Progress,
  ProgressLocation,
  window,
} from "vscode";
import { type LanguageClient, WorkDoneProgress } from "vscode-languageclient/node";
import { escapeMarkup } from "./messages.ts";

/** A notification for a shorter operation would only flicker. */
const DELAY_MS = 300;

/** Shows what the server reports under `token`, until `finished` settles. */
export function showProgress(
  client: LanguageClient,
  token: string,
  finished: Promise<unknown>,
  cancellation: CancellationTokenSource,
): Disposable {
  let timer: NodeJS.Timeout | undefined;
  let bar: Progress<{ message: string; increment: number }> | undefined;
  let percentShown = 0;

  const showNotification = (title: string) => {
    const options = { location: ProgressLocation.Notification, title, cancellable: true };
    void window.withProgress(options, (progress, button) => {
      bar = progress;
      button.onCancellationRequested(() => {
        cancellation.cancel();
      });
      return finished;
    });
  };
  const listener = client.onProgress(WorkDoneProgress.type, token, (update) => {
    if (update.kind === "begin") {
      timer = setTimeout(showNotification, DELAY_MS, escapeMarkup(update.title));
    } else if (update.kind === "report" && bar) {
      const increment = Math.max(0, (update.percentage ?? 0) - percentShown);
      percentShown += increment;
      bar.report({ message: escapeMarkup(update.message ?? ""), increment });
    }
  });
  return new Disposable(() => {
    clearTimeout(timer);
    listener.dispose();
  });
}
