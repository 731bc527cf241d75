// A plugin with every handler, which notes what each is given. It is copied beside the installed package.

import { appendFileSync } from "node:fs";
import process from "node:process";
import { runHook } from "is-ai-agent/hooks";
import { save } from "./witness.mjs";

const [, folder, owner] = process.argv.slice(2);

function noted(decide = () => {}) {
  return (context) => {
    const { host, event, tool, resumed, input } = context;
    appendFileSync(
      `${folder}/calls.jsonl`,
      `${JSON.stringify({ host: host.id, event, ...tool, resumed })}\n`,
    );
    const name = [
      owner,
      event,
      tool?.name,
      tool?.command?.includes("exit 3") && "failed",
      resumed && "resumed",
    ];
    save(folder, name.filter(Boolean).join("-"), {
      stdin: input,
      event,
      kind: tool?.kind,
    });
    console.log("this must not spoil the answer");
    return decide(context);
  };
}

const withContext = ({ event }) => ({ context: `context-on-${event}` });

await runHook({ plugin: "guard" }, {
  sessionStart: noted(withContext),
  prompt: noted(withContext),
  beforeTool: noted((context) => {
    const { command, path, kind, name } = context.tool;
    if (kind === "mcp" && name.endsWith("drop_table")) return { deny: "reason-for-mcp-denial" };
    const isForbidden = (command ?? path)?.includes("forbidden");
    return isForbidden ? { deny: 'reason-for-denial "quoted"' } : withContext(context);
  }),
  afterTool: noted(withContext),
  stop: noted(({ resumed }) => resumed ? null : { resume: "reason-to-resume" }),
  subagentStart: noted(),
  subagentStop: noted(),
  sessionEnd: noted(),
});
