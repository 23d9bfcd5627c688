import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createAgent } from "../agent/agent.ts";
import { UsageError } from "../errors.ts";
import type { Audit } from "../journal/events.ts";
import { scratchJournal } from "../journal/journal.ts";
import { createStateFolder } from "../journal/state-folder.ts";
import { Halt } from "../loop/host.ts";
import type { Usage } from "../model/model.ts";
import { newSettings } from "../settings/stored.ts";
import { changesSince } from "../verify/git-changes.ts";
import { submissionOfChanges } from "../verify/submission.ts";
import type { EngineOptions, RunRequest } from "./options.ts";
import { locate } from "./place.ts";
import { withResources } from "./resources.ts";
import { openSite, refuseMissingFolders } from "./site.ts";
import { refuseBadGoal, startEvent } from "./start.ts";

type Request = RunRequest & { since?: string };
type Audited = { audit: Audit; doubts: string[]; usage: Usage };

async function auditIn(request: Request, options: EngineOptions): Promise<Audited> {
  const place = locate(options);
  if (!existsSync(place.root))
    throw new UsageError(`There is no folder ${place.root}. Name the work's folder with -w.`);
  const wanted = newSettings({ ...options.settings, audit: true, allowWrite: [], protect: [] }, null);
  refuseMissingFolders(wanted);
  createStateFolder(place.folder);
  const site = openSite(place, wanted, options);
  const changes = request.since === undefined ? undefined : await changesSince(site.workspace, request.since);
  const submission = submissionOfChanges(changes);

  const opening = { ...options, mcpServers: {}, roles: ["auditor" as const] };
  return withResources(place, site, wanted, opening, async ({ settings, secrets, partsFor }) => {
    const start = await startEvent(request, place, site, settings, []);
    const isNew = (path: string) => changes?.some((change) => change.path === path && change.how === "added");
    const removed = (changes ?? []).filter(({ how }) => how === "removed").map(({ path }) => path);
    const parts = partsFor(
      scratchJournal({ ...start, inputs: [...start.inputs.filter((path) => !isNew(path)), ...removed] }, secrets),
    );
    const audit = await createAgent(parts)
      .audit(submission)
      .catch((error) => {
        const { stop } = parts.stopper;
        if (!(error instanceof Halt) || !stop) throw error;
        if (stop.outcome === "misconfigured" || stop.outcome === "interrupted") throw new UsageError(stop.reason);
        return { model: parts.model("auditor").info.id, findings: [], noVerdict: stop.reason };
      });
    return { audit, doubts: submission.doubts, usage: parts.journal.state.usage };
  });
}

/** Audits work that anyone may have done. There is no run, and nothing is written in the workspace. */
export async function auditWork(request: Request, options: EngineOptions): Promise<Audited> {
  refuseBadGoal(request.goal);
  const stateDir = mkdtempSync(join(tmpdir(), "milepost-audit-"));
  try {
    return await auditIn(request, { ...options, stateDir });
  } finally {
    rmSync(stateDir, { recursive: true, force: true });
  }
}
