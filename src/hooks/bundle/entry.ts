// What a bundle does when a host's line, or the small file in a host's own process, calls it.

import { builtin } from "../../system/runtime/builtins.ts";
import { type RuntimeName, RUNTIMES } from "../../system/runtime/runtimes.ts";
import { answererFor, type Bridge } from "../hosts/in_process/bridge.ts";
import { connectOpenCode } from "../hosts/in_process/opencode_plugin.ts";
import { connectPi } from "../hosts/in_process/pi_plugin.ts";
import type { HostId } from "../types.ts";
import { type Bundle, runBundle } from "./run_bundle.ts";

/** What the file in a host's own process asks for. */
export type Connection = Omit<Bridge, "command"> & { runtime: RuntimeName };

/**
 * A line gives the host's id and then its flags: `user` if it is in the user's settings, `guard` if a
 * failure must exit with 2, and `direct` if the bundle was started by its path. Installed lines have
 * these words, so they must keep their meaning.
 */
export function enterBundle(
  bundle: Bundle,
  request: HostId | Connection | undefined,
  flags: readonly string[],
): unknown {
  if (typeof request !== "object") {
    const scope = flags.includes("direct")
      ? undefined
      : flags.includes("user")
      ? "user"
      : "project";
    return runBundle(bundle, { host: request, scope, isGuard: flags.includes("guard") });
  }
  const command = [...RUNTIMES[request.runtime].run.split(" "), bundle.file, request.host];
  const answerTo = answererFor({ ...request, command }, builtin("child_process").spawn);
  return (request.host === "pi" ? connectPi : connectOpenCode)(answerTo, request);
}
