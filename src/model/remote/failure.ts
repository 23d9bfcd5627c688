import { brief } from "../../text/clip.ts";
import type { ModelFailure } from "../model.ts";
import type { Fault, FaultKind } from "./fault.ts";

/** What a message may say about where requests go, and the key that it must not. */
export interface Address {
  id: string;
  baseUrl?: string | undefined;
  key?: string | undefined;
  keyVariable?: string | undefined;
}

const MAX_DETAIL = 500;
/** Shorter "keys" are placeholders such as `x` or `none`, and hiding them would garble the message. */
const MIN_SECRET = 6;

type Wording = [kind: ModelFailure["kind"], cause: string, cure: string];

function wordings({ keyVariable = "the key" }: Address): Record<FaultKind, Wording> {
  const later = "Try again later, or use another model.";
  return {
    overflow: ["overflow", "cannot fit the request in its context", "Give the model's real size with --context."],
    credit: ["credit", "is out of credit", "Add credit to the account, then resume."],
    bad_key: ["settings", "refused the key", `Check that ${keyVariable} is set to a key that may use this model.`],
    no_credentials: ["settings", "got no credentials", "Sign in to the cloud again, then resume."],
    not_found: ["settings", "was not found", "Check the model's name and the base URL, which usually ends in /v1."],
    rejected: [
      "settings",
      "refused the request",
      "Check the base URL, that the model can call tools, and that it is not given too many (see includeTools).",
    ],
    prompt_cut: [
      "settings",
      "cut the prompt short without saying so",
      "Raise the server's context (for Ollama, upgrade it, or start it with OLLAMA_CONTEXT_LENGTH=32768 or set the model's num_ctx).",
    ],
    rate_limit: ["unavailable", "is over its rate limit", "Try again later, or lower --parallel."],
    unreachable: ["unavailable", "cannot be reached", "Check that the server is running and that the URL is right."],
    server: ["unavailable", "keeps failing", later],
    garbled: ["unavailable", "keeps sending unusable replies", later],
    silent: ["unavailable", "does not answer", "Check the server's load, or allow it a longer silence."],
    no_answer: ["unavailable", "gave no answer", "Raise --max-output, lower --effort, or use another model."],
    declined: ["unavailable", "declined to go on", "Reword the goal with steer, or resume with another model."],
  };
}

/** The server's own words on one line, without the key: some servers repeat it in their errors. */
export function detailOf(fault: Fault, { key }: Address): string {
  const hidden = key && key.length >= MIN_SECRET ? fault.message.replaceAll(key, "[key]") : fault.message;
  return brief(hidden, MAX_DETAIL);
}

export function failureOf(fault: Fault, address: Address): ModelFailure {
  const [kind, cause, cure] = wordings(address)[fault.kind];
  // A query string is left out because some gateways take their key there.
  const where = address.baseUrl ? ` at ${address.baseUrl.split("?")[0]}` : "";
  const detail = detailOf(fault, address);
  // OpenRouter answers 404 when none of a model's hosts takes the request's images.
  const refused = fault.kind === "rejected" || fault.kind === "not_found";
  return { kind, message: `${address.id}${where} ${cause} (${detail}). ${cure}`, ...(refused && { refusal: detail }) };
}
