import { describeCheck } from "../../checks/run.ts";
import { unlessRefused } from "../../errors.ts";
import type { Situation } from "../../guidance/guide.ts";
import type { ModelInfo } from "../../model/model.ts";
import { describeLack } from "../../verify/inputs.ts";
import { absentNames, exists, namesRecord } from "../../workspace/absent-names.ts";
import { isAgentsFile } from "../../workspace/agents-file.ts";
import type { Briefing } from "./briefing.ts";

const MAX_FILES = 1000;

/** What guidance is told of the run. */
export function situationOf(briefing: Briefing, { contextTokens }: ModelInfo): Situation {
  const { state, workspace, shell, agentsFile, checkKinds } = briefing;
  return {
    state,
    rules: agentsFile,
    contextTokens,
    canRunCommands: shell.available,
    listFiles: async () => (await workspace.list(".", MAX_FILES)).paths.filter((path) => !isAgentsFile(path)),
    describe: (check) => describeCheck(check, checkKinds),
    exists: (path) => exists(workspace, path),
    isRecord: (name) => namesRecord(workspace, name),
    absentNames: (text) => absentNames(text, workspace, []),
    describeLack: (name) => describeLack(workspace, [name]),
    normalised: (path) => unlessRefused(() => workspace.resolve(path, "read").relative) ?? path,
  };
}
