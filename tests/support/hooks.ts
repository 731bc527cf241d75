import { writeFile } from "../../scripts/support/project.ts";

/** The command that runs a hook with this handler, or these handlers, given as code. */
export function hook(runtime, dir, handler, options = "") {
  const code = `import { runHook } from "${runtime.url("src/hooks/mod")}";
    await runHook({ plugin: "terse", ${options} }, ${handler});`;
  return [...runtime.argv, writeFile(dir, "hook.mjs", code)];
}
