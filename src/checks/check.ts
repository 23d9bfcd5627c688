import type { z } from "zod";
import type { TextKind } from "../documents/extensions.ts";
import type { CommandResult } from "../workspace/shell.ts";
import type { Site } from "../workspace/site.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What a check saw. `found` is shown to the model on a retry, so a failure must say how to pass. */
export type CheckResult = { passed: true; found?: string } | { passed: false; found: string };

export interface CheckContext {
  workspace: Workspace;
  signal: AbortSignal;
  /** Runs in the same sandbox as the shell tool. */
  runCommand(command: string): Promise<CommandResult>;
  /** Asks a fresh model context whether a file's text meets the criteria. */
  review(path: string, text: string, criteria: string): Promise<{ passed: boolean; reason: string }>;
  /** The SHA-256 of each file that the path of a check with a `baseline` matched at the start of the run. */
  hashesAtStart(pattern: string): Record<string, string>;
  /** The text that this run fetched from a URL, if it did. */
  fetchedText(url: string): string | undefined;
  /** Whether this run made or changed a file, by its path relative to the workspace. */
  madeByThisRun(path: string): boolean;
}

/** A site with the kinds of check that can run there. */
export interface CheckSite extends Site {
  checkKinds: CheckKind[];
  /** On a branch: the folder with the user's own files, which the work does not change. */
  usersCopy?: string | undefined;
}

export interface CheckKind<Fields = unknown> {
  kind: string;
  /** The check's fields besides `kind`. A field named `path` is confined to the workspace. */
  fields: z.ZodType<Fields>;
  /** One short line for the planner: the fields, and when it passes. */
  usage: string;
  /** What this check wants, in a few words for workers and records. */
  describe(fields: Fields): string;
  /** What a worker must know beforehand to pass at the first attempt. It is shown once, and never in the records. */
  advice?: string;
  /** What it cannot run without. A check that needs the reviewer costs a request, and is shown as model-judged. */
  needs?: "shell" | "reviewer";
  /** For a check on files as they were before the work: hashes those that its `path` matches, for `hashesAtStart`. */
  baseline?(workspace: Workspace, path: string): Promise<Record<string, string>>;
  /** Whether these fields, as a model wrote them, could be met only by an empty file. */
  allowsNothing?(written: Record<string, unknown>): boolean;
  /** Whether it fails once the file at `path` has been made or changed. */
  forbidsWriting?(fields: Fields, path: string): boolean;
  /** The text that it needs from the file at its `path`, if any. A plan is refused if such a file has none. */
  reads?(fields: Fields): TextKind | undefined;
  /** A `Refusal` that it throws counts as a failure with that message. */
  run(fields: Fields, context: CheckContext): Promise<CheckResult>;
}
