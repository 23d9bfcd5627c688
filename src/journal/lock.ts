import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { codeOf } from "../errors.ts";
import { replaceUnsynced } from "../system/files.ts";
import { processStat } from "../system/process-stat.ts";

/**
 * The lock on a state folder. Each contender leaves a claim in the lock folder, then looks for other claims whose
 * process lives. Of two that claim at once, at least one sees the other, so two never both win; and a dead owner's
 * claim is simply passed over, so nobody waits for it to grow stale.
 */

const claimSchema = z.object({
  pid: z.number().int().positive(),
  born: z.string(),
  host: z.string(),
  folder: z.string(),
});
export type Owner = z.infer<typeof claimSchema>;

/** Tells a process from a later one with the same id, after a reboot too. Undefined if it is gone. */
function birthOf(pid: number): string | undefined {
  try {
    if (process.platform === "linux") {
      const fields = processStat(pid);
      const boot = fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
      return fields[0] === "Z" ? undefined : `${boot} ${fields[19]}`;
    }
    if (process.platform === "win32") return process.kill(pid, 0) ? "" : undefined;
    const env = { PATH: "/bin:/usr/bin", TZ: "UTC", LC_ALL: "C" };
    return execFileSync("ps", ["-o", "lstart=", "-p", String(pid)], { encoding: "utf8", env }).trim();
  } catch {
    return undefined;
  }
}

/** A copy of a busy workspace holds the claim too, but is another folder. */
function identityOf(folder: string): string {
  return String(fs.statSync(folder, { bigint: true }).ino);
}

function liveOwner(folder: string, name: string): Owner | undefined {
  try {
    const claim = claimSchema.parse(JSON.parse(fs.readFileSync(join(folder, name), "utf8")));
    const here = claim.host === hostname() && claim.folder === identityOf(folder);
    return here && birthOf(claim.pid) === claim.born ? claim : undefined;
  } catch {
    return undefined;
  }
}

function claimsIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).filter((name) => name.endsWith(".json"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

export function lockOwner(folder: string): Owner | undefined {
  return claimsIn(folder)
    .map((name) => liveOwner(folder, name))
    .find(Boolean);
}

/** `renew` puts the claim back after somebody has deleted it. */
export type Lock = { held: true; release(): void; isClaimed(): boolean; renew(): void } | { held: false; owner: Owner };

function claim(folder: string, subject: string): Lock {
  const name = `${subject}${process.pid}-${process.hrtime.bigint()}.json`;
  const path = join(folder, name);
  const renew = () => {
    fs.mkdirSync(folder, { recursive: true });
    const { pid } = process;
    const mine: Owner = { pid, born: birthOf(pid) ?? "", host: hostname(), folder: identityOf(folder) };
    replaceUnsynced(path, JSON.stringify(mine), `${path}.new`);
  };
  renew();
  const release = () => fs.rmSync(path, { force: true });
  for (const other of claimsIn(folder).filter((each) => each !== name && each.startsWith(subject))) {
    const owner = liveOwner(folder, other);
    if (owner) {
      release();
      return { held: false, owner };
    }
    fs.rmSync(join(folder, other), { force: true });
  }
  return { held: true, release, renew, isClaimed: () => fs.existsSync(path) };
}

/** One folder can hold several locks, each with its own `subject`. */
export async function takeLock(folder: string, subject = ""): Promise<Lock> {
  let lock = claim(folder, subject);
  // Two that claimed in the same instant have both stepped back; a random wait lets one through.
  for (let tries = 0; !lock.held && tries < 3; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 10 + Math.random() * 50));
    lock = claim(folder, subject);
  }
  return lock;
}
