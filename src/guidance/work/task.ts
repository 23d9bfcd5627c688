import { headAndTail } from "../../text/clip.ts";
import { fenced, paragraphs } from "../../text/markdown.ts";
import type { Source } from "../files.ts";
import type { Session } from "../procedure.ts";

/** One attempt at one file of a subtask, and all that the model may know for it. */
export interface Task {
  session: Session;
  /** The user's own words, which no summary of them can replace. */
  request: string;
  title: string;
  /** Which part of the request this is, unless it is all of it. */
  part: string | undefined;
  /** What the planner found the request to consist of, if this is all of it. */
  points: string[];
  language: string | undefined;
  sources: string[];
  output: string;
  /** Whether the user named the output. */
  isNamed: boolean;
  /** Set if the user or another subtask has written to the output. It also keeps what `save` has done about that. */
  begun: { isUsers: boolean; held?: string; isReplaced?: boolean; added?: string } | undefined;
  /** The files that this subtask's commands have altered or deleted so far. A command adds to them. */
  altered: Set<string>;
  /** The workspace's files when the run began, and those that earlier subtasks made. */
  files: string[];
  /** What earlier subtasks made, in short. */
  earlier: string;
  /** The subtask's command checks. */
  commands: string[];
  /** The files that its checks hold unchanged. */
  guarded: string[];
  /** What the checks found wrong with the last attempt. */
  fault: string | undefined;
  /** How many characters of files one question may show. */
  room: number;
  today: string;
}

/** Does the work, and returns its summary. */
export type Do = (task: Task) => Promise<string>;

/** How often a method tries before it gives up. Only the first try is the model's likeliest answer. */
export const TRIES = 3;

const MAX_FAULT_CHARS = 700;

export function heat(fault: string | undefined): number {
  return fault ? 0.6 : 0;
}

export function shown({ path, text }: Source): string {
  return `${path}:\n${fenced(text)}`;
}

export type Asked = Pick<Task, "request" | "earlier" | "points" | "part">;

/** A question about a task. Subtasks share its start, so the model reads that once. */
export function questionOn(task: Asked, material: string[], instruction: string, fault?: string): string {
  return paragraphs(
    ...material,
    task.request,
    task.earlier && `Already done:\n${task.earlier}`,
    task.points.length > 1 && `Do each of these:\n- ${task.points.join("\n- ")}`,
    task.part && `Now do only this part: ${task.part}`,
    fault && `The last try was wrong: ${headAndTail(fault, MAX_FAULT_CHARS)}`,
    instruction,
  );
}
