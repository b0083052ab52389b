// The server's extensions to the Language Server Protocol. See docs/editors.md.

import {
  type DocumentUri,
  type Location,
  NotificationType,
  RequestType,
  type StaticFeature,
} from "vscode-languageclient/node";

export interface Fault {
  id: string;
  on: boolean;
  state: "on" | "off" | "retired" | "unlisted" | "overlay";
  /** What a toggle would do, if the fault can be toggled. */
  toggle: string | null;
  location: Location | null;
}

export interface Version {
  uri: DocumentUri;
  name: string;
  faults: Fault[];
}

export interface Derivation {
  /** The tail machine, or null for the machine alone. */
  context: DocumentUri | null;
  title: string;
  methods: { method: string; title: string }[];
}

interface DocumentParams {
  uri: DocumentUri;
}

export const LanguageRequest = new RequestType<DocumentParams, string | null, void>(
  "faultsmith/language",
);
export const FaultsRequest = new RequestType<object, Version[], void>("faultsmith/faults");
export const DerivationsRequest = new RequestType<DocumentParams, Derivation[], void>(
  "faultsmith/derivations",
);
export const DrawingRequest = new RequestType<DocumentParams, string, void>("faultsmith/drawing");
export const FaultsChangedNotification = new NotificationType<object>("faultsmith/faultsChanged");

export const experimentalCapabilities: StaticFeature = {
  fillClientCapabilities(capabilities) {
    // A file has one provider of semantic tokens, and in C that should stay clangd.
    capabilities.experimental = { faultsChanged: true, fadesByDiagnostics: true };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};
