import { type Json, type ModelInfo, needsGuidance } from "../../model/model.ts";
import { isObject } from "../../text/json.ts";
import type { WireName } from "../proxy/wires/wire.ts";
import type { Harness } from "./harness.ts";

/** A harness's arguments and settings, as they are for one model. */

export interface HarnessModel {
  info: ModelInfo;
  name: string;
  /** Its provider's own format, if the proxy speaks that. */
  wire: WireName | undefined;
}

/** The user's options come last, so that they win, but before a `--`, after which they would be no options. */
export function argsFor(harness: Harness, model: HarnessModel, round: number): string[] {
  const args = (round > 0 && harness.next_args) || harness.args;
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const more = [...additionsFor(harness, model).flatMap((addition) => addition.args), ...harness.options];
  const guided = needsGuidance(model.info) ? harness.guided_args : [];
  return end < args.length ? [...args.toSpliced(end, 0, ...more), ...guided] : [...args, ...guided, ...more];
}

export function filesFor(harness: Harness, model: HarnessModel): Record<string, Json> {
  return additionsFor(harness, model).reduce((files, addition) => mergeObjects(files, addition.files), harness.files);
}

function additionsFor({ when = {} }: Harness, { info, wire }: HarnessModel) {
  const ofWire = wire === "messages" || wire === "responses" ? when[wire] : undefined;
  return [ofWire, info.seesImages ? when.vision : undefined].filter((addition) => addition !== undefined);
}

function mergeObjects(base: Record<string, Json>, more: Record<string, Json>): Record<string, Json> {
  return { ...base, ...Object.fromEntries(Object.entries(more).map(([key, value]) => [key, merge(base[key], value)])) };
}

/** Lists are merged entry by entry. */
function merge(base: Json | undefined, more: Json): Json {
  if (Array.isArray(base) && Array.isArray(more)) {
    return [...more.map((value, index) => merge(base[index], value)), ...base.slice(more.length)];
  }
  return isObject(base) && isObject(more) ? mergeObjects(base, more) : more;
}
