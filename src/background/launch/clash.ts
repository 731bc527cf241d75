// Decides what a new run does when another is live under its name.

import { localUrls } from "../observe/urls.ts";
import type { ServerRecord } from "../store/record.ts";

/** Whether a second run asks for what the live one does: the same words, and no other port. */
function isSameCommand(live: ServerRecord, wanted: ServerRecord): boolean {
  const ports = [
    live.port,
    live.wanted_port,
    ...localUrls(live.urls.join(" ")).map(({ port }) => port),
  ];
  const { wanted_port, port_variable } = wanted;
  return JSON.stringify(live.command) === JSON.stringify(wanted.command) &&
    (wanted_port === null || ports.includes(wanted_port)) &&
    (port_variable === live.port_variable ||
      (port_variable !== null && ports.includes(port_variable)));
}

/**
 * Decides what to do when another run is live under the wanted name. `next` means to try another
 * name.
 */
export function clashVerdict(
  live: ServerRecord,
  wanted: ServerRecord,
  { mayRefuse, isSupervised, isNamed }: {
    /**
     * Whether the caller is an agent, or asked to detach. For anyone else the command always runs.
     */
    mayRefuse: boolean;
    isSupervised: boolean;
    isNamed: boolean;
  },
): "join" | "refuse" | "next" {
  if (isSupervised && !wanted.background) return "next";
  if (isSameCommand(live, wanted)) return "join";
  const isOtherScript = !isNamed && wanted.script !== null && live.script !== wanted.script;
  return mayRefuse && !isOtherScript ? "refuse" : "next";
}
