/** What a run's state says of its audit. */
import type { Audit, Finding } from "./events.ts";
import type { RunState } from "./state.ts";

type AuditStatus = "passed" | "failed" | "none";

export function unmetIn(audit: Audit | undefined): Finding[] {
  return audit?.findings.filter(({ met }) => !met) ?? [];
}

export function statusOfAudit(audit: Audit | undefined): AuditStatus {
  if (!audit || audit.noVerdict !== undefined) return "none";
  return unmetIn(audit).length > 0 ? "failed" : "passed";
}

/** The audit of the work as it is now. */
export function currentAudit({ audits, finalChecks }: RunState): Audit | undefined {
  const last = audits.at(-1);
  return finalChecks.current && last?.after === finalChecks.count ? last : undefined;
}

/** What the last audit with a verdict found unmet. */
export function lastUnmet({ audits }: RunState): Finding[] {
  return unmetIn(audits.findLast(({ noVerdict }) => noVerdict === undefined));
}

/** An audit that failed stands until another has a verdict. One that passed holds only for the work that it saw. */
export function standingAudit(state: RunState): Audit | undefined {
  if (!state.settings.audit) return undefined;
  return lastUnmet(state).length > 0
    ? state.audits.findLast((audit) => unmetIn(audit).length > 0)
    : currentAudit(state);
}

export function describeUnmet({ requirement, note, path }: Finding): string {
  const detail = [path, note].filter(Boolean).join(": ");
  return detail ? `${requirement} (${detail})` : requirement;
}

/** For whoever mends it. */
export function describeForRepair(finding: Finding): string {
  const { quote, command } = finding;
  return [describeUnmet(finding), quote && `At: "${quote}"`, command && `The auditor's test: \`${command}\``]
    .filter(Boolean)
    .join(" ");
}

/** Whether the run ended for want of a verdict, which another try, or another auditor, may give. */
export function lacksVerdict(state: RunState): boolean {
  return state.ended?.outcome === "unfinished" && currentAudit(state)?.noVerdict !== undefined;
}

/** The id of the conversation that audits the work as the final checks last saw it. */
export const auditConversation = ({ finalChecks }: RunState): string => `audit/${finalChecks.count}`;

/** Whether the run stopped during an outside agent's audit. It may have changed the work, with nobody left to notice. */
export function wasAgentAuditing(state: RunState): boolean {
  return !currentAudit(state) && state.conversations.get(auditConversation(state))?.session !== undefined;
}
