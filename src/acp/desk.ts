import type { CallResult, Ending } from "../journal/events.ts";
import type { Conversation, Turn } from "../journal/state.ts";
import { runCalls } from "../loop/calls.ts";
import { describeRules } from "../loop/folder-rules.ts";
import type { CallHost } from "../loop/host.ts";
import { callsOf } from "../model/model.ts";
import { rest } from "../system/timers.ts";
import type { Json } from "../text/json.ts";
import type { Tool } from "../tools/tool.ts";
import { OVER, STILL_RUNNING } from "./words.ts";

/** Agents give up on an MCP call after a minute, and checks may take longer. */
const PATIENCE_MS = 45_000;

interface DeskParts {
  conversation: Conversation;
  tools: Tool<Ending>[];
  host: CallHost;
  /** Called first, so that the call finds the journal up to date. */
  before(): Promise<void>;
}

const withRules = ({ output, rules = [] }: CallResult) => [output, ...rules.map(describeRules)].join("\n\n");

/** The results of a turn's calls to Milepost's tools, for an agent that has not had them as such. */
export function resultsOf(turn: Turn | undefined): string[] {
  return callsOf(turn?.parts ?? []).flatMap(({ id, name }) => {
    const result = turn?.calls.get(id)?.result;
    return result ? `The result of ${name}:\n${withRules(result)}` : [];
  });
}

/** Takes an agent's calls to Milepost's tools, one at a time. Each is journaled and run as a model's would be. */
export class Desk {
  readonly #parts: DeskParts;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #unheard: Turn[] = [];

  constructor(parts: DeskParts) {
    this.#parts = parts;
  }

  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  /** For a call that the agent waits on. A result that takes too long is kept for {@link collect}. */
  async answer(name: string, input: Json): Promise<CallResult> {
    const running = this.#enqueue(name, input, false);
    const answered = new AbortController();
    const turn = await Promise.race([running, rest(PATIENCE_MS, answered.signal)]).finally(() => answered.abort());
    const result = turn && [...turn.calls.values()][0]?.result;
    const isOver = this.#parts.conversation.ending !== undefined;
    if (!result) return { output: isOver ? OVER : STILL_RUNNING, failed: false };
    this.#unheard = this.#unheard.filter((each) => each !== turn);
    return { ...result, output: isOver ? `${result.output}\n${OVER}` : withRules(result) };
  }

  /** For a call that is made between the agent's turns. `composed`: Milepost makes it in the agent's place. */
  async submit(name: string, input: Json, composed: boolean): Promise<void> {
    await this.#enqueue(name, input, composed);
  }

  /** Waits for the calls under way, and gives the results that the agent has not had. */
  async collect(): Promise<string[]> {
    do await this.#queue;
    while (this.isBusy);
    return this.#unheard.splice(0).flatMap(resultsOf);
  }

  #enqueue(name: string, input: Json, composed: boolean): Promise<Turn | undefined> {
    this.#waiting++;
    const running = this.#queue.then(() => this.#run(name, input, composed)).finally(() => this.#waiting--);
    // A call that has thrown, to wait for the user or to stop the run, stays the last: it is the one that is resumed.
    this.#queue = running;
    return running;
  }

  async #run(name: string, input: Json, composed: boolean): Promise<Turn | undefined> {
    const { conversation, tools, host, before } = this.#parts;
    if (conversation.ending !== undefined) return undefined;
    await before();
    const parts = [{ type: "call" as const, id: `m${conversation.turns.length}`, name, arguments: input }];
    const type = composed ? "calls_composed" : "agent_called";
    host.journal.append({ type, conversation: conversation.id, parts });
    const turn = conversation.turns.at(-1) as Turn;
    await runCalls(conversation, turn, tools, host);
    this.#unheard.push(turn);
    return turn;
  }
}
