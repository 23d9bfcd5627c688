/** What shows that code is mended: a command that must pass, and tests that must stay as they are. */

import { checkByCommand } from "../../checks/command.ts";
import type { Check } from "../../plan/plan.ts";
import { fileNamesIn } from "../../text/file-names.ts";
import { quotedForShell } from "../../text/plain.ts";
import { isTestFile } from "../../text/test-files.ts";
import { languageOf, type Source, startsOf } from "../files.ts";
import type { Session } from "../procedure.ts";
import { askLine, choose } from "../questions.ts";
import { type Situation, userCommands } from "../situation.ts";
import type { Form } from "./form.ts";
import type { Part } from "./part.ts";

const MAX_TESTS_RUN = 5;
const MAX_TESTS_GUARDED = 20;

export function usualCommand({ path, text }: Source): string[] {
  const file = quotedForShell(path);
  const language = languageOf(path);
  if (language === "javascript" || language === "bash") return [`${language === "bash" ? "bash" : "node"} ${file}`];
  if (language !== "python") return [];
  if (text.includes("unittest")) return [`python3 -m unittest ${file}`];
  // Run as a script, a file of bare test functions would pass without running one.
  const needsPytest = /^(import|from) pytest|^(async )?def test/m.test(text) && !/__main__|^test\w*\(/m.test(text);
  return [needsPytest ? `python3 -m pytest -q ${file}` : `PYTHONPATH=. python3 ${file}`];
}

async function testFiles(session: Session, situation: Situation, { asked }: Form, { sources }: Part) {
  const usual = [...new Set([...sources, ...(await situation.listFiles())])].filter(isTestFile);
  if (usual.length > 0 || sources.length < 2) return usual.slice(0, MAX_TESTS_GUARDED);
  const question = {
    ...asked,
    text: `${asked.text}\n\nWhich file is the test? Name it, or say "none".`,
    opening: "Test:",
  };
  const answer = await choose(session, question, ["none", ...sources]);
  return sources.filter((path) => path === answer);
}

/** A command in the user's words, or the usual one for such tests, or else the model's. */
async function commandsFor(session: Session, situation: Situation, { asked }: Form, tests: string[]) {
  const text = `${asked.text}\n\nWhich shell command runs the tests? Copy it from the request if it is there.`;
  const [named = ""] = (await askLine(session, { ...asked, text, opening: "Command: `" })).split("`");
  const runsATest = tests.length > 0 || fileNamesIn(named).length === 0;
  if (named.includes(" ") && asked.text.includes(named) && runsATest) return [named];
  if (tests.length === 0) return [];
  const [manifest] = situation.exists("package.json") ? startsOf(session, ["package.json"]) : [];
  if (/"test"\s*:/.test(manifest?.text ?? "")) return ["npm test"];
  const usual = startsOf(session, tests.slice(0, MAX_TESTS_RUN)).flatMap(usualCommand);
  return usual.length > 0 ? usual : [named].filter(Boolean);
}

/** None if there is no test. */
export async function testChecks(session: Session, situation: Situation, form: Form, part: Part): Promise<Check[]> {
  const tests = await testFiles(session, situation, form, part);
  const given = userCommands(situation.state);
  const commands = given.length > 0 ? given : await commandsFor(session, situation, form, tests);
  if (commands.length === 0) return [];
  return [...commands.map(checkByCommand), ...tests.map((path) => ({ kind: "unchanged", path }))];
}
