import type { ComponentChildren } from "preact";
import type { Status } from "../../plan/plan.ts";
import { formatCount, formatDollars, formatDuration, plural } from "../../text/amounts.ts";
import type { RunView } from "../documents.ts";

const BAR_ORDER: Status[] = ["done", "running", "blocked", "failed", "cancelled"];
const NEAR_LIMIT = 0.85;

function Meter(props: { label: string; value: string; of: string; children?: ComponentChildren }) {
  return (
    <div class="meter">
      <dt>{props.label}</dt>
      <dd>
        <strong>{props.value}</strong> <span class="quiet">{props.of}</span>
        <span class="gauge">{props.children}</span>
      </dd>
    </div>
  );
}

function Fill({ share, look = share >= NEAR_LIMIT ? "blocked" : "neutral" }: { share: number; look?: string }) {
  return share > 0 ? <span class={look} style={{ width: `${Math.min(1, share) * 100}%` }} /> : null;
}

export function Meters({ view, workedMs }: { view: RunView; workedMs: number }) {
  const { maxTime, tokens, maxTokens, estimated, knownCost, allPriced, maxCost, requests } = view.spending;
  const partlyKnown = knownCost > 0 ? `Over ${formatDollars(knownCost)}` : "Price unknown";
  const planned = view.subtasks.filter(({ superseded }) => !superseded);
  const count = (status: Status) => planned.filter((subtask) => subtask.status === status).length;
  return (
    <dl class="meters">
      <Meter label="Subtasks checked" value={formatCount(count("done"))} of={`of ${formatCount(planned.length)}`}>
        {BAR_ORDER.map((status) => (
          <Fill key={status} share={count(status) / planned.length} look={status} />
        ))}
      </Meter>
      <Meter label="Time worked" value={formatDuration(workedMs)} of={`of ${formatDuration(maxTime)}`}>
        <Fill share={workedMs / maxTime} />
      </Meter>
      <Meter
        label={estimated ? "Tokens, estimated" : "Tokens"}
        value={formatCount(tokens)}
        of={`of ${formatCount(maxTokens)}`}
      >
        <Fill share={tokens / maxTokens} />
      </Meter>
      <Meter
        label={`Cost of ${plural(requests, "request")}`}
        value={allPriced ? `${view.spending.costIsBound ? "At most " : ""}${formatDollars(knownCost)}` : partlyKnown}
        of={maxCost === undefined ? "" : `of ${formatDollars(maxCost)}`}
      >
        {maxCost !== undefined && <Fill share={knownCost / maxCost} />}
      </Meter>
    </dl>
  );
}
