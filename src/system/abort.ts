/**
 * Waits for an action that may never look at the signal, but no longer than the signal allows: then it throws the
 * signal's reason. The action is not started if the signal has fired already.
 */
export async function untilAborted<T>(signal: AbortSignal | undefined, action: () => T | PromiseLike<T>): Promise<T> {
  signal?.throwIfAborted();
  let callOff = () => {};
  const aborted = new Promise<never>((_, reject) => {
    callOff = onAbort(signal, () => reject(signal?.reason));
  });
  try {
    return await Promise.race([aborted, (async () => action())()]);
  } finally {
    callOff();
  }
}

/** Calls `action` when the signal fires, or now if it has. Returns the function that calls it off. */
export function onAbort(signal: AbortSignal | undefined, action: () => void): () => void {
  if (signal?.aborted) action();
  else signal?.addEventListener("abort", action);
  return () => signal?.removeEventListener("abort", action);
}
