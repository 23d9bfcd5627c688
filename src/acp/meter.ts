import type { PromptResponse, UsageUpdate } from "@agentclientprotocol/sdk/unstable";
import type { Conversation } from "../journal/state.ts";
import type { Usage } from "../model/model.ts";
import { NO_USAGE, totalTokens } from "../model/usage.ts";
import type { AgentHost } from "./host.ts";

/** Journals what an agent reports of its use. What it does not report is estimated or unknown, and never free. */
export class Meter {
  readonly #conversation: Conversation;
  readonly #host: AgentHost;
  /** The session's cost so far, as last reported. */
  #cost: number | undefined;
  #lastUsed = 0;
  #turn = { isPriced: false, contextTokens: 0 };

  constructor(conversation: Conversation, host: AgentHost) {
    this.#conversation = conversation;
    this.#host = host;
  }

  /** Whether the turn so far, which is charged only at its end, seems to have used up `--max-tokens`. */
  get isOverBudget(): boolean {
    const { usage, settings } = this.#host.journal.state;
    return totalTokens(usage) + this.#turn.contextTokens >= settings.maxTokens;
  }

  /** An agent that does not know its model's price reports a cost of nothing. */
  note({ used, cost }: UsageUpdate): void {
    // Each request reads the whole context, and may be reported more than once.
    if (used !== this.#lastUsed) this.#turn.contextTokens += used;
    this.#lastUsed = used;
    if (cost?.currency !== "USD" || !(cost.amount > 0)) return;
    this.#turn.isPriced = true;
    const earlier = this.#cost ?? this.#conversation.session?.cost ?? 0;
    this.#cost = cost.amount;
    // Some count from nothing again in a session that was loaded.
    const more = cost.amount >= earlier ? cost.amount - earlier : cost.amount;
    if (more > 0) this.#charge({ ...NO_USAGE, cost: more });
  }

  /** `seen` is what Milepost saw of the turn: about how many tokens, and how many calls. Returns whether its cost is known. */
  endTurn(usage: PromptResponse["usage"], seen: { tokens: number; calls: number }): boolean {
    const { isPriced, contextTokens } = this.#turn;
    this.#turn = { isPriced: false, contextTokens: 0 };
    const cost = isPriced ? 0 : null;
    if (!usage?.totalTokens) {
      this.#charge({ ...NO_USAGE, input: Math.max(contextTokens, seen.tokens), cost, estimated: true });
      return isPriced;
    }
    const requests = this.#host.agent.countsLastRequest ? seen.calls + 1 : 1;
    const times = (count: number | null | undefined) => (count ?? 0) * requests;
    const [cacheRead, cacheWrite] = [times(usage.cachedReadTokens), times(usage.cachedWriteTokens)];
    const output = times(usage.outputTokens);
    // Agents differ on whether the parts overlap, and agree on the total.
    const input = Math.max(0, times(usage.totalTokens) - output - cacheRead - cacheWrite);
    this.#charge({ input, cacheRead, cacheWrite, output, cost, estimated: requests > 1 });
    return isPriced;
  }

  #charge(usage: Usage): void {
    this.#host.journal.append({ type: "agent_charged", conversation: this.#conversation.id, usage });
  }
}
