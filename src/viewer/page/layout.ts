import { Graph, layout as runDagre } from "@dagrejs/dagre";
import { type Block, blocksOf, depthsOf, type PlanNode, type Point, type Sizes, stagesOf } from "./blocks.ts";

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each subtask's card. */
  places: Map<string, Point>;
  /** Boxes around wrapped fans and chains. */
  frames: (Point & { width: number; height: number; label: string })[];
  /** SVG paths, each with the subtasks that it joins. */
  arrows: { path: string; ends: string[] }[];
}

/** What is read of a graph that dagre has laid out. Its own declarations do not resolve under Node's module rules. */
interface Arranged {
  graph(): { width: number; height: number };
  nodes(): string[];
  node(name: string): Point;
  edges(): { v: string; w: string }[];
  edge(from: string, to: string): { points: Point[] };
}

const MARGIN = 4;
const GAP_ACROSS = 16;
const GAP_DOWN = 40;
const GAP_BETWEEN_STAGES = 8;
const ARROWHEAD = 6;
const MOST_BLOCKS = 200;
const MOST_SCREENS_WIDE = 3;

/**
 * Dagre gives an edge a bend in each gap between ranks, and one in a free lane of each rank that it passes. The route
 * runs straight down through the ranks and curves only in the gaps, where there are no cards.
 */
function route(exit: Point, bends: Point[], entry: Point): string {
  const lanes = [exit, ...bends.filter((_, place) => place % 2 === 1), entry].map(({ x }) => x);
  const gaps = bends.filter((_, place) => place % 2 === 0);
  const curves = gaps.map(({ y }, place) => {
    const [from, to] = [lanes[place], lanes[place + 1]];
    return `V${y - GAP_DOWN / 2}C${from} ${y} ${to} ${y - ARROWHEAD} ${to} ${y + GAP_DOWN / 2 - ARROWHEAD}`;
  });
  return `M${exit.x} ${exit.y}${curves.join("")}V${entry.y}`;
}

function arrange(blocks: Block[]): Arranged {
  const graph = new Graph();
  graph.setGraph({ nodesep: GAP_ACROSS, ranksep: GAP_DOWN, edgesep: 10, marginx: MARGIN, marginy: MARGIN });
  const depths = depthsOf(new Map(blocks.map(({ after }, index) => [index, after])));
  const depthOf = (index: number) => depths.get(index) ?? 0;
  for (const [index, { width, height }] of blocks.entries()) graph.setNode(`b${index}`, { width, height });
  for (const [index, { after }] of blocks.entries()) {
    // Each block stands as high as it can, so that what may start together is side by side.
    for (const earlier of after)
      graph.setEdge(`b${earlier}`, `b${index}`, { minlen: depthOf(index) - depthOf(earlier) });
  }
  runDagre(graph);
  return graph;
}

/** Dagre often draws siblings last to first. If most are that way round, the drawing is turned over. */
function mirrorIfBackwards(graph: Arranged): void {
  const centres = graph.nodes().map((name) => graph.node(name));
  const steps = centres.flatMap(({ x, y }, index) => {
    const next = centres.slice(index + 1).find((other) => other.y === y);
    return next ? Math.sign(next.x - x) : [];
  });
  if (steps.reduce((sum, step) => sum + step, 0) >= 0) return;
  const bends = graph.edges().flatMap(({ v, w }) => graph.edge(v, w).points);
  for (const point of [...centres, ...bends]) point.x = graph.graph().width - point.x;
}

function withArrows(blocks: Block[]): Layout {
  const graph = arrange(blocks);
  mirrorIfBackwards(graph);
  const centreOf = (index: number): Point => graph.node(`b${index}`);
  const { width, height } = graph.graph();
  const layout: Layout = { width, height, places: new Map(), frames: [], arrows: [] };

  for (const [index, block] of blocks.entries()) {
    const centre = centreOf(index);
    const corner = { x: centre.x - block.width / 2, y: centre.y - block.height / 2 };
    const moved = ({ x, y }: Point) => ({ x: corner.x + x, y: corner.y + y });
    for (const [id, place] of block.places) layout.places.set(id, moved(place));
    if (block.label) layout.frames.push({ ...corner, width: block.width, height: block.height, label: block.label });
    for (const { from, to, ends } of block.arrows) {
      layout.arrows.push({ path: `M${moved(from).x} ${moved(from).y}L${moved(to).x} ${moved(to).y}`, ends });
    }
    for (const earlier of block.after) {
      const source = blocks[earlier] as Block;
      const exit = { x: centreOf(earlier).x, y: centreOf(earlier).y + source.height / 2 };
      const bends = graph.edge(`b${earlier}`, `b${index}`).points.slice(1, -1);
      const path = route(exit, bends, { x: centre.x, y: corner.y });
      layout.arrows.push({ path, ends: [...source.lasts, ...block.firsts] });
    }
  }
  return layout;
}

export function inStages(nodes: PlanNode[], sizes: Sizes): Layout {
  const stages = stagesOf(nodes, sizes);
  const width = Math.max(...stages.map((stage) => stage.width));
  const layout: Layout = { width: width + 2 * MARGIN, height: MARGIN, places: new Map(), frames: [], arrows: [] };
  for (const { height, places, label = "" } of stages) {
    const top = layout.height;
    layout.frames.push({ x: MARGIN, y: top, width, height, label });
    for (const [id, { x, y }] of places) layout.places.set(id, { x: MARGIN + x, y: top + y });
    layout.height += height + GAP_BETWEEN_STAGES;
  }
  return layout;
}

/**
 * Top to bottom, with fans and long chains wrapped to `columns` cards, so that a big plan grows down and not across.
 * A plan so tangled that nobody could follow its arrows is drawn in stages instead.
 */
export function layOut(nodes: PlanNode[], sizes: Sizes): Layout {
  const blocks = blocksOf(nodes, sizes);
  const layout = blocks.length <= MOST_BLOCKS ? withArrows(blocks) : undefined;
  const widest = MOST_SCREENS_WIDE * sizes.columns * (sizes.cardWidth + GAP_ACROSS);
  return layout && layout.width <= widest ? layout : inStages(nodes, sizes);
}
