// Configures and starts a language client for one run of the server.

import type { LogOutputChannel } from "vscode";
import {
  CancellationToken,
  CloseAction,
  type DocumentFilter,
  ErrorAction,
  type ErrorHandler,
  LanguageClient,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { execute } from "./execute.ts";
import { removeHintsDuplicatingLenses } from "./hints.ts";
import { applyDetectedLanguage } from "./languages.ts";
import type { Program } from "./locate.ts";
import { showServerMessage } from "./messages.ts";
import { experimentalCapabilities } from "./protocol.ts";
import { SECTION, getServerSettings } from "./settings.ts";

const OWN_LANGUAGES = ["acts", "kiss2", "faultseeds", "universe", "faultmatrix"];
const OTHER_LANGUAGES = ["c", "cpp", "java", "xml", "plaintext"];

/** The server ignores any of these documents that it does not recognize. */
const DOCUMENTS: DocumentFilter[] = [
  ...[...OWN_LANGUAGES, ...OTHER_LANGUAGES].map((language) => ({ scheme: "file", language })),
  ...OWN_LANGUAGES.map((language) => ({ scheme: "untitled", language })),
  // These files have no language id unless another extension registers one.
  { scheme: "file", pattern: "**/{*.l,*.y,*.dot,*.gv,*.blif,faultsmith.toml}" },
];

export function createClient(program: Program, outputChannel: LogOutputChannel): LanguageClient {
  // A failed start is reported once, by `startClient`, and trying again would not help.
  const isStarting = () => client.state === State.Starting;
  const errorHandler: ErrorHandler = {
    error: (...details) =>
      isStarting()
        ? { action: ErrorAction.Continue, handled: true }
        : defaultHandler.error(...details),
    closed: () =>
      isStarting() ? { action: CloseAction.DoNotRestart, handled: true } : defaultHandler.closed(),
  };
  const client: LanguageClient = new LanguageClient(
    SECTION,
    "Faultsmith",
    { ...program, args: ["lsp"] },
    {
      documentSelector: DOCUMENTS,
      diagnosticCollectionName: SECTION,
      initializationOptions: getServerSettings,
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler,
      initializationFailedHandler: () => false,
      middleware: {
        async didOpen(document, next) {
          await next(document);
          void applyDetectedLanguage(client, document);
        },
        async didSave(document, next) {
          await next(document);
          void applyDetectedLanguage(client, document);
        },
        executeCommand: (name, [argument]) => execute(client, name, argument),
        async provideCompletionItem(document, position, context, token, next) {
          const completions = await next(document, position, context, token);
          // A model that is typed as plain text needs its language's settings before it is saved.
          if (document.languageId === "plaintext") void applyDetectedLanguage(client, document);
          return completions;
        },
        workspace: {
          // As for a code action's own edit, `files.refactoring.autoSave` then applies.
          handleApplyEdit: (params, next) =>
            next({ metadata: { isRefactoring: true }, ...params }, CancellationToken.None),
        },
        async provideInlayHints(document, range, token, next) {
          const hints = (await next(document, range, token)) ?? [];
          return removeHintsDuplicatingLenses(client, document, hints, token);
        },
      },
    },
  );
  const defaultHandler = client.createDefaultErrorHandler();
  client.registerFeature(experimentalCapabilities);
  client.onNotification(ShowMessageNotification.type, showServerMessage);
  return client;
}

/** Starts `client`. `client.start()` may never settle if the server exits before it responds. */
export function startClient(client: LanguageClient): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = () => {
      reject(new Error("the server exited during startup. See the Faultsmith output channel."));
    };
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) fail();
    });
    client.start().then(resolve, fail);
  });
}
