import { describe } from "node:test";
import { useSession } from "./driver/session.ts";
import { defineDerivationTests } from "./suites/deriving.ts";
import { defineEditingTests } from "./suites/editing.ts";
import { defineFaultTests } from "./suites/faults.ts";
import { defineLanguageTests } from "./suites/languages.ts";
import { defineSeedingTests } from "./suites/seeding.ts";
import { defineServerTests } from "./suites/server.ts";
import { configureScriptAsServer, defineTrustTests } from "./suites/trust.ts";

describe("VS Code", () => {
  useSession(configureScriptAsServer);
  // The workspace is untrusted until this suite ends.
  describe("trust", defineTrustTests);
  describe("editing", defineEditingTests);
  describe("languages", defineLanguageTests);
  describe("faults", defineFaultTests);
  describe("deriving", defineDerivationTests);
  describe("server", defineServerTests);
  // This suite leaves the workspace that the others share.
  describe("seeding", defineSeedingTests);
});
