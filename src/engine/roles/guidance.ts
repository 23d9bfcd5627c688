import type { AgentRole, RunSettings } from "../../journal/events.ts";
import { type ModelInfo, needsGuidance } from "../../model/model.ts";
import type { Guide, Run } from "../run.ts";

export function isGuided(info: ModelInfo, settings: RunSettings): boolean {
  return needsGuidance(info) || (info.takesGrammar && Boolean(settings.guided));
}

export function guideFor({ model, state, guide }: Run, role: AgentRole): Guide | undefined {
  return isGuided(model(role).info, state.settings) ? guide : undefined;
}
