// Runs a command in the foreground, as it would run without us.

import { spawnAttached } from "../system/attached.ts";
import { hasProcessGroups } from "../system/platform.ts";
import type { Exit, SpawnOptions } from "../system/spawn.ts";
import { note, startKept, TICK_MS } from "./keeper.ts";
import { endpointsOf, observer } from "./observe.ts";
import { DEFAULT_TIMEOUT_MS } from "./starting.ts";
import type { Tracked } from "./store.ts";
import { confirmedBy } from "./urls.ts";

/** Runs a command to its end. What it leaves running by itself stays. */
export async function runInForeground(run: Tracked, env: SpawnOptions["env"]): Promise<Exit> {
  const { record } = run;
  const keeper = await startKept(run, env, spawnAttached);
  const look = observer(run);
  // On Windows a look takes over a second, and cannot follow a process that has lost its parent.
  const mayLook = hasProcessGroups() && run.file !== undefined;
  const startedAt = performance.now();
  const isStarting = (): boolean =>
    mayLook && !record.confirmed && performance.now() - startedAt < DEFAULT_TIMEOUT_MS;
  while (true) {
    await keeper.pause(TICK_MS);
    const reason = keeper.reasonToStop();
    const exit = reason ? await keeper.stopAll(look) : keeper.exit();
    if (!exit) {
      if (isStarting()) note(run, confirmedBy(endpointsOf(run, look()), record.wanted_port) ?? {});
      continue;
    }
    // The server may have put itself in the background, and may not be listening yet. So we record
    // no end, and leave it to later readers to look at its processes. We also stop being the owner,
    // since this process may live on.
    if (!reason && exit.status === 0 && mayLook && look()?.started.length) {
      note(run, { owner: record.server ?? record.owner, detaching: isStarting() });
    } else note(run, { end: { reason: reason ?? "exited", status: exit.status } });
    return exit;
  }
}
