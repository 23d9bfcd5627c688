import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync, statSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

interface Pipe {
  reader: Socket;
  writeFd: number;
}

/**
 * Real pipes for a child's output and errors. What Node calls a pipe is a socket, and on Linux a script that writes
 * to `/dev/stderr` then fails. Undefined where they are not needed or cannot be made.
 */
export function realPipes(): [Pipe, Pipe] | undefined {
  if (process.platform !== "linux") return undefined;
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), "milepost-pipes-"));
    execFileSync("mkfifo", ["out", "err"], { cwd: folder, env: { PATH: "/usr/bin:/bin" }, stdio: "ignore" });
    return [openPipe(join(folder, "out")), openPipe(join(folder, "err"))];
  } catch {
    return undefined;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
    // While the last thing that Node looked at is a pipe, it stops resolving links, and so loses pnpm's packages.
    statSync("/");
  }
}

function openPipe(path: string): Pipe {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeFd = openSync(path, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writeFd };
}
