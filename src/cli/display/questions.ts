import { createInterface } from "node:readline/promises";
import { say } from "../print.ts";
import type { Display } from "./display.ts";

export interface Person {
  /** Resolves to undefined if the signal fires or the input ends. */
  ask(question: string, signal: AbortSignal): Promise<string | undefined>;
  confirm(question: string, signal: AbortSignal): Promise<boolean>;
}

async function prompt(question: string, signal: AbortSignal): Promise<string | undefined> {
  if (signal.aborted) return undefined;
  say(`\n${question}`);
  // The terminal's own line editing leaves Ctrl-C to be the signal that it is everywhere else.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const closed = new Promise<undefined>((resolve) => lines.once("close", () => resolve(undefined)));
  try {
    return await Promise.race([lines.question("> ", { signal }), closed]);
  } catch {
    return undefined;
  } finally {
    lines.close();
  }
}

/** Whoever is at the terminal, if there is one. They get one question at a time. */
export function personAt(display: Pick<Display, "aside">): Person | undefined {
  if (!process.stderr.isTTY || !process.stdin.isTTY) return undefined;
  let last: Promise<unknown> = Promise.resolve();
  const ask: Person["ask"] = (question, signal) => {
    const answer = last.then(() => display.aside(() => prompt(question, signal), signal));
    last = answer;
    return answer;
  };
  return {
    async ask(question, signal) {
      // An Enter pressed long before, while the run was being watched, is still waiting in the terminal.
      let answer = await ask(question, signal);
      while (answer?.trim() === "") answer = await ask(question, signal);
      return answer;
    },
    confirm: async (question, signal) => /^y(es)?$/i.test((await ask(`${question} [y/N]`, signal))?.trim() ?? ""),
  };
}

export function askTrustOf(person: Person | undefined, signal: AbortSignal) {
  const opening = "Another user or an earlier release wrote this run's journal, or it has been altered. It has:";
  return person && ((claims: string[]) => person.confirm(`${[opening, ...claims].join("\n  ")}\nTrust it?`, signal));
}
