import type { Image } from "../../../model/model.ts";
import { totalTokens } from "../../../model/usage.ts";
import { counted, formatCount } from "../../../text/amounts.ts";
import { brief, clip } from "../../../text/clip.ts";
import { type Entry, transcript } from "../../grade/transcript.ts";
import { argumentObject } from "../../proxy/json.ts";
import { imagesOf, type ModelCall, type Trace } from "../../proxy/trace.ts";
import { groupBy } from "../group-by.ts";
import { duration } from "../tables.ts";
import { type Html, html } from "./html.ts";

/** About what an entry's markup adds to its text. */
const MARKUP_CHARS = 200;
const FOLDED_FROM = { chars: 400, lines: 6 };
const SHOWN_TYPES = /^image\/(png|jpeg|gif|webp)$/;

/** Each conversation by itself. Its text takes about `maxChars` characters, and so do its images. */
export function traceView(trace: Trace, maxChars: number): Html {
  const { calls } = trace;
  if (calls.length === 0) return html`<p class="quiet">No model call was recorded.</p>`;
  const entries = transcript(trace, Math.min(20_000, Math.max(200, Math.floor(maxChars / calls.length / 4))));
  const head = entries.slice(0, fitting(entries, maxChars / 2));
  const rest = entries.slice(head.length);
  const shown = [...head, ...rest.slice(rest.length - fitting(rest.toReversed(), maxChars / 2))];

  const start = Math.min(...calls.slice(0, 100).map(({ startedAt }) => Date.parse(startedAt)));
  const imageView = imageViewer(maxChars);
  const conversations = [...groupBy(shown, (entry) => entry.conversation)];
  const views = conversations.map(([number, ofIt]) => {
    const steps = [...groupBy(ofIt, (entry) => entry.call)].flatMap(([at, said]) => {
      const call = calls[at - 1];
      return call ? { at, said, call } : [];
    });
    const [first] = steps;
    const facts = [`Conversation ${number}`, first?.call.role, first?.call.subtask, counted(steps.length, "call")];
    const items = steps.map(({ at, said, call }) => {
      const answer = said.findIndex(({ kind }) => kind === "assistant" || kind === "tool_call");
      const [asked, answered] = answer === -1 ? [said, []] : [said.slice(0, answer), said.slice(answer)];
      return html`${asked.map(entryView)}${call.added.flatMap(imagesOf).map(imageView)}
<li class="call"><small>${callLine(at, call, start)}</small></li>${answered.map(entryView)}`;
    });
    return html`<details class="conversation" ${conversations.length === 1 && "open"}><summary>${clip(facts.filter(Boolean).join(" · "), 200)}
<small>${first && `at ${sinceStart(first.call, start)}`}</small></summary><ol class="trace">${items}</ol></details>\n`;
  });
  const leftOut = entries.length - shown.length;
  const gap = html`<p class="quiet">${leftOut} steps are left out of the middle. The trial's trace.jsonl has them all.</p>`;
  return html`${leftOut > 0 && gap}${views}`;
}

function fitting(entries: Entry[], maxChars: number): number {
  let used = 0;
  const over = entries.findIndex(({ text }) => {
    used += text.length + MARKUP_CHARS;
    return used > maxChars;
  });
  return over === -1 ? entries.length : over;
}

function callLine(number: number, call: ModelCall, start: number): string {
  const tokens = `${formatCount(totalTokens(call.usage))} tokens`;
  return `Call ${number} · at ${sinceStart(call, start)} · took ${duration(call.durationMs / 1000)} · ${tokens}`;
}

function sinceStart({ startedAt }: ModelCall, start: number): string {
  return duration(Math.max(0, Date.parse(startedAt) - start) / 1000);
}

function entryView({ kind, name, text: given }: Entry): Html {
  const text = kind === "tool_call" ? argumentLines(given) : given;
  const isLong = text.length > FOLDED_FROM.chars || text.split("\n").length > FOLDED_FROM.lines;
  const whole = html`<pre>${text}</pre>`;
  const body = isLong ? html`<details><summary>${brief(text, 120)}</summary>${whole}</details>` : whole;
  return html`<li class="${kind}"><small>${kind.replace("_", " ")} ${name}</small>${body}</li>\n`;
}

/** A command or a file's content reads as it was written, and not as a JSON string. */
function argumentLines(json: string): string {
  const lines = Object.entries(argumentObject(json) ?? {}).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return lines.join("\n") || json;
}

function imageViewer(maxChars: number): (image: Image) => Html {
  let room = maxChars;
  return ({ mediaType, data }) => {
    const isShown = SHOWN_TYPES.test(mediaType) && data.length <= room;
    if (isShown) room -= data.length;
    const view = isShown
      ? html`<img alt="An image that the model was sent" src="data:${mediaType};base64,${data}">`
      : html`<span class="quiet">Not shown here: it is in trace.jsonl.</span>`;
    return html`<li><small>image</small>${view}</li>`;
  };
}
