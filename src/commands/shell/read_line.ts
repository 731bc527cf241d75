// This folder follows a shell line without running it. For bash, unbash gives a tree, and walk.ts goes
// through it in the order that a shell would. It carries the states that the shell may be in, each a
// folder and some variables. A branch gives several states, and too many are merged into one that knows
// less. In each state, words.ts expands a command's words, and notebook.ts writes the command down as a
// `Run`. A script inside a command, as after `bash -c`, is walked in its place. windows_line.ts does the same
// more simply for PowerShell and cmd, and guess.ts splits what cannot be parsed. A script in another
// language than the one around it waits in a list, which this file works through.

import { windowsForm } from "../../system/runtime/paths.ts";
import { DEEPEST, textBudget, tooDeep } from "./limits.ts";
import type { LineContents, Run, Script } from "./line.ts";
import { walkBash } from "./walk.ts";
import { readWindowsScript } from "./windows_line.ts";

/** Outside quotes, only a line for PowerShell or cmd matches one of these patterns. */
const WINDOWS_SIGNS = [
  /(^|[;|&({=\n])\s*([A-Z][a-z]+(Each)?-[A-Z]\w+|(rd|del|erase|type|dir|gc|gci|ri|copy|move)\s)/,
  /(^|[;\n])\s*(\$[\w:]+\s*=|& )|\s-(Recurse|Force)\b|\s\/[sq]\s|`\r?\n|\bif\s*\(\s*[$!-]/i,
  /[\w.~*]\\[\w.*]|\b[a-z]:\\/i,
];

/** The language of a tool's line. On Windows, some hosts call every shell "Bash", so there the line decides. */
export function languageOf(line: string, toolWords: string[], cwd: string): Script["language"] {
  if (toolWords.some((word) => word === "powershell" || word === "pwsh")) return "powershell";
  if (toolWords.join("") === "powershell") return "powershell";
  if (toolWords.join("") === "cmd") return "cmd";
  if (!windowsForm(cwd)) return "bash";
  const [start = ""] = line.split(/<<-?\s*['"]?\w/, 1);
  const code = start.replace(/'[^']*'/g, "''");
  const bare = start.replace(/'[^']*'|"[^"]*"/g, "''");
  const hasVariable = /(?<!\\)\$env:|%[A-Z]{3,}%/i.test(code) &&
    !/^\s*(pwsh|powershell|cmd)\b/.test(code);
  return hasVariable || WINDOWS_SIGNS.some((sign) => sign.test(bare)) ? "powershell" : "bash";
}

function contentsOf(text: string, language: Script["language"], cwd: string): LineContents {
  const scripts: Script[] = [{ text, language, cwd, depth: 0 }];
  const contents: LineContents = { runs: [], named: [], scripts, spend: textBudget() };
  // An array's iterator also visits what is added on the way.
  for (const script of scripts) {
    if (script.depth > DEEPEST) throw tooDeep();
    if (script.language === "bash") walkBash(script, contents, !!windowsForm(cwd));
    else readWindowsScript(script, contents);
  }
  return contents;
}

/** What a line holds, if it starts in this folder. */
export function readLine(text: string, language: Script["language"], cwd: string): LineContents {
  const contents = contentsOf(text, language, cwd);
  if (language !== "bash" || !text.includes("\r\n")) return contents;
  // Bash takes a carriage return for part of a word, but a host may drop it first. So the line is also
  // read without any.
  const other = contentsOf(text.replaceAll("\r\n", "\n"), language, cwd);
  const keyOf = ({ cwd, fields }: Run): string =>
    JSON.stringify([cwd, fields.map(({ text }) => text)]);
  const seen = new Set(contents.runs.map(keyOf));
  for (const run of other.runs.filter((it) => !seen.has(keyOf(it)))) {
    contents.runs.push({ ...run, fields: run.fields.map((it) => ({ ...it, span: undefined })) });
  }
  for (const word of other.named) contents.named.push(word);
  return contents;
}
