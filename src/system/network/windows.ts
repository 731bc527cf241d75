import { toolOutput } from "../processes/tools.ts";
import { windowsTool } from "../processes/windows.ts";
import { hostOf, type Listener, type SocketReader } from "./listener.ts";

/** Reads the output of `netstat -ano`. States are translated, but only a listener has no remote port. */
export function parseNetstat(output: string): Listener[] {
  return [...output.matchAll(/^ *TCP +(\S+):(\d+) +\S+:0 .* (\d+)\s*$/gm)]
    .map(([, host = "", port, pid]) => ({
      pid: Number(pid),
      host: hostOf(host),
      port: Number(port),
    }));
}

function listeners(): Listener[] {
  return parseNetstat(toolOutput(windowsTool("netstat.exe"), ["-ano"]));
}

export const windows: SocketReader = {
  listeners,
  ports: () => listeners().map(({ port }) => port),
};
