import { listServers, type Server, stopServer } from "../../background/mod.ts";
import { write } from "../../system/stdio.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { escapeControls, jsonLine } from "../../util/text.ts";
import type { Args } from "../args.ts";
import { noServerText, serverJson } from "./report.ts";

function stoppedJson(server: Server): Record<string, unknown> {
  return { stopped: true, ...serverJson(server) };
}

function stoppedText({ name, pid, project }: Server): string {
  return `${escapeControls(`Stopped "${name}" (pid ${pid}) in ${project}`)}\n`;
}

async function stopAll(isJson: boolean): Promise<void> {
  const results = await Promise.allSettled(
    listServers().map(({ project, name }) => stopServer({ cwd: project, name })),
  );
  const stopped = results.flatMap((result) =>
    (result.status === "fulfilled" && result.value) || []
  );
  const text = stopped.map(stoppedText).join("") || "No server was stopped\n";
  write("stdout", isJson ? jsonLine(stopped.map(stoppedJson)) : text);
  const failure = results.find((result) => result.status === "rejected");
  if (failure) throw failure.reason;
}

/** `is-ai-agent stop`. */
export async function stopCommand({ flags }: Args, isJson: boolean): Promise<number> {
  if (flags.has("all")) {
    await stopAll(isJson);
    return 0;
  }
  const name = flags.get("name") ?? DEFAULT_NAME;
  const server = await stopServer({ name });
  const json = server ? stoppedJson(server) : { stopped: false, running: false, name };
  const text = server ? stoppedText(server) : noServerText(name);
  write("stdout", isJson ? jsonLine(json) : text);
  return 0;
}
