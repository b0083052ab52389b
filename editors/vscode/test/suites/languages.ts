import assert from "node:assert/strict";
import { project, scenario } from "../driver/session.ts";

const MODEL = "[Parameter]\nSize (int) : 1, 2\n";
const JAVA = `package shop;
import java.util.List;
public class Cart {
#ifdef F_AB_1
    int size = 1;
#endif
}
`;

export function defineLanguageTests(): void {
  for (const [file, language, text] of [
    ["a.acts", "ACTS Model", MODEL],
    ["a.kiss", "KISS2", ".i 1\n.o 1\n0 a a 1\n"],
    ["FaultSeeds.h.org", "Fault Record", "F_AB_1 1 a.c\n"],
    ["v0.universe.all", "Test Universe", "-P[-d input.txt]\n"],
    [
      "fault-matrix.universe.all",
      "Fault Matrix",
      "1 listversions\n1 listtests\nunitest0:\nv1:\n1\n",
    ],
    ["model.txt", "ACTS Model", MODEL],
    ["Cart.cpp", "Java", JAVA],
  ] as const) {
    scenario(`${file} is highlighted as ${language}`, async (ui) => {
      project.write(`kinds/${file}`, text);
      await ui.open(`kinds/${file}`);
      await ui.waitForLanguage(language);
      await ui.getColoredTokens().first().waitFor();
      project.remove("kinds");
    });
  }

  scenario("an XML model is checked, and stays XML", async (ui) => {
    const parameter = '<Parameter name="p" type="1"><values><value>a</value></values></Parameter>';
    project.write(
      "model.xml",
      `<System>\n<Parameters>\n${parameter}\n${parameter}\n</Parameters>\n</System>\n`,
    );
    await ui.open("model.xml");
    await ui.getSquiggles().first().waitFor();
    await ui.waitForLanguage("XML");
    project.remove("model.xml");
  });

  scenario("text becomes a model on saving, unless the user has switched it back", async (ui) => {
    project.write("notes.txt", "");
    await ui.open("notes.txt");
    await ui.waitForLanguage("Plain Text");
    await ui.insert(MODEL);
    await ui.save();
    await ui.waitForLanguage("ACTS Model");

    await ui.setLanguage("Plain Text");
    await ui.insert("Count (int) : 3, 4\n");
    await ui.save();
    // This diagnostic arrives after the response to the language request that the save sent.
    await ui.insert("[Constraint]\nSise = 1\n");
    await ui.getSquiggles("error").waitFor();
    assert.equal(await ui.getStatusItem("Plain Text").count(), 1);
    project.remove("notes.txt");
  });
}
