import type { Ending } from "../journal/events.ts";
import type { Conversation } from "../journal/state.ts";
import { untilAborted } from "../system/abort.ts";
import { deadline } from "../system/timers.ts";
import { formatDuration } from "../text/amounts.ts";
import type { Json } from "../text/json.ts";
import type { Tool } from "../tools/tool.ts";
import { Desk } from "./desk.ts";
import { unavailable } from "./faults.ts";
import type { AgentHost } from "./host.ts";
import { type Link, startAgent } from "./link.ts";
import { Meter } from "./meter.ts";
import { askerOf } from "./permissions.ts";
import { serveTools, type ToolServer } from "./tool-server.ts";
import { Transcript } from "./transcript.ts";
import { AgentTurn, type TurnEnd, type TurnParts } from "./turn.ts";
import type { Look } from "./watch.ts";

/** An agent reports its use when its turn ends, so one whose part is over gets a moment to end it. */
const LAST_WORD_MS = 15_000;
const POLL_MS = 100;

/** One process of an agent, with one session in it, for one conversation. */
export class Session {
  readonly desk: Desk;
  readonly #parts: Omit<TurnParts, "link">;
  readonly #tools: Tool<Ending>[];
  readonly #look: Look;
  /** Fires with whatever must unwind the conversation, from wherever in the agent's traffic it was thrown. */
  readonly #broken = new AbortController();
  readonly #signal: AbortSignal;
  #server: ToolServer | undefined;
  #link: Link | undefined;
  #turn: AgentTurn | undefined;
  #looking: Promise<void> = Promise.resolve();
  #isLookDue = false;
  #isOver = false;
  #callOffSilence = () => {};

  constructor(conversation: Conversation, tools: Tool<Ending>[], host: AgentHost, look: Look) {
    const transcript = new Transcript(conversation, tools, host);
    const [meter, asker] = [new Meter(conversation, host), askerOf(conversation, tools, host)];
    this.desk = new Desk({ conversation, tools, host, before: () => look().then(() => transcript.flush()) });
    this.#parts = { conversation, host, transcript, meter, asker, desk: this.desk };
    this.#tools = tools;
    this.#look = look;
    this.#signal = AbortSignal.any([host.signal, this.#broken.signal]);
  }

  /** Whether the agent has taken up Milepost's MCP server. */
  get hasTools(): boolean {
    return this.#server?.isListed() === true;
  }

  /** Returns whether the agent has loaded the conversation's earlier session, and so knows what was said in it. */
  async open(): Promise<boolean> {
    const { host, asker } = this.#parts;
    const { agent, journal } = host;
    const { id: conversation, session, turns } = this.#parts.conversation;
    const earlier = session?.agent === agent.info.id && turns.length > session.fromTurn ? session.id : undefined;
    const server = await serveTools(this.#tools, (name, input) => this.#answer(name, input));
    this.#server = server;
    const link = await startAgent(agent, asker, {
      onUpdate: (update) => void this.#onSign((turn) => turn.onUpdate(update) && this.#lookSoon()),
      onPermission: (request) => this.#onSign((turn) => turn.onPermission(request)) ?? { outcome: "cancelled" },
    });
    this.#link = link;
    this.#expectLife();
    const id = await untilAborted(this.#signal, () => link.open(server.entry, earlier)).finally(() =>
      this.#callOffSilence(),
    );
    if (!agent.lacksMcp) await untilAborted(this.#signal, server.untilListed);
    journal.append({ type: "agent_started", conversation, agent: agent.info.id, session: id, loaded: id === earlier });
    return id === earlier;
  }

  /** Gives the agent a turn. Throws an `AgentFault` if it fails, and a `Halt` if the run stops or must wait. */
  async prompt(text: string): Promise<TurnEnd> {
    if (!this.#link) throw new Error("The agent's session is not open.");
    const turn = new AgentTurn({ ...this.#parts, link: this.#link });
    this.#turn = turn;
    this.#expectLife();
    const poll = setInterval(() => turn.stopForNews(), POLL_MS);
    return turn.take(text, this.#signal).finally(() => {
      clearInterval(poll);
      this.#callOffSilence();
      this.#turn = undefined;
    });
  }

  /** Ends the process and all that it started, and lets calls to Milepost's tools that are under way end. */
  async close(): Promise<void> {
    this.#broken.abort();
    await this.#link?.close();
    this.#server?.close();
    await Promise.allSettled([this.desk.collect(), this.#looking]);
  }

  #answer(name: string, input: Json) {
    const answer = this.desk.answer(name, input);
    const ended = (turn: AgentTurn) => {
      turn.onCallEnded();
      this.#lookSoon();
    };
    answer.then(() => this.#onSign(ended)).catch((error) => this.#broken.abort(error));
    return answer;
  }

  /** Takes in a sign of life during a turn. */
  #onSign<T>(action: (turn: AgentTurn) => T): T | undefined {
    if (!this.#turn) return undefined;
    try {
      return action(this.#turn);
    } catch (error) {
      this.#broken.abort(error);
      return undefined;
    } finally {
      this.#expectLife();
    }
  }

  /** One look serves all the calls that have ended before it starts. */
  #lookSoon(): void {
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    this.#looking = this.#looking
      .then(async () => {
        this.#isLookDue = false;
        await this.#look();
        this.#turn?.stopIfLooping();
      })
      .catch((error) => this.#broken.abort(error));
  }

  /** Starts the wait for the agent's next sign of life anew. */
  #expectLife(): void {
    const { conversation, host, transcript } = this.#parts;
    const { silenceTimeout, commandTimeout } = host.journal.state.settings;
    // Talking on gains it no time once its part is over.
    if (this.#isOver) return;
    this.#isOver = conversation.ending !== undefined && !this.desk.isBusy;
    const working = silenceTimeout + (transcript.isCalling ? commandTimeout : 0);
    const ms = conversation.ending === undefined ? working : LAST_WORD_MS;
    const what = `made no progress for ${formatDuration(ms)} (--silence-timeout). It may be waiting for its server, or for a usage limit to be lifted`;
    this.#callOffSilence();
    this.#callOffSilence = deadline(ms, () =>
      this.desk.isBusy && !this.#isOver ? this.#expectLife() : this.#broken.abort(unavailable(host.agent, what)),
    );
  }
}
