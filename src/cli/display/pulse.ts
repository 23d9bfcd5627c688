/** Half a minute, so that a late timer still leaves no whole minute silent. */
const QUIET_MS = 30_000;

interface Pulse {
  /** Something was shown: the wait starts again. */
  reset(): void;
  stop(): void;
}

/** Calls `beat` whenever nothing has been shown for a while. */
export function pulse(beat: () => void): Pulse {
  const start = () => setInterval(beat, QUIET_MS).unref();
  let timer: NodeJS.Timeout | undefined = start();
  return {
    reset() {
      clearInterval(timer);
      timer &&= start();
    },
    stop() {
      clearInterval(timer);
      timer = undefined;
    },
  };
}
