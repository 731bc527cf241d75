// Knows what a few commands print, since lines build their paths from that output.

import type { ParsedScript } from "unbash";
import { foldersFrom } from "../../system/runtime/paths.ts";
import { has } from "../../system/runtime/project.ts";
import { type Field, joined, plainField, programIn } from "./field.ts";
import { fieldsOf, type Scope } from "./words.ts";

/** What mktemp makes, with an X for each character that it chooses. */
function temporaryPath(args: Field[], { state }: Scope): Field {
  let folder: Field | undefined;
  let template: Field | undefined;
  const usual = state.variables.get("TMPDIR")?.words[0] ?? plainField("/tmp");
  for (const [at, field] of args.entries()) {
    const { text } = field;
    if (/^-[a-z]*p$/.test(args[at - 1]?.text ?? "")) folder = field;
    else if (/^(--tmpdir=|-[a-z]*p)./.test(text)) {
      folder = plainField(text.replace(/^--tmpdir=|^-[a-z]*?p/, ""), field.isKnown);
    } else if (/^(--tmpdir|-[a-z]*t[a-z]*)$/.test(text)) folder ??= usual;
    else if (!text.startsWith("-")) template = field;
  }
  if (template && !folder) return template;
  return joined([folder ?? usual, template ?? plainField("tmp.XXXXXXXXXX")], "/");
}

/** What a substitution prints, if it is one that we know. `onMade` is told of a path that it creates. */
export function outputOf(
  { commands }: ParsedScript,
  written: string,
  scope: Scope,
  onMade: (path: Field) => void,
): Field | undefined {
  const node = commands.length === 1 ? commands[0]?.command : undefined;
  const name = node?.type === "Command" && node.prefix.length === 0 && node.name;
  if (!name || !/(^|\/)(pwd|mktemp|git|date|seq)$/.test(name.text)) return undefined;
  // With its output sent elsewhere, it gives nothing.
  if (
    node.redirects.some(({ descriptor }) =>
      descriptor?.type !== "FileDescriptor" || descriptor.value !== 2
    )
  ) {
    return undefined;
  }
  const args = node.args.flatMap((word) => word.type === "Word" ? fieldsOf(word, scope) : []);
  const line = [programIn(plainField(name.text)), ...args.map(({ text }) => text)].join(" ");
  const cwd = !scope.state.isVague && scope.state.cwd;
  if (line.split(" ", 1)[0] === "mktemp") {
    const path = temporaryPath(args, scope);
    onMade(path);
    return path;
  }
  // `date` and `seq` print digits, which cannot lead out of a folder. So the substitution counts as known.
  if (/^(date( -u)? \+(%[sYymdHMSNFT]|[\w-])+|seq( \d+)+)$/.test(line)) {
    return plainField(written.replaceAll(" ", ""));
  }
  const folder = cwd &&
    (line === "git rev-parse --show-toplevel"
      ? foldersFrom(cwd).find((it) => has(it, ".git"))
      : line === "pwd" && cwd);
  return folder ? plainField(folder) : undefined;
}
