/**
 * A private network that several sandboxes share. Bubblewrap can make one and cannot join one, so an idle process holds
 * it, and `nsenter` starts each later sandbox there.
 */
import { Refusal } from "../../errors.ts";
import { oneLine } from "../../text/plain.ts";
import { runProcess } from "../process/run.ts";

const HOLD = ["--unshare-user", "--unshare-net", "--die-with-parent", "--ro-bind", "/", "/", "--"];
const OPTIONS = { cwd: "/", env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin" }, maxOutputBytes: 4096 };

/** Goes before bubblewrap's command line. */
export function joining(nsenter: string, holder: number): string[] {
  return [nsenter, "--target", String(holder), "--user", "--net", "--preserve-credentials", "--"];
}

export function cannotShare(cause: string): Refusal {
  return new Refusal(
    `Commands cannot share a network here (${oneLine(cause)}). Start the server with & in the command that uses it.`,
  );
}

/** Gives the id of the process that holds it, until the signal fires. */
export function holdLoopback(bwrap: string, signal: AbortSignal): Promise<number> {
  return new Promise((resolve, reject) => {
    const onOutput = (chunk: Buffer, stream: string) => stream === "stdout" && resolve(Number(chunk.toString()));
    const argv = [bwrap, ...HOLD, "/bin/sh", "-c", "echo $$; exec sleep 2147483647"];
    runProcess(argv, { ...OPTIONS, timeoutMs: Infinity, signal, onOutput }).then(
      ({ output }) => reject(cannotShare(output)),
      reject,
    );
  });
}
