/** Turns parts into subtasks. Ids, paths, dependencies and checks are all made here, by code. */

import { checkByCommand } from "../../checks/command.ts";
import type { Check, Subtask } from "../../plan/plan.ts";
import { clip } from "../../text/clip.ts";
import { quotedForShell } from "../../text/plain.ts";
import { isText, languageOf } from "../files.ts";
import { METHOD_STEPS, type Method, STEP } from "../methods.ts";
import { GiveUp, type Session } from "../procedure.ts";
import type { Situation } from "../situation.ts";
import { wordBounds } from "./length.ts";
import { partsOf } from "./parts.ts";
import { testChecks } from "./tests.ts";

const SYNTAX_CHECKS: Record<string, string> = {
  python: 'python3 -c "import ast, sys; ast.parse(open(sys.argv[1]).read())"',
  javascript: "node --check",
  bash: "bash -n",
};

function unique(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}-${number}`;
  return name;
}

export function idFor(title: string, taken: string[]): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["part"];
  return unique(words.slice(0, 4).join("-").slice(0, 60), (id) => taken.includes(id));
}

function formatChecks(path: string, method: Method, { canRunCommands }: Situation, words: string): Check[] {
  const language = languageOf(path);
  if (method === "budget") return isText(path) ? [{ kind: "table_total", path }] : [];
  if (language === "json" || (language === "csv" && method !== "edit")) return [{ kind: language, path }];
  const parser = canRunCommands && SYNTAX_CHECKS[language];
  if (!parser) return [];
  // A command that the user quotes for a new program has to work.
  const quoted = Array.from(words.matchAll(/`([^`<\n]+ [^`<\n]+)`/g), ([, run = ""]) => run);
  const uses = method === "write" ? quoted.filter((run) => run.includes(path)) : [];
  return [`${parser} ${quotedForShell(path)}`, ...uses].map(checkByCommand);
}

/**
 * The subtasks for a request, to follow those of the present plan. `words` are the user's own, without what came
 * before them. They run one after another, so that each can keep to what those before it decided.
 */
export async function subtasksFor(session: Session, situation: Situation, request: string, words: string) {
  const { state, canRunCommands } = situation;
  const { form, parts } = await partsOf(session, situation, request, words);
  const texts = parts.filter(({ method, output = "" }) => (method === "write" || method === "read") && isText(output));
  // Code cannot tell which of several texts a length is meant for.
  const bounds = texts.length === 1 && !texts[0]?.title.includes("; ") ? await wordBounds(session, words) : undefined;
  const subtasks: Subtask[] = [];
  for (const part of parts) {
    if (!canRunCommands && ["calculate", "fix", "run"].includes(part.method))
      throw new GiveUp(`"${part.title}" needs a command, and there is no sandbox to run it in. See milepost doctor.`);
    const tests = part.method === "fix" ? await testChecks(session, situation, form, part) : [];
    // With no test, a repair is one more change to a file.
    const method = part.method === "fix" && tests.length === 0 ? "edit" : part.method;
    const id = idFor(part.title, [...state.subtasks.keys(), ...subtasks.map((each) => each.id)]);
    const path = part.output ?? `out/${unique(id, (name) => situation.exists(`out/${name}.md`))}.md`;
    const length = bounds && texts.includes(part) ? [{ kind: "file", path, ...bounds }] : [];
    subtasks.push({
      id,
      title: clip(part.title, 100),
      objective: part.title,
      steps: [
        ...part.sources.map((source) => STEP.source + source),
        METHOD_STEPS[method],
        STEP.language + form.language,
        ...(part.subject && part.output === undefined ? [STEP.subject + part.subject] : []),
      ],
      depends_on: [...state.plan.subtasks, ...subtasks].slice(-1).map((each) => each.id),
      outputs: method === "fix" ? [] : [path],
      covers: [],
      checks: method === "fix" ? tests : [...formatChecks(path, method, situation, words), ...length],
    });
  }
  return subtasks;
}
