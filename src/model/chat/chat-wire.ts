import { faultFromBody } from "../remote/fault.ts";
import { headersFor } from "../remote/http.ts";
import type { Connection, Wire, WireRequest } from "../remote/wire.ts";
import { type ChatBody, chatBody } from "./body.ts";
import { CONCESSIONS, type Concession } from "./concessions.ts";
import { readTurn } from "./read.ts";

/**
 * OpenAI's Chat Completions format, as hundreds of servers approximate it. It is read here and not by a provider
 * library, because most of their faults can be mended only in the raw chunks.
 *
 * `extend` adds one provider's own fields. What a server refuses is left out, from then on.
 */
export function chatWire(
  { name, baseUrl, authHeaders, fetch }: Connection,
  extend: (body: ChatBody, request: WireRequest) => ChatBody = (body) => body,
): Wire {
  const url = `${baseUrl}/chat/completions`;
  const conceded = new Set<Concession>();

  return async (request, listener) => {
    const headers = headersFor(request, authHeaders);
    const made = new Set(conceded);
    let body = [...made].reduce((plainer, { apply }) => apply(plainer), extend(chatBody(name, request), request));
    for (;;) {
      const sent = JSON.stringify(body);
      const response = await fetch(url, { method: "POST", headers, body: sent, signal: listener.signal });
      if (response.ok) {
        for (const concession of made) conceded.add(concession);
        return readTurn(response, listener);
      }
      const fault = faultFromBody(await response.text(), response.status, Object.fromEntries(response.headers));
      const helps = (concession: Concession) =>
        !made.has(concession) &&
        concession.refusal.test(fault.message) &&
        JSON.stringify(concession.apply(body)) !== sent;
      const concession = fault.kind === "rejected" ? CONCESSIONS.find(helps) : undefined;
      if (!concession) throw fault;
      made.add(concession);
      body = concession.apply(body);
    }
  };
}
