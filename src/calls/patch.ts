// The files that a patch changes, and the text that it adds to each.

/** `*** Update File: a.ts` and the like, in the format of Codex's apply_patch. */
const FILE_LINE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)/;

/** Git's line for a file that is moved or copied, which may have no other lines. */
const GIT_LINE = /^(?:rename|copy) (?:from|to) (.*)/;

/** The file in a unified diff's `--- a/x` or `+++ b/x` line, unless that stands for no file. */
function diffFile(line: string): string[] {
  const name = line.slice(4).split("\t")[0]?.trim().replace(/^"(.*)"$/, "$1") ?? "";
  return name === "/dev/null" ? [] : [name.replace(/^[ab]\//, "")];
}

/** Each file with the lines that it gains. It is empty for text that is no patch. */
export function filesInPatch(patch: string): [path: string, added: string][] {
  const files: [string, string][] = [];
  const lines = patch.split(/\r?\n/);
  let isGitHeader = false;
  for (let index = 0; index < lines.length; index++) {
    const [line = "", next = "", hunk = ""] = lines.slice(index, index + 3);
    isGitHeader = line.startsWith("diff --git ") || (isGitHeader && !line.startsWith("@@"));
    const named = (FILE_LINE.exec(line) ?? (isGitHeader ? GIT_LINE.exec(line) : null))?.[1]?.trim();
    const current = files.at(-1);
    if (named) files.push([named, ""]);
    else if (line.startsWith("--- ") && next.startsWith("+++ ") && hunk.startsWith("@@ -")) {
      for (const path of [...diffFile(line), ...diffFile(next)]) files.push([path, ""]);
      index++;
    } else if (current && line.startsWith("+")) current[1] += `${line.slice(1)}\n`;
  }
  return files;
}

/** The new text in Cline's SEARCH and REPLACE blocks, or the `+` lines of a diff that names no file. */
export function textAddedByDiff(diff: string): string {
  const hasBlocks = /^={3,}\r?$/m.test(diff);
  let isReplacement = false;
  let added = "";
  for (const line of diff.split(/\r?\n/)) {
    if (!hasBlocks) added += line.startsWith("+") ? `${line.slice(1)}\n` : "";
    else if (/^={3,}$/.test(line)) isReplacement = true;
    else if (/^[+>]{3,} REPLACE/.test(line)) isReplacement = false;
    else if (isReplacement) added += `${line}\n`;
  }
  return added;
}
