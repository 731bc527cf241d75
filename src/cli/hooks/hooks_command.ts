// `is-ai-agent hooks`. A host starts `run` for every call, so that loads nothing of the other commands.

import type { HostId } from "../../hooks/mod.ts";
import { PLACES } from "../../install/places.ts";
import { runGuard } from "../../install/run_guard.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { requireChoice } from "../../util/checks.ts";
import { messageOf } from "../../util/errors.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import type { Args } from "../args.ts";

/** Gives the exit status, or undefined where the hook sets its own. */
export async function hooksCommand({ rest, flags }: Args): Promise<number | undefined> {
  const [verb = "", path, extra] = rest;
  requireChoice("hooks command", verb, ["install", "uninstall", "doctor", "run"]);
  const hosts = flags.get("host")?.split(",") as HostId[] | undefined;
  for (const host of hosts ?? []) requireChoice("host", host, Object.keys(PLACES));
  if (extra !== undefined) {
    throw new Error(`unexpected word "${displayValue(extra)}". Give one path`);
  }
  if (verb === "doctor") {
    const unwanted = ["host", "user", "dry-run"].find((name) => flags.has(name));
    if (unwanted) throw new Error(`hooks doctor does not take --${unwanted}`);
    return await (await import("./setup.ts")).doctorCommand(path, flags);
  }
  if (!path) throw new Error(`hooks ${verb} needs the guard's file, such as guard.mjs`);
  if (verb !== "run") {
    return await (await import("./setup.ts")).installCommand(verb, path, hosts, flags);
  }
  try {
    await runGuard(path, hosts?.[0] ?? "claude-code", flags.has("user"));
    return undefined;
  } catch (error) {
    warn(escapeControls(`is-ai-agent: cannot load the guard ${path}: ${messageOf(error)}`));
    // Status 2 would block a prompt, or keep a turn from ending. A guard's line makes this one a denial.
    return 1;
  }
}
