import { unlessRefused } from "../../errors.ts";
import { entryAt } from "../../system/files.ts";
import { isWithin, type Link, trace } from "../paths.ts";

/** A folder that is shown under another name. Only bubblewrap can do that; Seatbelt allows `source` where it is. */
export interface Alias {
  source: string;
  target: string;
  writable: boolean;
}

/**
 * What a sandboxed program may see besides the system's own folders. Paths are absolute, and those that do not exist
 * are skipped. Where paths nest, the deeper one decides.
 */
export interface SandboxSpec {
  cwd: string;
  network: boolean;
  /** Without `network`: the process whose private network the program joins. Only for bubblewrap. */
  loopback?: number;
  /** Takes nothing away: a readable path inside a writable one stays writable. */
  readable: string[];
  writable: string[];
  /** Exceptions inside writable paths. */
  readOnly?: string[];
  /** Exceptions inside readable and writable paths. */
  hidden?: string[];
  aliases?: Alias[];
  /** What is written to `writable` is gone when the program ends. Only bubblewrap can do that. */
  overlay?: boolean;
}

export type Access = "readable" | "writable" | "readOnly" | "hidden";

export interface Layer {
  path: string;
  access: Access;
  /** Set for an alias. */
  source?: string;
}

/**
 * The spec as layers to apply in order, on real paths and without those that would change nothing, and the links
 * through which visible paths were named.
 */
export function layersOf(spec: SandboxSpec): { layers: Layer[]; links: Link[] } {
  const wanted = (spec.aliases ?? []).map(
    ({ source, target, writable }): Layer => ({ path: target, source, access: writable ? "writable" : "readable" }),
  );
  const links = new Map<string, Link>();
  for (const access of ["readable", "writable", "readOnly", "hidden"] as const) {
    // A loop of links is refused, and leads nowhere.
    for (const traced of [...new Set(spec[access])].flatMap((path) => unlessRefused(() => trace(path)) ?? [])) {
      wanted.push({ path: traced.real, access });
      if (isVisible(access) && entryAt(traced.real)) for (const link of traced.links) links.set(link.path, link);
    }
  }
  const layers: Layer[] = [];
  for (const layer of wanted.sort((a, b) => a.path.length - b.path.length)) {
    if (changesSomething(layer, layerAt(layers, layer.path))) layers.push(layer);
  }
  return { layers, links: [...links.values()] };
}

/** The layer that decides about a path. */
export function layerAt(layers: Layer[], path: string): Layer | undefined {
  return layers.findLast((layer) => isWithin(layer.path, path));
}

function isVisible(access: Access): boolean {
  return access === "readable" || access === "writable";
}

function changesSomething(layer: Layer, below: Layer | undefined): boolean {
  if (layer.source) return true;
  const shown = below && !below.source && below.access !== "hidden" ? below.access : undefined;
  switch (layer.access) {
    case "readable":
      return shown === undefined && entryAt(layer.path) !== undefined;
    case "writable":
      return entryAt(layer.path) !== undefined;
    case "readOnly":
      return shown === "writable";
    case "hidden":
      return shown !== undefined;
  }
}
