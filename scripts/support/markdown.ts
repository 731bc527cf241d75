// Generated parts of the docs.

import { extname } from "node:path";
import { capture } from "./project.ts";

/** These texts as code, with commas between them. */
export function code(...texts: readonly string[]): string {
  return texts.map((text) => `\`${text}\``).join(", ");
}

/** A table that `deno fmt` leaves unpadded, so that a changed row is a one-line diff. */
export function markdownTable(head: readonly string[], rows: readonly string[][]): string {
  return [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

/** `page` with new content between its two `<!-- name -->` comments. */
export function withSection(page: string, name: string, content: string): string {
  const open = `<!-- generated:${name} -->`;
  const close = `<!-- /generated:${name} -->`;
  const start = page.indexOf(open);
  const end = page.indexOf(close);
  if (start < 0 || end < start) throw new Error(`the page has no ${open} … ${close}`);
  return `${page.slice(0, start)}${open}\n\n<!-- deno-fmt-ignore -->\n${content}\n\n${
    page.slice(end)
  }`;
}

/** `text` as `deno fmt` would leave it in `file`. */
export function formatted(file: string, text: string): Promise<string> {
  return capture([Deno.execPath(), "fmt", "--ext", extname(file).slice(1), "-"], { input: text });
}
