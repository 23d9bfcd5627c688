import { RequestError, type SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { messageOf } from "../errors.ts";
import type { ModelFailure } from "../model/model.ts";
import { brief } from "../text/clip.ts";
import type { OutsideAgent } from "./open.ts";

const AUTH_REQUIRED = -32000;
/** The protocol's "quota exceeded", and the HTTP status that Gemini passes on. */
const OVER_QUOTA = [-32003, 429];

/** Where the adapters put the cause of an "Internal error". */
const detailSchema = z
  .object({ message: z.string(), details: z.string(), errorKind: z.string(), codexErrorInfo: z.unknown() })
  .partial();

/** An agent could not go on. Only one that is `unavailable` is worth starting again. */
export class AgentFault extends Error implements ModelFailure {
  readonly kind: "settings" | "credit" | "unavailable";

  constructor(kind: AgentFault["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

export function unavailable({ info }: OutsideAgent, what: string): AgentFault {
  return new AgentFault("unavailable", `${info.id} ${brief(what, 800).replace(/\.$/, "")}.`);
}

/** What an agent's answer of error means for the run. */
export function faultOf(agent: OutsideAgent, error: unknown): AgentFault {
  if (!(error instanceof RequestError)) return unavailable(agent, `failed: ${messageOf(error)}`);
  const { info, signIn = "start it by itself, and do as it says" } = agent;
  const { message, details, errorKind, codexErrorInfo } = detailSchema.safeParse(error.data).data ?? {};
  const said = brief(message ?? details ?? error.message.replace(/^Internal error: /, ""), 500).replace(/\.$/, "");
  if (error.code === AUTH_REQUIRED || errorKind === "authentication_failed") {
    return new AgentFault("settings", `${info.id} is not signed in. To sign in, ${signIn}.`);
  }
  const isOverQuota =
    OVER_QUOTA.includes(error.code) ||
    codexErrorInfo === "usageLimitExceeded" ||
    ["rate_limit", "billing_error"].includes(errorKind ?? "");
  if (!isOverQuota) return unavailable(agent, `failed: ${said}`);
  const cure = "Resume once it is lifted, or with another model.";
  return new AgentFault("credit", `${info.id} has reached its usage limit (${said}). ${cure}`);
}

/** Codex ends a turn that its model's server failed as if all were well, and says so only here. */
export function reportsFailure(update: SessionUpdate): boolean {
  return Object(update._meta?.codex).threadStatus?.type === "systemError";
}
