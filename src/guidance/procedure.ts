/**
 * A role's procedure is written as straight code that asks the model and calls tools. It is run from its start before
 * each turn: what the journal already holds is given back at once, and the first new call becomes the turn. So a
 * procedure has no state of its own, and resumes like any conversation.
 */
import { isDeepStrictEqual } from "node:util";
import type { CallResult } from "../journal/events.ts";
import type { Conversation, RunState } from "../journal/state.ts";
import type { Ask, Composer } from "../loop/host.ts";
import { callsOf, type Message, textOf } from "../model/model.ts";
import { digest } from "../system/hash.ts";
import { asJson, type Json } from "../text/json.ts";

export interface Question {
  system: string;
  /** Worked examples, as questions with their answers. They must be the same in every run. */
  examples?: [string, string][];
  /** What varies most comes last, so that the model's cache holds the rest. */
  text: string;
  /** The start of the answer, for the model to go on from. It must not end in a space. */
  opening?: string;
  grammar: string;
  maxTokens: number;
  /** 0 unless given. */
  temperature?: number;
}

export interface Session {
  conversation: Conversation;
  /** A server may ignore the grammar, so whoever asks also checks the answer. Asking again draws a new sample. */
  ask(question: Question): Promise<{ text: string; cutOff: boolean }>;
  /** The tool's result. If there is none yet, this unwinds the procedure, so it must not be called inside `try`. */
  call(name: string, input: object): CallResult;
}

/** The work is beyond guidance or beyond the model. The message says why, to the user. */
export class GiveUp extends Error {
  override name = "GiveUp";
}

export const LARGER_MODEL = "A larger model may manage it (-m).";

class NewCall extends Error {
  readonly call: { name: string; arguments: Json };

  constructor(name: string, input: Json) {
    super(`${name} has not been called yet.`);
    this.call = { name, arguments: input };
  }
}

const said = (text: string): Message => ({ role: "assistant", parts: [{ type: "text", text }] });

/** Seeds follow from the run's seed and the question's place, so each pass asks the very same questions. */
function asker({ settings, startedAt }: RunState, { id }: Conversation, send: Ask): Session["ask"] {
  let asked = 0;
  return async ({ system, examples = [], text, opening = "", grammar, maxTokens, temperature = 0 }) => {
    const place = digest([settings.seed ?? startedAt, id, asked++]);
    const fixed = examples.flatMap(([question, answer]): Message[] => [{ role: "user", text: question }, said(answer)]);
    const reply = await send({
      system,
      messages: [...fixed, { role: "user", text }, ...(opening ? [said(opening)] : [])],
      fixedMessages: fixed.length,
      grammar,
      temperature,
      seed: temperature === 0 ? 0 : Number.parseInt(place.slice(0, 7), 16),
      maxOutputTokens: maxTokens,
    });
    if (reply === "overflow")
      throw new GiveUp("The goal and its files do not fit the model's context. Raise --context.");
    const answer = textOf(reply.parts);
    // Some servers send the opening back before what follows it.
    return {
      text: answer.startsWith(opening) ? answer.slice(opening.length) : answer,
      cutOff: reply.stop === "length",
    };
  };
}

/** Calls that the procedure does not make, such as those of an earlier release, are passed over. */
function caller({ turns }: Conversation): Session["call"] {
  const made = turns.flatMap(({ parts, calls }) =>
    callsOf(parts).map((call) => ({ ...call, result: calls.get(call.id)?.result })),
  );
  let next = 0;
  return (name, input) => {
    const json = asJson(input);
    const at = made.findIndex(
      (call, at) => at >= next && call.name === name && isDeepStrictEqual(call.arguments, json),
    );
    const result = made[at]?.result;
    if (!result) throw new NewCall(name, json);
    next = at + 1;
    return result;
  };
}

/** A procedure ends by a call that ends the conversation, or by giving up. */
export function composer(state: RunState, procedure: (session: Session) => Promise<never>): Composer {
  return async (conversation, send) => {
    try {
      return await procedure({ conversation, ask: asker(state, conversation, send), call: caller(conversation) });
    } catch (error) {
      if (error instanceof NewCall) return [error.call];
      if (error instanceof GiveUp) return [{ name: "give_up", arguments: { reason: error.message } }];
      throw error;
    }
  };
}
