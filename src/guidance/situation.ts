import { commandsOf } from "../checks/command.ts";
import type { RunState } from "../journal/state.ts";
import type { Check } from "../plan/plan.ts";
import { headAndTail } from "../text/clip.ts";
import { endsInName, fileNamesIn } from "../text/file-names.ts";
import { paragraphs } from "../text/markdown.ts";
import { folded } from "../text/plain.ts";

/** All that guidance knows of the run around it. */
export interface Situation {
  state: RunState;
  /** The workspace's AGENTS.md. */
  rules: string | undefined;
  contextTokens: number;
  canRunCommands: boolean;
  /** The workspace's files as they are now. */
  listFiles(): Promise<string[]>;
  /** A path as the tools name it: relative, if it is in the workspace. */
  normalised(path: string): string;
  /** What a check wants, in a few words. */
  describe(check: Check): string;
  exists(path: string): boolean;
  /** Whether this is the usual name of a record, which Milepost keeps itself. */
  isRecord(name: string): boolean;
  /** The file names in a text that nothing in the workspace answers to. */
  absentNames(text: string): string[];
  /** For the user: that the goal needs this file, and which may have been meant. */
  describeLack(name: string): Promise<string>;
}

const MAX_RULES_CHARS = 800;
const MAX_EARLIER_CHARS = 1500;

/** A model copies a variable into its answers, where nothing would expand it. */
export function withPlainPaths(text: string): string {
  return text.replace(/\$\{?WORKSPACE\b\}?(\/(?=[\p{L}\p{N}_]))?/gu, (_, slash) => (slash ? "" : ".")).trim();
}

/** The user's own words: what came before the goal, the goal, and the first `heard` instructions. */
export function requestOf({ state, rules }: Situation, heard = state.instructions.length, goal = state.goal): string {
  const earlier = state.rounds.flatMap((round) => [
    round.goal,
    ...round.said,
    ...round.work.map((line) => `- ${line}`),
  ]);
  return withPlainPaths(
    paragraphs(
      rules && `House rules:\n${headAndTail(rules, MAX_RULES_CHARS)}`,
      earlier.length > 0 && `Asked and done earlier:\n${headAndTail(earlier.join("\n"), MAX_EARLIER_CHARS)}`,
      `Request:\n${goal.trim()}`,
      ...state.instructions.slice(0, heard).map(({ text }) => `Added later, and overriding the above: ${text}`),
    ),
  );
}

/** The goal and the instructions, without what came before them. */
export function wordsOf({ state }: Situation): string {
  return withPlainPaths([state.goal, ...state.instructions.map(({ text }) => text)].join("\n"));
}

/** The commands that the user gave with `--check`. */
export function userCommands({ userChecks }: RunState): string[] {
  return commandsOf(userChecks.filter(({ subtask }) => subtask === undefined).map(({ check }) => check));
}

/** The situation with just these files in it. A worker's questions must not change as its own calls change the workspace. */
export function frozen(situation: Situation, files: string[]): Situation {
  const isAmong = (name: string) => files.some((path) => endsInName(folded(path), folded(name)));
  return {
    ...situation,
    listFiles: async () => files,
    exists: (path) => files.includes(path),
    absentNames: (text) => fileNamesIn(text).filter((name) => !isAmong(name)),
  };
}
