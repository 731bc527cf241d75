import { runServer } from "../../background/mod.ts";
import { warn, write } from "../../system/runtime/stdio.ts";
import { attempt } from "../../util/errors.ts";
import { jsonLine } from "../../util/text.ts";
import { sleep } from "../../util/time.ts";
import type { Args } from "../args.ts";
import { runOptions } from "./options.ts";
import { checkCommandFor, serverJson, serverText } from "./report.ts";

/**
 * We pass these signals on by dying of them too. Any other would make the runtime start a debugger
 * or report a crash, so it becomes the status 128 + n.
 */
const SIGNALS_TO_DIE_BY = [
  "SIGINT",
  "SIGTERM",
  "SIGHUP",
  "SIGQUIT",
  "SIGKILL",
  "SIGUSR2",
  "SIGALRM",
];

/** A shell ends a loop on Ctrl-C only if the signal itself ended the command. */
async function dieBy(signal: string): Promise<void> {
  if (!SIGNALS_TO_DIE_BY.includes(signal)) return;
  attempt(() => globalThis.process.kill(globalThis.process.pid, signal));
  await sleep(100);
}

/** `is-ai-agent run`. */
export async function runCommand(args: Args, isJson: () => boolean): Promise<number> {
  const result = await runServer(runOptions(args));
  if (result.outcome === "ended") {
    if (result.signal) await dieBy(result.signal);
    return result.exitStatus;
  }
  const { server } = result;
  if (args.flags.has("with-agent") && !server.withAgent) {
    const cause = result.outcome === "started"
      ? "no agent's process is in sight"
      : "it was started without one";
    warn(
      `is-ai-agent: the server will not stop with the agent, since ${cause}. It expires: ${
        server.expiresAt ?? "never"
      }`,
    );
  }
  const already = result.outcome === "already-running";
  write(
    "stdout",
    isJson()
      ? jsonLine({
        ...serverJson(server),
        already_running: already,
        check_command: checkCommandFor(server),
      })
      : serverText(server, already ? "is already running" : "started in the background"),
  );
  return 0;
}
