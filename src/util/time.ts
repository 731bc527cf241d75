const POLL_MS = 20;

/** Resolves after this long. */
export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A signal that aborts after this long. */
export function deadlineIn(milliseconds: number): AbortSignal {
  return AbortSignal.timeout(Math.ceil(Math.min(Math.max(milliseconds, 0), 2 ** 31 - 1)));
}

/** Calls `action` with a signal that aborts when any of these does. Node 18 has no `AbortSignal.any`. */
export async function withAnyOf<T>(
  signals: readonly (AbortSignal | undefined)[],
  action: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const any = new AbortController();
  const abort = (): void => any.abort();
  for (const signal of signals) {
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
  }
  try {
    return await action(any.signal);
  } finally {
    for (const signal of signals) signal?.removeEventListener("abort", abort);
  }
}

/** Polls until `test` is true or the deadline has passed, and says which. */
export async function waitUntil(test: () => boolean, deadline: AbortSignal): Promise<boolean> {
  while (!test()) {
    if (deadline.aborted) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** Blocks the thread, for retries inside synchronous functions. */
export function sleepSync(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** A sleep that can be cut short. A `wake` between two sleeps cuts the next one. */
export function alarmClock(): { sleep(milliseconds: number): Promise<void>; wake(): void } {
  let ring: (() => void) | undefined;
  let isWoken = false;
  return {
    async sleep(milliseconds: number): Promise<void> {
      let timer: ReturnType<typeof setTimeout> | undefined;
      if (!isWoken) {
        await new Promise<void>((resolve) => timer = setTimeout(ring = resolve, milliseconds));
      }
      clearTimeout(timer);
      isWoken = false;
    },
    wake(): void {
      isWoken = true;
      ring?.();
    },
  };
}
