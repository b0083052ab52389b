// Sets a document's language to the one that the server detects from its content.

import { languages, type TextDocument } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { LanguageRequest } from "./protocol.ts";

/** A language change closes and reopens a document, but keeps the `TextDocument` object. */
const expectedLanguages = new WeakMap<TextDocument, string>();
const userOverriddenUris = new Set<string>();

export async function applyDetectedLanguage(
  client: LanguageClient,
  document: TextDocument,
): Promise<void> {
  const { languageId } = document;
  const uri = document.uri.toString();
  if ((expectedLanguages.get(document) ?? languageId) !== languageId) userOverriddenUris.add(uri);
  if (userOverriddenUris.has(uri)) return;
  expectedLanguages.set(document, languageId);

  // The request fails if the server stops. It is sent again when the next server starts.
  const detected = await client.sendRequest(LanguageRequest, { uri }).catch(() => null);
  if (
    detected &&
    detected !== languageId &&
    !document.isClosed &&
    document.languageId === languageId
  ) {
    expectedLanguages.set(document, detected);
    await languages.setTextDocumentLanguage(document, detected);
  }
}
