import { attempt } from "../util/errors.ts";
import { builtin } from "./builtins.ts";
import { platform } from "./platform.ts";
import { readProc } from "./proc.ts";

/** Where a pid means what it meant to the writer. Only Linux needs this. */
export interface Machine {
  host: string;
  boot_id: string;
  pid_namespace: string;
}

/** Null off Linux, where start times are dates and so hold across restarts. */
export function thisMachine(): Machine | null {
  if (platform() !== "linux") return null;
  return {
    host: builtin("os").hostname(),
    boot_id: attempt(() => readProc("sys/kernel/random/boot_id").trim()) ?? "",
    pid_namespace: attempt(() => builtin("fs").readlinkSync("/proc/self/ns/pid")) ?? "",
  };
}

/** Whether a record's pids mean the same here, meant something before a restart, or are foreign. */
export function compareMachines(
  here: Machine | null,
  there: Machine | null,
): "same" | "restarted" | "other" {
  if (!here || !there) return here === there ? "same" : "other";
  // Where /proc cannot be read, the name is all that there is.
  if (!here.boot_id || !there.boot_id) return here.host === there.host ? "same" : "other";
  if (here.boot_id === there.boot_id) {
    return here.pid_namespace === there.pid_namespace ? "same" : "other";
  }
  return here.host === there.host ? "restarted" : "other";
}
