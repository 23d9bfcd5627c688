import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { distinctLabels } from "../../text/labels.ts";
import { linkTo, type SubtaskBrief } from "../documents.ts";
import { moveFocus } from "./arrow-keys.ts";
import { CARD_GAP, FRAME_PADDING, type Sizes } from "./blocks.ts";
import { inStages, type Layout, layOut } from "./layout.ts";
import { cameByLink } from "./memory.ts";
import { Icon } from "./parts.tsx";
import { CHARACTER_WIDTH, useWidth } from "./width.ts";

const CARD = { narrowest: 112, roomy: 164, widest: 216, height: 68, oneLineHeight: 32, besideTitle: 38 };
/** In a bigger plan a card is one line, so that more of the plan is in sight. */
const MOST_FULL_CARDS = 30;

/** Cards grow narrower to keep the plan within `width`; what is too wide even at their narrowest is drawn in stages. */
function fit(subtasks: SubtaskBrief[], width: number): { sizes: Sizes; layout: Layout } {
  const room = width - 2 * FRAME_PADDING - 8 + CARD_GAP;
  const columns = Math.max(room < 2 * (CARD.narrowest + CARD_GAP) ? 1 : 2, Math.floor(room / (CARD.roomy + CARD_GAP)));
  const cardWidth = Math.min(CARD.widest, Math.floor(room / columns) - CARD_GAP);
  const cardHeight = subtasks.length > MOST_FULL_CARDS ? CARD.oneLineHeight : CARD.height;
  const sizes = { columns, cardWidth, cardHeight };
  const layout = layOut(subtasks, sizes);
  if (layout.width <= width) return { sizes, layout };
  const squeezed = Math.floor(((cardWidth + CARD_GAP) * width) / layout.width) - CARD_GAP - 2;
  const narrower = { ...sizes, cardWidth: Math.min(cardWidth, Math.max(CARD.narrowest, squeezed)) };
  const tighter = layOut(subtasks, narrower);
  return tighter.width <= width ? { sizes: narrower, layout: tighter } : { sizes, layout: inStages(subtasks, sizes) };
}

function Lines({ layout, selected = "" }: { layout: Layout; selected?: string }) {
  return (
    <svg width={layout.width} height={layout.height} aria-hidden="true">
      <marker
        id="head"
        viewBox="0 0 8 8"
        refX="7"
        refY="4"
        markerWidth="8"
        markerHeight="8"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M1 .5L7.5 4 1 7.5z" />
      </marker>
      {layout.frames.map(({ label, ...box }) => (
        <g key={`${box.x} ${box.y}`}>
          <rect {...box} rx="12" />
          <text x={box.x + FRAME_PADDING + 2} y={box.y + 22}>
            {label}
          </text>
        </g>
      ))}
      {layout.arrows.map(({ path, ends }) => (
        <path key={path} d={path} class={ends.includes(selected) ? "arrow near" : "arrow"} marker-end="url(#head)" />
      ))}
    </svg>
  );
}

interface Props {
  run: string;
  subtasks: SubtaskBrief[];
  selected?: string;
}

function Drawing({ run, subtasks, selected, width }: Props & { width: number }) {
  const shape = JSON.stringify([width, subtasks.map(({ id, dependsOn }) => [id, dependsOn])]);
  const { sizes, layout } = useMemo(() => fit(subtasks, width), [shape]);
  const lines = sizes.cardHeight === CARD.height ? 2 : 1;
  const labels = distinctLabels(subtasks, Math.floor((lines * (sizes.cardWidth - CARD.besideTitle)) / CHARACTER_WIDTH));
  const [focused, setFocused] = useState<string>();
  const tabStop = [focused, selected, subtasks[0]?.id].find((id) => id !== undefined && layout.places.has(id));
  const drawing = useRef<HTMLElement>(null);

  // A big plan opens where the work is. After that the scroll is the reader's.
  useLayoutEffect(() => {
    const busy =
      subtasks.find(({ status }) => status === "running") ?? subtasks.find(({ status }) => status !== "done");
    const place = layout.places.get(selected ?? busy?.id ?? subtasks[0]?.id ?? "");
    const box = drawing.current?.parentElement;
    if (!place || !box || !cameByLink()) return;
    const hidden = place.y + sizes.cardHeight > box.clientHeight;
    box.scrollTo(place.x - (box.clientWidth - sizes.cardWidth) / 2, hidden ? place.y - box.clientHeight / 2 : 0);
  }, []);

  return (
    <nav
      ref={drawing}
      class={sizes.cardHeight === CARD.height ? "drawing" : "drawing compact"}
      aria-label="Subtasks"
      style={{ width: `${layout.width}px` }}
      onKeyDown={moveFocus}
    >
      <Lines layout={layout} selected={selected} />
      {subtasks.map(({ id, number, title, status, word }) => {
        const { x = 0, y = 0 } = layout.places.get(id) ?? {};
        return (
          <a
            key={id}
            class={`node ${status}`}
            href={linkTo({ run, subtask: id })}
            title={`${title}: ${word}`}
            tabIndex={id === tabStop ? 0 : -1}
            aria-current={id === selected ? "true" : undefined}
            onFocus={() => setFocused(id)}
            style={{ left: `${x}px`, top: `${y}px`, width: `${sizes.cardWidth}px`, height: `${sizes.cardHeight}px` }}
          >
            <span class="node-title" dir="auto">
              {labels.get(id)}
            </span>
            <span class="node-status">
              <Icon status={status} />
              <span class="node-word">{word}</span>
              <span class="node-number">{number}</span>
            </span>
          </a>
        );
      })}
    </nav>
  );
}

export function PlanGraph(props: Props) {
  const { box, width } = useWidth<HTMLDivElement>();
  return (
    <div class="graph" ref={box}>
      {width > 0 && <Drawing {...props} width={width} />}
    </div>
  );
}
