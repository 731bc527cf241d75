const POLL_MS = 20;

/** Resolves after this long. */
export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Polls until `test` is true or the time is up, and says which. */
export async function waitUntil(test: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!test()) {
    if (performance.now() >= deadline) return false;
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
