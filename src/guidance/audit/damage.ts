/** Findings that code makes, with at most one narrow question: missing files, failing tests and lost lines. */
import type { Finding } from "../../journal/events.ts";
import { brief } from "../../text/clip.ts";
import { fenced, paragraphs } from "../../text/markdown.ts";
import { isTestFile } from "../../text/test-files.ts";
import { isBinary, isTable, isText, shell, startsOf } from "../files.ts";
import { usualCommand } from "../plan/tests.ts";
import { choose } from "../questions.ts";
import type { Situation } from "../situation.ts";
import { lacked, shared } from "../work/details.ts";
import { EDITING } from "../work/prompts.ts";
import type { Scene } from "./scene.ts";

const MAX_TESTS_RUN = 5;
const MAX_LINES_ASKED = 8;

/** A file that the user names is there, unless the work was to remove it. */
export async function missingFiles({ session, request, form }: Scene, situation: Situation): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const name of situation
    .absentNames(request)
    .filter((each) => !each.startsWith(".") && !situation.state.inputs.includes(each))) {
    const isFile = isText(name) || isTable(name) || isBinary(name);
    const options = [
      "a file to read",
      "a file to write",
      "a file to remove or rename",
      ...(isFile ? [] : ["not a file"]),
    ];
    const text = `${form.asked.text}\n\nWhat is ${name} in this request: ${options.join(", or ")}?`;
    const answer = await choose(session, { ...form.asked, text, opening: `${name} is` }, options);
    if (answer === options[0] || answer === options[1])
      findings.push({ requirement: `${name} is there`, met: false, note: `There is no ${name}.` });
  }
  return findings;
}

/** Where code was changed, the tests beside it pass. */
export function testResults({ session, work, files }: Scene): Finding[] {
  if (work.every(({ path }) => isText(path) || isTable(path))) return [];
  return startsOf(session, files.filter(isTestFile).slice(0, MAX_TESTS_RUN))
    .flatMap(usualCommand)
    .map((command) => {
      const { failed, printed } = shell(session, command);
      return {
        requirement: "The tests pass",
        met: !failed,
        note: failed ? brief(printed.slice(-300), 300) : "",
        command,
      };
    });
}

/** Lines that are gone with no like of them left, and of which the request says nothing. */
export async function lostLines({ session, request, earlier, work }: Scene): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { path, text: before } of earlier.filter(({ path }) => !/\.(py|[cm]?js|ts|sh)$/.test(path))) {
    const now = work.find((file) => file.path === path)?.text ?? before;
    const isWord = (run: string) => run.length > 3;
    const isUnasked = (line: string) => lacked(now, line).some(isWord) && !shared(request, line).some(isWord);
    for (const line of before.split("\n").filter(isUnasked).slice(0, MAX_LINES_ASKED)) {
      const text = paragraphs(
        request,
        `Does the request ask for this line to go or to change? Answer yes or no.\n${fenced(line)}`,
      );
      if ((await choose(session, { ...EDITING, text, opening: "Answer:" }, ["no", "yes"])) !== "yes")
        findings.push({
          requirement: `The rest of ${path} stays`,
          met: false,
          note: `It has lost "${brief(line)}".`,
          path,
        });
    }
  }
  return findings;
}
