/** `--notify`: runs the user's command when a run ends, or waits for a person. */
import { join } from "node:path";
import { messageOf } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import { openQuestions } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { standingOf } from "../records/standing.ts";
import { brief } from "../text/clip.ts";
import { bashOrSh, runProcess } from "../workspace/process/run.ts";
import type { EngineOptions } from "./options.ts";
import { locate } from "./place.ts";
import { recordFolder } from "./record-folder.ts";
import type { Finished } from "./run-to-end.ts";

const TIMEOUT_MS = 60_000;
/** A run that pauses straight after its question is announced once, as paused. */
const WAITING_AFTER_MS = 2000;

interface Notice {
  /** `waiting`: it has a question, and is still going. */
  outcome: Outcome | "waiting";
  reason: string;
  /** Null if the run could not start. */
  report: string | null;
}

function inputFor(notice: Notice, state: RunState | undefined, workspace: string): string {
  const standing = state && standingOf(state, { live: notice.outcome === "waiting" });
  const questions = (standing?.questions ?? []).map(({ subtask, text }) => ({ subtask, question: text }));
  const more = { headline: standing?.headline ?? null, answer: state?.answer ?? null, workspace };
  return `${JSON.stringify({ ...notice, questions, ...more })}\n`;
}

async function send(command: string, input: string, { env, onProgress }: EngineOptions): Promise<void> {
  const problem = await runProcess([bashOrSh(), "-c", command], { cwd: ".", env, input, timeoutMs: TIMEOUT_MS }).then(
    ({ ended, exitCode, output }) => {
      if (ended !== "exited") return "was ended after a minute.";
      return exitCode === 0 ? undefined : `exited with ${exitCode}. ${brief(output, 300)}`.trim();
    },
    (error: unknown) => `could not start: ${messageOf(error)}`,
  );
  if (problem) onProgress?.({ type: "notice", text: `The --notify command ${problem}` });
}

/** The last notice goes out once the workspace is free again, so the command may itself use Milepost there. */
export async function notifying(options: EngineOptions, run: (options: EngineOptions) => Promise<Finished>) {
  let state: RunState | undefined;
  let timer: NodeJS.Timeout | undefined;
  let sent = Promise.resolve();
  function notify(notice: Notice): Promise<void> {
    // A journal's command counts only once its run has opened, which takes the user's trust.
    const command = state?.settings.notify ?? options.settings.notify;
    if (command === undefined) return sent;
    const input = inputFor(notice, state, options.workspace);
    sent = sent.then(() => send(command, input, options));
    return sent;
  }
  function notifyOfQuestion(): void {
    const question = state && !state.ended && openQuestions(state).at(-1);
    if (!state || !question) return;
    const report = join(recordFolder(locate(options), state.settings.records), "final_report.md");
    void notify({ outcome: "waiting", reason: question.text, report });
  }

  const listeners: Pick<EngineOptions, "onOpen" | "onEntry"> = {
    onOpen(opened) {
      state = opened.state;
      options.onOpen?.(opened);
    },
    onEntry(entry) {
      if (entry.type === "user_asked") {
        clearTimeout(timer);
        timer = setTimeout(notifyOfQuestion, WAITING_AFTER_MS);
      }
      options.onEntry?.(entry);
    },
  };
  try {
    const finished = await run({ ...options, ...listeners }).finally(() => clearTimeout(timer));
    const { outcome, reason, report } = finished;
    await notify({ outcome, reason, report });
    return finished;
  } catch (error) {
    await notify({ outcome: state ? "interrupted" : "misconfigured", reason: messageOf(error), report: null });
    throw error;
  }
}
