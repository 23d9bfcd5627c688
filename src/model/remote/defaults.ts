import { nearestEffort } from "../effort.ts";
import type { ModelInfo, ModelRequest } from "../model.ts";
import type { WireRequest } from "./wire.ts";

/** Reasoning counts as output, so there is room for a long thought and a long file. */
const USUAL_OUTPUT = 32_000;

/** The request with the effort and the output limit that this model takes. */
export function withDefaults(request: ModelRequest, info: ModelInfo): WireRequest {
  const wanted = request.effort;
  const effort = wanted && info.efforts ? nearestEffort(wanted, info.efforts) : (wanted ?? (info.reasons && "on"));
  const usual = USUAL_OUTPUT * (effort === "xhigh" || effort === "max" ? 2 : 1);
  const most = info.maxOutputTokens;
  const limit = most ? Math.min(request.maxOutputTokens ?? usual, most) : request.maxOutputTokens;
  return { ...request, effort: effort || undefined, maxOutputTokens: limit };
}
