const POLL_MS = 20;
const LONGEST_TIMER_MS = 10_000;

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

/** Calls `action` at an ISO time, if there is one. Returns a function that cancels it. */
export function atTime(time: string | null, action: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  // One long timer would pause while a laptop sleeps, and overflow after 24 days.
  function check(due: number): void {
    const left = due - Date.now();
    if (left <= 0) action();
    else timer = setTimeout(check, Math.min(left, LONGEST_TIMER_MS), due);
  }
  if (time !== null) check(Date.parse(time));
  return () => clearTimeout(timer);
}

/** Blocks the thread, for retries inside synchronous functions. */
export function sleepSync(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
