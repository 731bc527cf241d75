// What a program can rely on, read from a build. tests/fixtures/released holds a release's.

import { under } from "./fake_agent.ts";
import { exec, PATHS } from "./processes.ts";

/** Every key of a JSON value as a path, in order, with the type of its value. */
export function shapeOf(value, path = "") {
  if (Array.isArray(value)) {
    return [...new Set([`${path}: array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))])];
  }
  if (value === null) return [path];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => shapeOf(item, `${path}.${key}`));
}

/** The exit status of a command line, and the shape of the JSON that it prints. */
export async function outcomeOf(cli, { args, env }, dir) {
  const server = "require('http').createServer().listen(0, '127.0.0.1', function () {" +
    "console.log('http://127.0.0.1:' + this.address().port) })";
  const words = args.split(" ").filter(Boolean)
    .flatMap((word) => word === "SERVER" ? [PATHS.node, "-e", server] : word);
  const { code, stdout, stderr } = await exec(under("codex", [...cli, ...words]), {
    cwd: dir,
    env: { IS_AI_AGENT_STATE_DIR: `${dir}/state`, ...env },
  });
  const line = (stdout || stderr).split("\n")[0];
  const json = /^[{[]/.test(line) ? JSON.parse(line) : undefined;
  // Whoever runs the tests may be an agent, and so an ancestor.
  const shape = json ? shapeOf(json).filter((key) => !key.startsWith(".ancestors[]")) : [];
  return { status: code, shape, errorCode: json?.error?.code };
}
