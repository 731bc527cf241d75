import { type Ancestor, givenTree, identifyAncestors } from "./identify.ts";
import { walkProcessTree } from "../system/processes/walk.ts";

/** Where {@linkcode detectAncestors} looks. */
export interface AncestorOptions {
  /** Argument lists to use, nearest first. With these given, the live process tree is not read. */
  ancestors?: readonly (readonly string[])[] | undefined;
}

/**
 * The agents above this process, nearest first. On Linux it reads `/proc`;
 * elsewhere it makes one `ps` or PowerShell call. It never throws or prompts,
 * and never returns arguments, which can hold secrets.
 *
 * @example
 * ```ts
 * import { detectAncestors } from "@sdairs/is-ai-agent/ancestors";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(detectAncestors({ ancestors: [["bash"], ["node", "/usr/local/bin/cn"]] }), [
 *   { id: "continue", name: "Continue", pid: null, program: "cn" },
 * ]);
 * ```
 */
export function detectAncestors(options?: AncestorOptions): Ancestor[] {
  const given = options?.ancestors;
  return identifyAncestors((given ? givenTree(given) : walkProcessTree()).processes);
}
