import type { CheckSite } from "../../checks/check.ts";
import type { RunState } from "../../journal/state.ts";
import type { Surroundings } from "../../workspace/surroundings/surroundings.ts";
import type { Versions } from "../../workspace/versions.ts";

/** What briefs and prompts are made from. */
export interface Briefing extends CheckSite {
  state: RunState;
  agentsFile: string | undefined;
  surroundings: Surroundings;
  versions: Versions;
}
