// How a task that checks real programs ends.

import { messageOf } from "../../src/util/errors.ts";
import { withTempDir } from "./project.ts";

/** Runs `main` in a new folder. Its result is the exit status, and an error is 2: nothing was shown. */
export async function runTask(main: (dir: string) => Promise<number>): Promise<void> {
  try {
    Deno.exitCode = await withTempDir(main);
  } catch (error) {
    console.error(messageOf(error));
    Deno.exitCode = 2;
  }
}
