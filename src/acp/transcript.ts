import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { unlessRefused } from "../errors.ts";
import type { Conversation } from "../journal/state.ts";
import type { ReplyPart, ToolCall, ToolSpec } from "../model/model.ts";
import { estimateTokens } from "../model/usage.ts";
import { headAndTail } from "../text/clip.ts";
import { mapStrings } from "../text/json.ts";
import { commandOf, inputOf, outputOf, outputPieceOf, pathsOf } from "./calls.ts";
import type { AgentHost } from "./host.ts";
import { isServed } from "./tool-server.ts";

const MAX_TEXT_CHARS = 20_000;

interface OwnCall {
  /** All that the agent has said of it so far. */
  report: ToolCallUpdate;
  /** Its id in the journal, once it is there. */
  id?: string;
  /** The end of the output that has come in pieces. */
  streamed?: string;
  hasEnded?: true;
  /** It is a call to one of Milepost's tools, which is journaled when it arrives there. */
  isServed?: boolean;
}

/** Journals what an agent says, and the calls to its own tools, as the turns of a conversation. */
export class Transcript {
  readonly #conversation: Conversation;
  readonly #served: ToolSpec[];
  readonly #host: AgentHost;
  readonly #calls = new Map<string, OwnCall>();
  #unwritten: Exclude<ReplyPart, ToolCall>[] = [];
  /** The id of the message that is being written, where the agent gives one. */
  #message: unknown;
  #turn = { said: "", tokens: 0 };

  constructor(conversation: Conversation, served: ToolSpec[], host: AgentHost) {
    this.#conversation = conversation;
    this.#served = served;
    this.#host = host;
  }

  /** Whether one of the agent's own tools is at work. */
  get isCalling(): boolean {
    return [...this.#calls.values()].some(({ id, hasEnded }) => id !== undefined && !hasEnded);
  }

  /** Returns true if one of the agent's own calls has ended with this. */
  take(update: SessionUpdate): boolean {
    const kind = update.sessionUpdate;
    if (kind === "tool_call" || kind === "tool_call_update") return this.#takeCall(update);
    if ((kind === "agent_message_chunk" || kind === "agent_thought_chunk") && update.content.type === "text")
      this.#takeText(kind === "agent_message_chunk" ? "text" : "reasoning", update.content.text, update.messageId);
    return false;
  }

  /** The whole of a call for which leave is asked. Undefined for one to Milepost's own tools, which need none. */
  asked(update: ToolCallUpdate): ToolCallUpdate | undefined {
    // opencode asks to leave the workspace under the kind "other", for a call whose real kind it has given.
    const isVaguer = update.kind === "other" && this.#calls.has(update.toolCallId);
    const call = this.#merged(isVaguer ? { ...update, kind: undefined } : update);
    if (call.isServed) return undefined;
    this.#start(call);
    return call.report;
  }

  refused({ toolCallId }: ToolCallUpdate, reason: string): void {
    this.#end(this.#merged({ toolCallId }), `Refused by Milepost: ${reason}`, true);
  }

  /** Writes what has been said so far, and then these calls. */
  flush(calls: ToolCall[] = []): void {
    const parts = [...this.#unwritten.filter(({ text }) => text.trim() !== ""), ...calls];
    this.#unwritten = [];
    if (parts.length === 0) return;
    this.#turn.tokens += estimateTokens(JSON.stringify(parts));
    this.#host.journal.append({ type: "agent_acted", conversation: this.#conversation.id, parts });
  }

  /** Gives the turn's last words, and an estimate of all its tokens, which is 0 if nothing came. */
  endTurn(): { said: string; tokens: number } {
    this.flush();
    for (const call of this.#calls.values()) if (call.id) this.#end(call, "Its turn ended before this call did.", true);
    const turn = this.#turn;
    this.#turn = { said: "", tokens: 0 };
    return turn;
  }

  #takeText(type: "text" | "reasoning", text: string, message: unknown): void {
    if (message !== this.#message) this.flush();
    this.#message = message;
    const last = this.#unwritten.at(-1);
    if (last?.type === type) last.text += text;
    else this.#unwritten.push({ type, text });
    if (type !== "text") return;
    this.#turn.said = this.#unwritten.at(-1)?.text ?? "";
    this.#host.onText(text);
  }

  #takeCall(update: ToolCallUpdate): boolean {
    const call = this.#merged(update);
    const { report } = call;
    if (call.isServed || call.hasEnded) return false;
    call.streamed = ((call.streamed ?? "") + outputPieceOf(update)).slice(-2 * MAX_TEXT_CHARS);
    // A call is often announced before its arguments are known.
    const isKnown = commandOf(report) !== undefined || (report.kind !== "execute" && pathsOf(report).length > 0);
    if (isKnown || (report.status ?? "pending") !== "pending") this.#start(call);
    if (report.status !== "completed" && report.status !== "failed") return false;
    this.#end(call, call.streamed || outputOf(report), report.status === "failed");
    return true;
  }

  #merged(update: ToolCallUpdate): OwnCall {
    const call = this.#calls.get(update.toolCallId) ?? { report: update };
    const given = Object.entries(update).filter(([, value]) => value !== undefined && value !== null);
    call.report = { ...call.report, ...Object.fromEntries(given) };
    call.isServed ||= isServed(call.report, this.#served);
    this.#calls.set(update.toolCallId, call);
    return call;
  }

  #start(call: OwnCall): void {
    if (call.id !== undefined) return;
    const { report } = call;
    const { id: conversation, turns } = this.#conversation;
    const id = `a${turns.length}`;
    call.id = id;
    const command = commandOf(report) ?? (report.kind === "execute" ? report.title : undefined);
    const [path] = command ? [] : pathsOf(report).map((each) => this.#relative(each) ?? each);
    const subject: Record<string, string> = command ? { command } : path ? { path } : { title: report.title ?? "" };
    const input = mapStrings({ ...subject, ...inputOf(report), ...subject }, (text) =>
      headAndTail(text, MAX_TEXT_CHARS),
    );
    this.flush([{ type: "call", id, name: command ? "execute" : (report.kind ?? "other"), arguments: input }]);
    this.#host.journal.append({ type: "call_started", conversation, call: id });
  }

  #end(call: OwnCall, text: string, failed: boolean): void {
    if (call.id === undefined || call.hasEnded) return;
    call.hasEnded = true;
    const { journal } = this.#host;
    const output = headAndTail(journal.secrets.mask(text), MAX_TEXT_CHARS);
    this.#turn.tokens += estimateTokens(output);
    for (const path of call.report.kind === "read" && !failed ? pathsOf(call.report) : []) {
      const source = this.#relative(path);
      if (source !== undefined) this.#host.toolContext(call.id).noteRead(source);
    }
    Object.assign(call, { report: { toolCallId: call.report.toolCallId }, streamed: "" });
    journal.append({
      type: "call_finished",
      conversation: this.#conversation.id,
      call: call.id,
      result: { output, failed },
    });
  }

  #relative(path: string): string | undefined {
    return unlessRefused(() => this.#host.workspace.resolve(path, "read").relative);
  }
}
