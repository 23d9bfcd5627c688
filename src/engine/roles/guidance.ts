import type { AgentRole, RunSettings } from "../../journal/events.ts";
import { type ModelInfo, needsGuidance } from "../../model/model.ts";
import type { Guide, Run } from "../run.ts";

/** The user's choice if there is one, and otherwise what the model needs. */
export function isGuided(info: ModelInfo, { guided, unguided }: Pick<RunSettings, "guided" | "unguided">): boolean {
  return !unguided && (needsGuidance(info) || (info.takesGrammar && guided));
}

export function guideFor({ model, state, guide }: Run, role: AgentRole): Guide | undefined {
  return isGuided(model(role).info, state.settings) ? guide : undefined;
}
