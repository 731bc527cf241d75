import { attempt } from "../../util/errors.ts";
import { builtin } from "./builtins.ts";
import { platform } from "./platform.ts";
import { readProc } from "../processes/linux.ts";

/**
 * Identifies the machine, boot and container in which a recorded pid is valid. Only Linux needs
 * this.
 */
export interface Machine {
  host: string;
  boot_id: string;
  pid_namespace: string;
}

/**
 * This machine's identity. It is null off Linux, where a process's start time is a date and so
 * stays unique across restarts.
 */
export function thisMachine(): Machine | null {
  if (platform() !== "linux") return null;
  return {
    host: builtin("os").hostname(),
    boot_id: attempt(() => readProc("sys/kernel/random/boot_id").trim()) ?? "",
    pid_namespace: attempt(() => builtin("fs").readlinkSync("/proc/self/ns/pid")) ?? "",
  };
}

/**
 * Whether a record was written here since the last boot, here before a restart, or on another
 * machine or container.
 */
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
