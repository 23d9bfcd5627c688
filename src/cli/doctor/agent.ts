import { admit } from "../../acp/admit.ts";
import type { OutsideAgent } from "../../acp/open.ts";
import { probe } from "../../acp/probe.ts";
import { messageOf } from "../../errors.ts";
import { formatDuration } from "../../text/amounts.ts";
import { realPath } from "../../workspace/paths.ts";
import { trustsFiles } from "../settings/agent-files.ts";
import type { Env } from "../settings/sources.ts";
import { type Finding, ok, warning } from "./finding.ts";

const PATIENCE_MS = 60_000;

/** Gives the agent one small turn, since only that shows whether it is signed in. Throws what would stop a run. */
export async function examineAgent(
  agent: OutsideAgent,
  { workspace, env }: { workspace: string; env: Env },
  notices: string[],
): Promise<Finding> {
  const { id } = agent.info;
  const started = performance.now();
  const late = AbortSignal.timeout(PATIENCE_MS);
  const called = await probe(agent, late).catch((error) => {
    if (error !== late.reason) throw error;
  });
  if (called === undefined)
    return warning("model", `${id} did not end its turn within ${formatDuration(PATIENCE_MS)}. Try it by itself.`);
  const held = called
    ? "It called Milepost's tool."
    : "It did not call Milepost's tool, so it may fail to plan or audit.";
  const place = { root: realPath(workspace), allowWrite: [] };
  const barred = await admit(agent, place, (files) => trustsFiles(workspace, files, env)).catch(messageOf);
  const detail = [
    `${id} answered in ${formatDuration(performance.now() - started)}.`,
    held,
    ...(barred ? [barred] : notices),
  ];
  return (called && !barred ? ok : warning)("model", detail.join(" "));
}
