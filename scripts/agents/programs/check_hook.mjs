// The stop hook of docs/recipes.md.

import { runHook } from "is-ai-agent/hooks";
import { checkServer, getServer } from "is-ai-agent/background";

export const options = { plugin: "check-edits" };

export const handlers = {
  async stop({ cwd, resumed }) {
    const where = { cwd: cwd ?? "." };
    const server = getServer(where);
    if (resumed || !server?.running || !server.background) return;
    // Most hosts wait 60 s for a hook.
    const { ok, settled, responses, problems } = await checkServer({ ...where, timeoutMs: 45_000 });
    // If the check cannot tell, the agent would have nothing to repair.
    if (ok || !settled) return;
    const lines = [
      ...problems.map(({ file, line, column, message, text }) =>
        file ? `${file}:${line}:${column} ${message}` : text
      ),
      ...responses.map(({ url, status, error }) => `GET ${url} ${status ?? error}`),
    ];
    return { resume: `The dev server is not ok:\n${lines.join("\n")}` };
  },
};

await runHook(options, handlers);
