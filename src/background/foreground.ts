// Runs a command as if we were not there: same stdio, signals and exit status.

import { identify } from "../system/processes.ts";
import { forwardSignals } from "../system/signals.ts";
import type { Child, Exit } from "../system/spawn.ts";
import { attempt } from "../util/errors.ts";
import { atTime } from "../util/time.ts";
import { startChild } from "./child.ts";
import { type Claim, update } from "./record.ts";
import { terminateTree } from "./terminate.ts";

/** Runs a command to its end, passing on the signals that we get meanwhile. */
export async function runTransparently(
  command: readonly string[],
  place: { cwd: string; env: Record<string, string | undefined> },
  onStart?: (child: Child) => void,
): Promise<Exit> {
  let child: Child | undefined;
  const stopForwarding = forwardSignals(() => child?.pid);
  try {
    child = await startChild(command, { ...place, stdio: "inherit" });
    onStart?.(child);
    return await child.exit;
  } finally {
    stopForwarding();
  }
}

/** Runs a claimed command in the foreground, and keeps its record true. */
export async function runInForeground(
  claim: Claim,
  env: Record<string, string | undefined>,
): Promise<Exit> {
  const { command, project, expires_at } = claim.record;
  let cancelExpiry: (() => void) | undefined;
  let expiry: Promise<void> | undefined;
  const exit = await runTransparently(command, { cwd: project, env }, ({ pid }) => {
    const server = identify(pid);
    // The command has started, so a record that cannot be written must not end it.
    attempt(() => update(claim, { server, ready: true }));
    cancelExpiry = atTime(expires_at, () => expiry = terminateTree(server));
  });
  cancelExpiry?.();
  await expiry;
  attempt(() =>
    update(claim, { end: { reason: expiry ? "expired" : "exited", status: exit.status } })
  );
  return exit;
}
