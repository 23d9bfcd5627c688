/** Tries one change after another, and takes back each after which the tests still fail. */
import { posix } from "node:path";
import { headAndTail } from "../../text/clip.ts";
import { fenced } from "../../text/markdown.ts";
import { isTestFile } from "../../text/test-files.ts";
import { isBinary, isText, read, type Source, shell, startsOf } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { askLine } from "../questions.ts";
import { withDroppedLines } from "./dropped-lines.ts";
import { passagesToTry, replace, rewritten, shownPassage } from "./edit.ts";
import { opening } from "./passages.ts";
import { type Do, questionOn, shown } from "./task.ts";

const SYSTEM = "You are an expert programmer. You repair the code, never the tests, and change as little as you can.";
const MAX_CHANGES = 6;
const MAX_LINES_DROPPED = 4;
const MAX_PASSAGES = 2;
const MAX_FILES = 3;
const TEST_CHARS = 1500;
const FAILURE_CHARS = 700;

/** Without the frames and timings that differ from run to run, and tell a model nothing. */
function gist(output: string): string {
  const lines = output.split("\n").filter((line) => /\w/.test(line) && !/^\s*at |node:|duration_ms/.test(line));
  return headAndTail(lines.map((line) => line.trim()).join("\n"), FAILURE_CHARS);
}

/** The line of the test that a stack trace points to, in Node's or Python's form. */
function failingLine({ path, text }: Source, output: string): string[] {
  const places = output.split(posix.basename(path)).slice(1);
  const numbers = places.flatMap((after) => /^(?::|", line )(\d+)/.exec(after)?.[1] ?? []);
  const lines = [...new Set(numbers)]
    .slice(0, 2)
    .flatMap((number) => text.split("\n")[Number(number) - 1]?.trim() ?? []);
  return lines.length > 0 ? [`It fails at:\n${fenced(lines.join("\n"))}`] : [];
}

export const repair: Do = async (task) => {
  const { session, sources, commands, guarded } = task;
  if (commands.length === 0)
    throw new GiveUp("Nothing would show that the code is mended. Name the test command with --check.");
  const command = commands.length > 1 ? commands.map((each) => `(${each})`).join(" && ") : commands.join("");
  const first = shell(session, command);
  if (!first.failed) throw new GiveUp(`\`${command}\` passes already, so it cannot show that anything is mended.`);

  const all = [...new Set([...sources, ...task.files])];
  const tests = startsOf(session, guarded.slice(0, 1));
  const clues = [first.printed, ...tests.map(({ text }) => text)].join("\n");
  const isData = (path: string) =>
    isText(path) || isBinary(path) || (path.endsWith(".json") && !sources.includes(path));
  const code = all.filter((path) => !isTestFile(path) && !guarded.includes(path) && !isData(path));
  if (code.length === 0) throw new GiveUp(`\`${command}\` fails, and there is no code to change but its tests.`);
  const suspects = code.filter((path) => sources.includes(path) || clues.includes(posix.parse(path).name));
  const files = (suspects.length > 0 ? suspects : code).slice(0, MAX_FILES).map((path) => read(session, path));
  const places = files.flatMap((file) =>
    passagesToTry(file.text, clues)
      .slice(0, MAX_PASSAGES)
      .map((passage) => ({ file, passage })),
  );
  const tried = new Set<string>();
  for (let tries = 0; tries < MAX_CHANGES; tries++) {
    const place = places[tries % places.length];
    if (!place) break;
    const { file, passage } = place;
    const material = [
      ...tests.map((test) => shown(opening(test, TEST_CHARS))),
      `The tests fail:\n${fenced(gist(first.printed))}`,
      ...tests.flatMap((test) => failingLine(test, first.printed)),
      shownPassage(file, passage),
    ];
    const temperature = tries < places.length ? 0 : 0.7;
    // A diagnosis helps as often as it misleads, so every other try goes without.
    const question = {
      system: SYSTEM,
      text: questionOn(task, material, "In one sentence, what is the bug?"),
      temperature,
    };
    const cause = Math.floor(tries / places.length) % 2 === 1 ? await askLine(session, question, 120) : "";
    const text = questionOn(task, material, `${cause}\nGive the code of ${file.path} again, corrected.`.trim());
    const after = await rewritten(task, file, passage, { system: SYSTEM, text, temperature: cause ? 0 : temperature });
    if (after === undefined || after === passage || tried.has(after)) continue;
    tried.add(after);
    // The model may give only the function that it mended, and no test may miss the others.
    const whole = await withDroppedLines(passage, after, async () => false);
    const dropsFew = whole.split("\n").length - after.split("\n").length <= MAX_LINES_DROPPED;
    for (const version of new Set([whole, ...(dropsFew ? [after] : [])])) {
      if (version === passage) continue;
      replace(task, file.path, passage, version);
      if (!shell(session, command).failed) return `Changed ${file.path}, after which \`${command}\` passes.`;
      replace(task, file.path, version, passage);
    }
  }
  throw new GiveUp(
    `No change that the model tried made \`${command}\` pass, so the code is as it was. ${LARGER_MODEL}`,
  );
};
