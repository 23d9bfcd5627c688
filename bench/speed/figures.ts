import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { sum } from "../../src/text/amounts.ts";
import type { Sample } from "./sample.ts";
import type { Exchange } from "./server.ts";

/** What can be read off one sample. NaN stands for "not measured", and passes through any ratio. */

/** All that the model is given, as JSON, in either wire format. */
function tokensOf({ body }: Exchange): number {
  const { instructions, input, messages, tools } = JSON.parse(body);
  return sum([instructions, input, messages, tools].map((part) => (part ? countTokens(JSON.stringify(part)) : 0)));
}

/** Without Milepost's planner. */
function workingExchanges({ exchanges }: Sample): Exchange[] {
  const workers = exchanges.filter(({ conversation }) => conversation !== "");
  return workers.length > 0 ? workers : exchanges;
}

export function startMs({ startedAt, exchanges: [first] }: Sample): number {
  return (first?.askedAt ?? Number.NaN) - startedAt;
}

/** From the first request to the exit. A fixed time to start would flatter a ratio. */
export function workMs(sample: Sample): number {
  return sample.endedAt - sample.startedAt - startMs(sample);
}

/** The mean time from a reply to the next request. */
export function turnMs(sample: Sample): number {
  const exchanges = workingExchanges(sample);
  const gaps = exchanges.slice(1).map(({ askedAt }, index) => askedAt - (exchanges[index]?.answeredAt ?? Number.NaN));
  return sum(gaps) / gaps.length;
}

export function peakMegabytes({ peakBytes = Number.NaN }: Sample): number {
  return peakBytes / 2 ** 20;
}

export function requests({ exchanges }: Sample): number {
  return exchanges.length;
}

export function firstWorkerTokens(sample: Sample): number {
  const [first] = workingExchanges(sample);
  return first ? tokensOf(first) : Number.NaN;
}

export function inputTokens({ exchanges }: Sample): number {
  return sum(exchanges.map(tokensOf));
}
