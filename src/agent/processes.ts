/** A subtask's background processes, as the journal knows them. */
import { Refusal } from "../errors.ts";
import type { Journal } from "../journal/journal.ts";
import { commandLimits, workConversation } from "../journal/queries.ts";
import type { SubtaskState } from "../journal/state.ts";
import { brief } from "../text/clip.ts";
import { type BackgroundProcess, openBackground, type Processes } from "../workspace/background.ts";
import type { Site } from "../workspace/site.ts";

const MAX_RUNNING = 10;
const GONE = "It ended when the work was interrupted. Start it again if you still need it.";

function reportGone(journal: Journal, subtask: SubtaskState): void {
  const conversation = workConversation(subtask);
  for (const { id, command } of subtask.processes.filter(({ status }) => status === "running")) {
    const text = `Your background process ${id} (${brief(command)}) is gone. ${GONE}`;
    if (journal.state.conversations.has(conversation))
      journal.append({ type: "model_told", conversation, text, instruction: false });
    journal.append({ type: "process_ended", subtask: subtask.spec.id, id, gone: true });
  }
}

/** Gives `work` a site with background processes, and ends them after it. The journal then still has them as running. */
export async function withProcesses<T>(
  journal: Journal,
  subtask: SubtaskState,
  site: Site,
  signal: AbortSignal,
  work: (site: Site) => Promise<T>,
): Promise<T> {
  const owner = subtask.spec.id;
  const background = openBackground(site.shell);
  const started = new Map<number, BackgroundProcess>();
  const recordOf = (id: number) => subtask.processes.find((each) => each.id === id);

  function find(id: number): BackgroundProcess {
    const process = started.get(id);
    if (process) return process;
    throw new Refusal(recordOf(id) ? `Process ${id} is gone. ${GONE}` : `You have started no process ${id}.`);
  }
  function noteEnd(id: number): void {
    if (recordOf(id)?.status === "running") journal.append({ type: "process_ended", subtask: owner, id });
  }
  const exited = new Set<number>();
  const processes: Processes = {
    async start(command, timeoutMs) {
      if (started.size - exited.size >= MAX_RUNNING)
        throw new Refusal(`${MAX_RUNNING} background processes are running, which is the limit. Stop one first.`);
      const process = await background.start(command, { ...commandLimits(journal.state, owner), timeoutMs, signal });
      const id = subtask.processes.length + 1;
      started.set(id, process);
      process.ended.then(() => exited.add(id));
      journal.append({ type: "process_started", subtask: owner, id, command });
      return id;
    },
    async read(id, waitMs) {
      const { output, result } = await find(id).read(waitMs, signal);
      signal.throwIfAborted();
      if (result) noteEnd(id);
      return { output: journal.secrets.maskOutput(output), result };
    },
    stop: (id) => find(id).stop(),
  };

  reportGone(journal, subtask);
  try {
    const outcome = await work({ ...site, shell: background.shell, processes });
    for (const id of exited) noteEnd(id);
    return outcome;
  } finally {
    await background.close();
  }
}
