import { readFileSync } from "node:fs";

/**
 * What Linux says of a process, from the field after its name: state, parent, group, session and so on. Throws if the
 * process is gone.
 */
export function processStat(pid: number | "self"): string[] {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
  // The name may hold spaces and brackets.
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}
