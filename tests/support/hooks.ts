import { writeFile } from "../../scripts/support/project.ts";
import { answerHook } from "../../src/hooks/mod.ts";

const HANDLERS = [
  "sessionStart",
  "prompt",
  "subagentStart",
  "beforeTool",
  "afterTool",
  "stop",
  "subagentStop",
  "beforeCompact",
  "sessionEnd",
];

/** The command that runs a hook with this handler, or these handlers, given as code. */
export function hook(runtime, dir, handler, options = "", imports = "") {
  const code = `import { runHook } from "${runtime.url("src/hooks/mod")}"; ${imports}
    await runHook({ plugin: "terse", ${options} }, ${handler});`;
  return [...runtime.argv, writeFile(dir, "hook.mjs", code)];
}

/** Sends a payload through the pipeline with `decide` as every handler. `seen` is what that was given. */
export async function send(input, { env, attended, decide = () => {}, ...given } = {}) {
  const seen = [];
  const handler = (context) => (seen.push(context), decide(context));
  const handlers = Object.fromEntries(HANDLERS.map((name) => [name, handler]));
  const reply = await answerHook({ plugin: "p", ...given }, handlers, {
    input,
    attended,
    env: { HOME: "/h", ...env },
  });
  return { stderr: "", ...reply, seen, tools: seen.map(({ tool }) => tool) };
}

/** The tools that a guard is given for this call. */
export async function toolsFor(tool_name, tool_input, env) {
  const { tools, stderr } = await send(
    { hook_event_name: "PreToolUse", cwd: "/p", tool_name, tool_input },
    { env },
  );
  if (stderr) throw new Error(stderr);
  return tools;
}

/** `actual`, cut down to the keys that `expected` has. An empty object stands for itself. */
export function partOf(actual, expected) {
  const keys = actual && expected?.constructor === Object ? Object.keys(expected) : [];
  if (keys.length === 0) return actual;
  return Object.fromEntries(keys.map((key) => [key, partOf(actual[key], expected[key])]));
}

/** The hosts for which we write a file that runs the hook. They share one form. */
export const IN_PROCESS = ["opencode", "kilo-code", "pi"];
export const inProcess = (value) => Object.fromEntries(IN_PROCESS.map((host) => [host, value]));
