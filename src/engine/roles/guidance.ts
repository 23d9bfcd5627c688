import { describeCheck } from "../../checks/run.ts";
import { Refusal } from "../../errors.ts";
import type { Guide } from "../../guidance/guide.ts";
import type { Situation } from "../../guidance/situation.ts";
import type { AgentRole, RunSettings } from "../../journal/events.ts";
import { type ModelInfo, needsGuidance } from "../../model/model.ts";
import { absentNames, exists } from "../../workspace/absent-names.ts";
import { describeLack } from "../inputs/names.ts";
import type { Run } from "../run.ts";

const MAX_FILES = 1000;

/** The user's choice if there is one, and otherwise what the model needs. */
export function isGuided(info: ModelInfo, { guided, unguided }: Pick<RunSettings, "guided" | "unguided">): boolean {
  return !unguided && (needsGuidance(info) || (info.takesGrammar && guided));
}

function situationOf(run: Run, { contextTokens }: ModelInfo): Situation {
  const { state, workspace, shell, agentsFile } = run;
  return {
    state,
    rules: agentsFile,
    contextTokens,
    canRunCommands: shell.available,
    listFiles: async () => (await workspace.list(".", MAX_FILES)).paths.filter((path) => path !== "AGENTS.md"),
    describe: (check) => describeCheck(check, run.checkKinds),
    exists: (path) => exists(workspace, path),
    absentNames: (text) => absentNames(text, workspace, []),
    describeLack: (name) => describeLack(run, [name]),
    normalised(path) {
      try {
        return workspace.resolve(path, "read").relative;
      } catch (error) {
        if (error instanceof Refusal) return path;
        throw error;
      }
    },
  };
}

export function guideFor(run: Run, role: AgentRole): Guide | undefined {
  const { info } = run.model(role);
  return isGuided(info, run.state.settings) ? run.guide?.(situationOf(run, info)) : undefined;
}
