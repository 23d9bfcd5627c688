import { expect, test } from "vitest";
import { CATALOGS, translated, wordsIn } from "../../src/records/words/words.ts";
import { languageOf } from "../../src/text/language.ts";

test.each(Object.entries(CATALOGS))("each phrase in %s has the places of its English", (_, catalog) => {
  const places = (text) => (text.match(/\{\d\}/g) ?? []).sort();
  for (const [english, own] of Object.entries(catalog)) expect(places(own), english).toEqual(places(english));
});

test("a journal's message is translated around its values, and any other text stays", () => {
  expect(translated("The model gave up: {0} $& it", wordsIn("de-AT"))).toBe("Das Modell hat aufgegeben: {0} $& it");
  expect(translated("HTTP 500", wordsIn("de"))).toBe("HTTP 500");
  expect(wordsIn("constructor")("Done")).toBe("Done");
});

test.each([
  ["Implement a queue in Rust", undefined],
  ["Plan a fair.", undefined],
  ["Translate 你好 into English", undefined],
  ["Summarise in/Verkäufe.csv for the Café Müller", undefined],
  ["修复 src/parser.ts 里的 bug", "zh"],
  ["README.md に使い方を追加してください", "ja"],
  ["Behebe den Fehler in src/parser.ts:\n```\nError: the file could not be opened by the reader\n```", "de"],
  ["Escribe un informe sobre las ventas", "es"],
  ["Rédige un rapport sur les ventes", "fr"],
])("%j is taken for %s", async (goal, language) => {
  expect(await languageOf(goal)).toBe(language);
});
