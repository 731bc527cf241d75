import { readFileSync } from "node:fs";
import { fromRoot } from "../../scripts/support/project.ts";

/** The code of each block in this language on a page. */
export function codeBlocks(page, language) {
  const blocks = readFileSync(fromRoot(page), "utf8").matchAll(/^```(\w+).*\n([^]*?)^```/gm);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}
