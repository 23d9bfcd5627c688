import { isatty } from "node:tty";
import { EXIT_CODES } from "./exit-codes.ts";

/** Fires at Ctrl-C, SIGTERM or a closed terminal. A second Ctrl-C exits at once, which the journal survives too. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // Node forgets that nohup has turned SIGHUP off. What shows is that nohup leaves no output on the terminal.
  const hasTerminal = [1, 2].some((fd) => isatty(fd));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (signal === "SIGHUP" && !hasTerminal) return;
      if (controller.signal.aborted && signal === "SIGINT") process.exit(EXIT_CODES.interrupted);
      process.exitCode = EXIT_CODES.interrupted;
      controller.abort();
    });
  }
  return controller.signal;
}
