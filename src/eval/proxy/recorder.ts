import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../errors.ts";
import type { Usage } from "../../model/model.ts";
import { addUsage, NO_USAGE } from "../../model/usage.ts";
import { conversationTracker } from "./conversations.ts";
import { redact } from "./redact.ts";
import { type Answer, type ModelCall, TRACE_VERSION } from "./trace.ts";
import type { WireRequest } from "./wires/wire.ts";

/** How one call ended. */
export interface Outcome {
  answer?: Answer;
  error?: string;
  usage: Usage;
  /**
   * Set when the harness is not to blame: the server refused our key, account or model, or gave no answer; or we
   * ourselves `withheld` the request from the model, which no later call makes good.
   */
  fault?: "refused" | "unavailable" | "withheld";
}

export interface Metered {
  calls: number;
  failedCalls: number;
  usage: Usage;
  /** Why the trial says nothing about the harness or the model. It is then an error, and not a low score. */
  fault?: string;
}

type CallFacts = Pick<ModelCall, "role" | "subtask" | "wire" | "model" | "elsewhere"> & { startedAt: Date };

export type Recorder = ReturnType<typeof openRecorder>;

/** Writes a line for each call as it ends, so that a crash loses only the calls under way. */
export function openRecorder(file: string, keys: string[]) {
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, "w");
  const place = conversationTracker();
  const totals = { calls: 0, failedCalls: 0, usage: NO_USAGE };
  let serverFault: string | undefined;
  let ownFault: string | undefined;

  function write(line: ModelCall | { trace: number }): void {
    try {
      writeFileSync(descriptor, `${redact(JSON.stringify(line), keys)}\n`);
    } catch (error) {
      ownFault ??= `The trace could not be written to ${file}: ${messageOf(error)}`;
    }
  }

  write({ trace: TRACE_VERSION });
  return {
    record({ startedAt, ...facts }: CallFacts, { turns, tools }: WireRequest, outcome: Outcome): void {
      const { answer, error, usage, fault } = outcome;
      const failed = error !== undefined;
      const label = JSON.stringify([facts.role, facts.subtask]);
      const placement = place({ label, turns, tools, answer: failed ? undefined : answer });
      const times = { startedAt: startedAt.toISOString(), durationMs: Date.now() - startedAt.getTime() };
      write({ ...facts, ...times, ...placement, answer, error, usage });
      totals.calls += 1;
      totals.failedCalls += failed ? 1 : 0;
      totals.usage = addUsage(totals.usage, usage);
      if (!failed) serverFault = undefined;
      if (fault === "withheld") ownFault ??= error && redact(error, keys);
      if (fault === "refused" || (fault && totals.failedCalls === totals.calls)) serverFault = error;
    },
    close(): Metered {
      closeSync(descriptor);
      const fault = ownFault ?? (serverFault && `The model's server failed: ${redact(serverFault, keys)}`);
      return { ...totals, ...(fault && { fault }) };
    },
  };
}
