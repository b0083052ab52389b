import assert from "node:assert/strict";
import { waitUntil } from "../driver/poll.ts";
import { configure, project, scenario } from "../driver/session.ts";

const MISSPELLED_MODEL = `[Parameter]
Mood (enum) : 😀, calm
Browser (enum) : Chrome, Safari
[Constraint]
Mood = "😀" => Browsr = "Safari"
`;

const CONSTRAINT_PREFIX = "[Parameter]\nOS (enum) : Linux, Linux2\n[Constraint]\n";

export function defineEditingTests(): void {
  scenario("an error after an emoji is marked, and its fix applies", async (ui) => {
    project.write("models/mood.acts", MISSPELLED_MODEL);
    await ui.open("models/mood.acts");
    await waitUntil(async () => {
      assert.equal(await ui.getUnderlinedText(), "Browsr");
    });
    await (await ui.showProblem()).getByText("undefined-parameter").waitFor();
    await ui.applyAction("Browser");
    await ui.getLine('=> Browser = "Safari"').waitFor();
    await ui.getSquiggles("error").waitFor({ state: "detached" });
    await ui.save();
    assert.equal(project.read("models/mood.acts"), MISSPELLED_MODEL.replace("Browsr", "Browser"));
    project.remove("models/mood.acts");
  });

  scenario("settings reach the running server", async (ui) => {
    await ui.open("models/checkout.acts");
    await ui.getSquiggles("warning").waitFor();
    configure({ "faultsmith.rules": { "non-cnf-constraint": "error" } });
    await ui.getSquiggles("error").waitFor();
    configure({});
    await ui.getSquiggles("warning").waitFor();
    assert.equal(await ui.getNotifications().count(), 0);
  });

  scenario("the palette rewrites the active model", async (ui) => {
    await ui.open("models/checkout.acts");
    await ui.getSquiggles().waitFor();
    await ui.run("Faultsmith: Convert the Constraints to CNF");
    await ui.getSquiggles().waitFor({ state: "detached" });
    await ui.run("Faultsmith: Convert the Model to ACTS's Dialect");
    await ui.getLine('Browser = "Safari"').waitFor();
  });

  scenario("a section header and the next line are typed as two lines", async (ui) => {
    project.write("typed.acts", "");
    await ui.open("typed.acts");
    await ui.type("[Sys");
    await ui.getSuggestions().waitFor();
    await ui.type("tem]\nName: X");
    await ui.save();
    assert.equal(project.read("typed.acts"), "[System]\nName: X");
    project.remove("typed.acts");
  });

  for (const [file, text, line] of [
    ["value.acts", CONSTRAINT_PREFIX, "OS = Linux"],
    ["value.txt", CONSTRAINT_PREFIX, "OS = Linux"],
    ["state.kiss2", ".i 1\n.o 1\n0 idle idle 0\n", ".r idle"],
    ["FaultSeeds.h.org", "F_AB_1 1 a.c variables\n", "F_AB_2 2 a.c variable"],
  ] as const) {
    scenario(`Enter starts a new line in ${file} while a suggestion is shown`, async (ui) => {
      const path = `typed/${file}`;
      const isPlainText = file.endsWith(".txt");
      project.write(path, isPlainText ? "" : text);
      await ui.open(path);
      if (isPlainText) await ui.insert(text);
      await ui.press("Control+End");
      await ui.type(line);
      if (isPlainText) await ui.waitForLanguage("ACTS Model");
      await ui.showSuggestions();
      await ui.press("Enter");
      await ui.save();
      assert.equal(project.read(path), `${text}${line}\n`);
      project.remove("typed");
    });
  }

  scenario("Tab accepts a suggestion", async (ui) => {
    project.write("tab.acts", CONSTRAINT_PREFIX);
    await ui.open("tab.acts");
    await ui.press("Control+End");
    await ui.type("OS = Lin");
    await ui.showSuggestions();
    await ui.press("Tab");
    await ui.getLine(/OS.=."?Linux/).waitFor();
    project.remove("tab.acts");
  });

  for (const [file, prefix, name, line] of [
    ["new.acts", "model", "Model", "Guest (boolean)"],
    ["new.kiss2", "machine", "Machine", "1 idle busy 1"],
  ] as const) {
    scenario(`the snippet ${prefix} expands`, async (ui) => {
      project.write(file, "");
      await ui.open(file);
      await ui.complete(prefix, name);
      await ui.getLine(line).waitFor();
      project.remove(file);
    });
  }
}
