/** A role's conversation, held by an outside agent in place of a model. */
import type { Ending, Failure } from "../journal/events.ts";
import { lastTurnToRun } from "../journal/queries.ts";
import type { Conversation } from "../journal/state.ts";
import { runCalls } from "../loop/calls.ts";
import { type Script, stuck, tellInstructions } from "../loop/converse.ts";
import { withRoot } from "../loop/messages.ts";
import { writtenCalls } from "../model/remote/written-calls.ts";
import { rest } from "../system/timers.ts";
import { brief } from "../text/clip.ts";
import { refuseChangedSettings } from "./admit.ts";
import { resultsOf } from "./desk.ts";
import { AgentFault, unavailable } from "./faults.ts";
import type { AgentHost } from "./host.ts";
import { Session } from "./session.ts";
import type { TurnEnd } from "./turn.ts";
import { watched } from "./watch.ts";
import { GO_ON, howToAct, howToWriteCalls, RESUMED, whatIsThere } from "./words.ts";

/** Every agent has better tools of its own for these. */
const NOT_OFFERED = ["list_files", "search_files", "write_file", "edit_file"];
const MAX_STARTS = 3;
const RESTART_WAIT_MS = 500;
/** How many turns in a row may end with no call to Milepost. */
const MAX_IDLE_TURNS = 3;

/** A new session is told all that the journal has for it. One that was loaded knows the start. */
function opening(conversation: Conversation, script: Script, host: AgentHost, isLoaded: boolean): string[] {
  const { state } = host.journal;
  const { brief, notes, turns, role } = conversation;
  const since = [
    ...resultsOf(lastTurnToRun(conversation)),
    ...notes.filter(({ instruction }) => instruction).map(({ text }) => text),
  ];
  if (isLoaded) return [RESUMED, ...since];
  return [
    script.system,
    howToAct(script.tools, role === "worker", state.settings.sandbox),
    ...(host.agent.lacksMcp ? [howToWriteCalls(script.tools)] : []),
    brief,
    ...(turns.length > 0 ? [whatIsThere(state, conversation)] : []),
    ...since,
  ];
}

/** Why the agent stopped short of its own end, as something to tell it. */
function whyShort({ stopReason, refusal }: TurnEnd): string | undefined {
  return refusal ? `${refusal} ${GO_ON}` : stopReason === "end_turn" ? undefined : GO_ON;
}

function refuseUnpriced({ agent, journal, halt }: AgentHost, turn: TurnEnd): void {
  if (journal.state.settings.maxCost === undefined || turn.isPriced || turn.stopReason !== "end_turn") return;
  const reason = `--max-cost cannot be kept, because ${agent.info.id} did not say what its work cost. Start a run with --max-tokens or --max-time instead.`;
  halt({ outcome: "misconfigured", reason });
}

/** Gives the agent turns until the conversation has an ending. Returns a failure if going on is pointless. */
async function takeTurns(session: Session, conversation: Conversation, script: Script, host: AgentHost) {
  const { journal, agent, workspace } = host;
  const { desk } = session;
  let writesCalls = agent.lacksMcp === true;
  let idleTurns = 0;

  /** Acts on the end of a turn, and gives what the agent must hear of that. */
  async function follow(turn: TurnEnd): Promise<string[]> {
    const late = await desk.collect();
    if (late.length > 0 || journal.state.instructions.length > conversation.heard) return late;
    const written = await writtenCalls(turn.said, script.tools);
    const short = written ? undefined : whyShort(turn);
    if (short && idleTurns + 1 < MAX_IDLE_TURNS) return nudge(short);
    const meant = written?.calls[0] ?? script.byDefault?.(turn.said);
    if (meant) {
      idleTurns = 0;
      await desk.submit(meant.name, meant.arguments, !written);
    }
    const told = meant ? await desk.collect() : nudge(script.nudge);
    if (session.hasTools || written || (writesCalls && meant)) return told;
    writesCalls = true;
    return [...told, howToWriteCalls(script.tools)];
  }

  function nudge(text: string): string[] {
    idleTurns++;
    journal.append({ type: "model_told", conversation: conversation.id, text, instruction: false });
    return [text];
  }

  let told = opening(conversation, script, host, await session.open());
  while (conversation.ending === undefined) {
    host.beforeTurn();
    const known = conversation.turns.length;
    const turn = await session.prompt(
      withRoot([...told, ...tellInstructions(conversation, journal)].join("\n\n"), workspace.root),
    );
    if (!turn.wasCut) refuseUnpriced(host, turn);
    if (conversation.ending !== undefined) break;
    if (turn.repeat) return stuck(turn.repeat);
    if (turn.stopReason === "refusal")
      return { failure: `The agent refused to go on. ${brief(turn.said, 500)}`.trim() };
    // Some agents hide the failure of their model's server behind such a turn.
    if (conversation.turns.length === known && !turn.wasCut) throw unavailable(agent, "ended its turn without a word");
    told = await follow(turn);
    if (idleTurns >= MAX_IDLE_TURNS) return stuck({ kind: "silent", times: idleTurns, limit: MAX_IDLE_TURNS });
  }
  return undefined;
}

/** Like `converse`, it goes on from wherever the journal left the conversation, and throws a `Halt` if the run stops. */
export async function delegate<End extends Ending>(
  conversation: Conversation,
  whole: Script<End>,
  host: AgentHost,
): Promise<End | Failure> {
  const script = { ...whole, tools: whole.tools.filter(({ name }) => !NOT_OFFERED.includes(name)) };
  for (let starts = 1; ; starts++) {
    const open = lastTurnToRun(conversation);
    if (open) await runCalls(conversation, open, whole.tools, host);
    // The journal holds what one of this script's tools returned.
    if (conversation.ending !== undefined) return conversation.ending as End | Failure;
    host.beforeTurn();
    refuseChangedSettings(host);
    try {
      const failure = await watched(conversation, host, (look) => {
        const session = new Session(conversation, script.tools, host, look);
        return takeTurns(session, conversation, script, host).finally(() => session.close());
      });
      if (failure) return failure;
    } catch (error) {
      if (!(error instanceof AgentFault)) throw error;
      if (conversation.ending !== undefined) continue;
      host.signal.throwIfAborted();
      host.journal.append({ type: "agent_failed", conversation: conversation.id, message: error.message });
      if (error.kind !== "unavailable" || starts === MAX_STARTS) host.halt(error);
      host.onRetry(error.message, RESTART_WAIT_MS * starts);
      await rest(RESTART_WAIT_MS * starts, host.signal);
    }
  }
}
