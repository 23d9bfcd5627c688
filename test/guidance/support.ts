import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../../src/model/model.ts";
import { scriptedModel } from "../../src/model/scripted.ts";
import { startRun } from "../../src/runs/start.ts";
import { folderWith } from "../support/folders.ts";

/** Each kind of question that guidance asks, by a sign in the request. The first that fits names it. */
const TOPICS = {
  claims: ({ system }) => system.startsWith("You make a checklist"),
  holds: ({ opening }) => opening === "The file has",
  appeal: ({ opening }) => opening === "The file",
  language: ({ opening }) => opening === "It is written in",
  notes: ({ system }) => system.endsWith("in short notes."),
  conclusion: ({ system }) => system.includes("by a conclusion"),
  loose: ({ system }) => system.includes("a second item"),
  printed: ({ system }) => system.startsWith("A command has printed"),
  placing: ({ system }) => system.startsWith("A result goes into"),
  letter: ({ system }) => system.startsWith("Something is to be worked out"),
  figures: ({ opening }) => opening.startsWith("The figures"),
  polarity: ({ system }) => system.startsWith("A statement is about"),
  form: ({ opening }) => opening === "Language:",
  report: ({ opening }) => opening.startsWith("Language of"),
  subject: ({ opening }) => opening.startsWith("The subject"),
  kind: ({ system }) => system.startsWith("You say in a few words"),
  length: ({ system }) => system.includes("what the number"),
  name: ({ opening }) => opening.endsWith(" is"),
  testFile: ({ opening }) => opening === "Test:",
  testCommand: ({ opening }) => opening.startsWith("Command:"),
  steering: ({ system }) => system.startsWith("A job is under way"),
  changes: ({ opening }) => opening === "Changes:",
  line: ({ system }) => system.includes("one line of a file"),
  wants: ({ opening }) => opening === "The user wants",
  details: ({ system }) => system.startsWith("You copy"),
  mayGo: ({ text }) => text.includes("for this line to go"),
  confirm: ({ opening }) => opening === "Answer:",
  relevant: ({ grammar }) => grammar.includes('"yes" | "no"'),
  limit: ({ opening }) => opening === "Spending limit:",
  budget: ({ opening }) => opening === "-",
  cause: ({ text }) => text.endsWith("what is the bug?"),
  program: ({ system }) => system.includes("Python programs"),
  command: ({ system }) => system.includes("bash command"),
  rewrite: ({ system }) => system.startsWith("You edit") || system.includes("You repair"),
  verdict: ({ role }) => role === "reviewer",
  text: () => true,
};

const USUAL = {
  polarity: "wants it in",
  appeal: " does not say so.\nAnswer: no",
  notes: " It is all there.",
  conclusion: "known",
  loose: "a separate result",
  printed: "the result",
  placing: "it is added",
  letter: "only the result",
  figures: " total.",
  kind: "writing",
  length: "a price",
  name: " a new file",
  relevant: "yes",
  details: " none",
  changes: " none",
  wants: " code repaired",
  confirm: " yes",
  limit: " none",
  cause: "It divides wrongly.",
  text: "The fair opens on the green.",
};

export const form = (...lines) => ` English${lines.map((line) => `\n- ${line}`).join("")}`;

/** The answers for a goal of one part. */
export const one = (from, to, kind) => ({ form: form(`Part | from: ${from} | to: ${to}`), kind });

function questionOf({ messages, ...request }) {
  const last = messages.at(-1);
  const text = messages.findLast(({ role }) => role === "user").text;
  const question = { ...request, text, opening: last.role === "assistant" ? textOf(last.parts) : "" };
  return { ...question, topic: Object.keys(TOPICS).find((topic) => TOPICS[topic](question)) };
}

/**
 * Stands in for a small model. `says` has an answer for each topic: a text, a function of the question, or a list that
 * is given in turn and whose last is repeated.
 */
export function smallModel(says, root) {
  const questions = [];
  const answer = (request) => {
    const question = questionOf(request);
    const given = says[question.topic] ?? USUAL[question.topic];
    if (given === undefined) throw new Error(`The test has no answer on "${question.topic}".`);
    const turn = questions.filter(({ topic }) => topic === question.topic).length;
    questions.push(question);
    const next = Array.isArray(given) ? (given[turn] ?? given.at(-1)) : given;
    return typeof next === "function" ? next(question, root) : next;
  };
  const main = scriptedModel(answer, { takesGrammar: true, callsTools: false, parallel: 1, contextTokens: 8192 });
  const asked = (topic) => questions.filter((question) => question.topic === topic);
  const read = (path) => readFileSync(join(root, path), "utf8");
  const engine = { workspace: root, env: { PATH: process.env.PATH }, ownModels: { main } };
  return { root, model: main, engine, questions, asked, read };
}

/** Runs a goal through the engine, on a scripted model that has to be guided. */
export async function guided(goal, says, { files = {}, job = {}, seed = 1, audit = undefined } = {}) {
  const model = smallModel(says, folderWith(files));
  const finished = await startRun({ goal, ...job }, { ...model.engine, settings: { seed, audit, sandbox: false } });
  const notes = [...finished.state.subtasks.values()].map(({ note }) => note).join("\n");
  return { ...finished, ...model, notes, subtasks: finished.state.plan.subtasks };
}
