import { isAbsolute, join, relative, resolve, sep } from "node:path";
import type { CheckKind } from "../checks/check.ts";
import { BUILTIN_CHECKS } from "../checks/kinds.ts";
import { describeCheck } from "../checks/run.ts";
import { Secrets } from "../journal/secrets.ts";
import type { RunState } from "../journal/state.ts";
import { stateFolder } from "../journal/state-folder.ts";
import type { Whereabouts } from "../records/next-steps.ts";
import { renderReport } from "../records/report-record.ts";
import type { ReportSource } from "../records/report-source.ts";
import type { Circumstances } from "../records/standing.ts";
import { openVersions, type Versions } from "../workspace/versions.ts";
import type { Located } from "./place.ts";

export interface RecordParts {
  place: Located;
  state: RunState;
  versions: Versions;
  checkKinds: CheckKind[];
  secrets: Secrets;
}

/** What a command that is run in the workspace needs to find the run. */
export function whereaboutsWithin({ root, folder }: Located): Whereabouts {
  const near = relative(root, folder.root);
  const stateDir = near.startsWith("..") || isAbsolute(near) ? folder.root : near;
  return folder.root === stateFolder(root).root ? {} : { stateDir };
}

/** For records in the folder `dir`. Their links are relative, and their commands are to be run in the workspace. */
export function reportSource(parts: RecordParts, dir: string, seen: Circumstances): ReportSource {
  const { place, state, versions, checkKinds, secrets } = parts;
  const { root } = place;
  return {
    state,
    seen: { whereabouts: whereaboutsWithin(place), ...seen },
    load: (hash) => versions.load(hash),
    mask: (text) => secrets.mask(text),
    describe: (check) => describeCheck(check, checkKinds),
    locate: (path) => relative(dir, resolve(root, path)).replaceAll(sep, "/") || ".",
    canLink: !state.branch,
  };
}

/** The report as the journal has it now. After a kill, the file on disk is behind. */
export function currentReport(run: Located & Circumstances & { state: RunState; records: string }): {
  path: string;
  text: string;
} {
  const { state, live, waiting, records, folder } = run;
  const versions = openVersions(folder.versions);
  const parts = { place: run, state, versions, checkKinds: BUILTIN_CHECKS, secrets: new Secrets(process.env) };
  try {
    return {
      path: join(records, "final_report.md"),
      text: renderReport(reportSource(parts, records, { live, waiting })),
    };
  } finally {
    versions.close();
  }
}
