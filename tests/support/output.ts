import { writeFile } from "../../scripts/support/project.ts";

/** A script with this body, which has every export of ./output. */
export function script(runtime, dir, body) {
  const head =
    `import { canPrompt, createLogger, describeError, reportErrors, resolveMode } from "${
      runtime.url("src/output/mod")
    }";`;
  const file = writeFile(dir, "a (b) é/main.mjs", `${head}\n${body}`);
  return { file, argv: [...runtime.argv, file] };
}
