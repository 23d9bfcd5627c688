import { z } from "zod";
import { codeOf, messageOf } from "../../errors.ts";
import { clip } from "../../text/clip.ts";
import { parseJson } from "../../text/json.ts";

export type FaultKind =
  | "overflow"
  | "credit"
  | "bad_key"
  /** A cloud's sign-in gave no key to send. */
  | "no_credentials"
  | "not_found"
  /** The server will not take this request, for some other reason. */
  | "rejected"
  | "rate_limit"
  /** Nothing listens at the address. */
  | "unreachable"
  | "server"
  /** A reply began, or should have, and was not usable. */
  | "garbled"
  | "silent"
  /** The model finished without an answer, and would again. */
  | "no_answer"
  /** The model, or a filter in front of it, would not go on. */
  | "declined"
  /** The server dropped part of the prompt without saying so. */
  | "prompt_cut";

/** Why one request failed. The message is the server's own account, and may hold a key. */
export class Fault extends Error {
  override name = "Fault";
  readonly kind: FaultKind;
  /** How long the server asked to be left alone. */
  readonly waitMs: number | undefined;

  constructor(kind: FaultKind, message: string, waitMs?: number) {
    super(message);
    this.kind = kind;
    this.waitMs = waitMs;
  }
}

const MAX_MESSAGE = 4000;

const CREDIT =
  /insufficient[_ ](quota|credit|balance|funds)|credit balance|billing_(hard_limit|error|not_active)|(out of|no|more|available) credits?|credits? (\w+ ){0,2}(depleted|exhausted)|spend(ing)?[_ ](limit|cap)|specified (workspace )?API usage limits/i;
const OVERFLOW =
  /context_length_exceeded|exceed_context_size|(prompt|input) is too long|request[_ ]too[_ ]large|maximum (context|prompt) length|(exceeds?|exceeded|longer than|greater than) (the )?(model's |available )?context|context (length|size|window) (has been )?exceeded|reduce the length of the messages/i;
/** Servers word an overflow in many ways, but most name the context and say that something is beyond it. */
const CONTEXT =
  /context.?(length|size|window|limit|overflow)|\bn_ctx\b|(input|prompt) (length|tokens)|model token limit/i;
const BEYOND = /overflow|exceed|too (long|large|many)|(longer|greater|larger) than|not enough|reached|>=|range of/i;
const OVER_MAXIMUM = /exceeds the maximum/i;
const ABOUT_SOMETHING_ELSE = /max_(completion_|output_)?tokens|image|rate.?limit|per (min|day)/i;
const BAD_KEY = /API_KEY_INVALID|invalid[_ ](x-)?api[_ -]key|authentication_error|permission_error/i;
/** OpenRouter answers 403, as for a bad key, to input that its moderation or a guardrail stops. */
const MODERATED = /flagged|moderation|guardrail|content.?(filter|policy)/i;
/** The server could not read a call that its own model wrote; another sample may do. */
const BAD_SAMPLE = /tool_use_failed|(error parsing|failed to parse) tool call/i;
const RATE_LIMIT = /rate[_ ]limit|RESOURCE_EXHAUSTED|throttl|too many (requests|tokens)/i;

/** Classifies by the body first, since providers disagree on the status of the same fault. */
function kindOf(status: number | undefined, body: string): FaultKind {
  if (status === 402 || CREDIT.test(body)) return "credit";
  if (status === 413 || OVERFLOW.test(body)) return "overflow";
  if (status === 429) return "rate_limit";
  if (CONTEXT.test(body) && BEYOND.test(body) && !ABOUT_SOMETHING_ELSE.test(body)) return "overflow";
  if (BAD_SAMPLE.test(body)) return "garbled";
  if (OVER_MAXIMUM.test(body) && !ABOUT_SOMETHING_ELSE.test(body)) return "overflow";
  if (status === 403 && MODERATED.test(body)) return "rejected";
  if (status === 401 || status === 403 || BAD_KEY.test(body)) return "bad_key";
  if (status === 404 || status === 405) return "not_found";
  // Local servers answer 500 to a picture that they cannot take, and would every time.
  if (status === 500 && /\bimages?\b/i.test(body)) return "rejected";
  if (status === undefined && RATE_LIMIT.test(body)) return "rate_limit";
  if (status === undefined) return /invalid_request_error/.test(body) ? "rejected" : "server";
  return status >= 500 || status === 408 || status === 409 ? "server" : "rejected";
}

function waitAskedFor(headers: Record<string, string>, body: string): number | undefined {
  const after = headers["retry-after"] ?? "";
  const waits = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(/retryDelay\\?":\s*\\?"([\d.]+)s/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}

const Described = z.object({
  message: z.string(),
  code: z.unknown().optional(),
  // OpenRouter's own message says only that the upstream provider failed.
  metadata: z.object({ raw: z.string() }).optional().catch(undefined),
});
const Wrapped = z.object({ error: z.union([Described, z.string().transform((message) => ({ message }))]) });

function describedIn(body: string): z.infer<typeof Described> {
  const parsed = parseJson(body);
  const value = Array.isArray(parsed) ? parsed[0] : parsed;
  return Wrapped.safeParse(value).data?.error ?? Described.safeParse(value).data ?? { message: body };
}

/** An error response. With no status it is an error inside a stream, whose code may stand for one. */
export function faultFromBody(body: string, status?: number, headers: Record<string, string> = {}): Fault {
  const { message, code, metadata } = describedIn(body);
  const effectiveStatus = status ?? (/^[45]\d\d$/.test(String(code)) ? Number(code) : undefined);
  const said = [status && `HTTP ${status}`, message.trim(), metadata?.raw, headers.location].filter(Boolean).join(": ");
  return new Fault(kindOf(effectiveStatus, body), clip(said, MAX_MESSAGE), waitAskedFor(headers, body));
}

const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|EADDRNOTAVAIL|\w*CONNECT_TIMEOUT)$/;
const BAD_TLS = /CERT|^ERR_(TLS|SSL)_|^UNABLE_TO_VERIFY|^EPROTO$/;

/** Anything that a wire threw. Libraries wrap the system's error, so its causes are searched. */
export function asFault(error: unknown): Fault {
  for (let cause = error, depth = 0; cause instanceof Error && depth < 8; cause = cause.cause, depth++) {
    if (cause instanceof Fault) return cause;
    const code = codeOf(cause);
    if (!code) continue;
    if (UNREACHABLE.test(code)) return new Fault("unreachable", code);
    if (BAD_TLS.test(code)) return new Fault("rejected", `no secure connection: ${cause.message}`);
    return new Fault("server", `the connection failed: ${code}`);
  }
  return new Fault("garbled", clip(messageOf(error), MAX_MESSAGE));
}
