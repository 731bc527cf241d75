import { lsof } from "../processes/lsof.ts";
import { hostOf, type Listener, type SocketReader } from "./listener.ts";

function listeners(pids?: readonly number[]): Listener[] {
  return lsof(["-iTCP", "-sTCP:LISTEN"], pids).flatMap(({ pid, names }) =>
    names.map((name) => {
      const colon = name.lastIndexOf(":");
      return { pid, host: hostOf(name.slice(0, colon)), port: parseInt(name.slice(colon + 1)) };
    })
  );
}

export const macos: SocketReader = { listeners, ports: () => listeners().map(({ port }) => port) };
