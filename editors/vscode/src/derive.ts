import { window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { escapeMarkup } from "./messages.ts";
import { DerivationsRequest } from "./protocol.ts";

/** Prompts for the argument of `faultsmith.deriveTests`. */
export async function pickDerivation(
  client: LanguageClient,
  uri: string,
): Promise<object | undefined> {
  const derivations = await client.sendRequest(DerivationsRequest, { uri });
  if (derivations.length === 0) throw new Error("open a state machine to derive tests from.");

  const derivation =
    derivations.length === 1
      ? derivations[0]
      : await pick(derivations, "Is the machine observed through a tail machine?");
  if (!derivation) return undefined;
  const choice = await pick(derivation.methods, "Which method?");
  return choice && { uri, method: choice.method, context: derivation.context ?? undefined };
}

/** Prompts for the argument of `faultsmith.generateTests`. */
export async function pickDesign(uri: string): Promise<object | undefined> {
  const strengths = [2, 3, 4, 5, 6, 1].map((strength) => ({
    title: `Strength ${strength.toString()}`,
    design: { strength },
  }));
  const designs = [...strengths, { title: "Base choice", design: { baseChoice: true } }];
  const choice = await pick<{ title: string; design: object }>(designs, "Which combinations?");
  return choice && { uri, ...choice.design };
}

async function pick<T extends { title: string }>(
  choices: T[],
  placeHolder: string,
): Promise<T | undefined> {
  const items = choices.map((choice) => ({ label: escapeMarkup(choice.title), choice }));
  return (await window.showQuickPick(items, { placeHolder }))?.choice;
}
