// Runs random lines in the real bash, with programs that only record how they were called.

import { assert } from "@std/assert";
import fc from "fast-check";
import { chmodSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { commandsOf } from "../../src/commands/mod.ts";
import { exec, IS_LINUX, testInFolder, writeFile } from "../support/processes.ts";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const word = fc.constantFrom(
  ...String
    .raw`a -rf --x=1 'a␣b' "c␣d" e\␣f {a,b}c {1..3} x{a,{b,c}} {a} "{a,b}" ~/x "~" $HOME/y "$PWD" $'\x41\n' '' "\$x" \* '#' a#b é`
    .split(" ").map((text) => text.replaceAll("␣", " ")),
);
const simple = fc.tuple(
  fc.constantFrom("", "", "X=1 ", "env ", "command ", "wrap -q -- ", "2>/dev/null "),
  fc.constantFrom("yes1", "no1", '"yes1"', "y\\es1"),
  fc.array(word, { maxLength: 3 }),
).map(([before, program, args]) => before + [program, ...args].join(" "));
const FORMS = [
  ...["; ", " && ", " || ", " | ", "\n"].map((between) => (a, b) => `{ ${a}\n}${between}{ ${b}\n}`),
  (a, b) => `if ${a}\nthen ${b}\nelse cd sub; fi`,
  (a, b) => `( cd sub && ${a}\n); ${b}`,
  (a, b) => `pushd sub; ${a}\npopd; ${b}`,
  (a, b) => `cd missing; ${a}\ncd sub || ${b}`,
  (a) => `for i in 1 2; do ${a}\ndone`,
  (a) => `case a in b) ;; *) ${a}\n;; esac`,
  (a) => `f${a.length}() { ${a}\n}; cd sub; f${a.length}`,
  (a) => `: "$( ${a}\n)"`,
  (a) => `x=$( ${a}\n)`,
  (a) => `cat <( ${a}\n)`,
  (a) => `bash -c ${quoted(a)}`,
  (a) => `eval ${quoted(a)}`,
  (a) => `bash <<'E${a.length}'\n${a}\nE${a.length}\n:`,
  (a) => `echo ${quoted(a)} | bash`,
];
const { line } = fc.letrec((tie) => ({
  line: fc.oneof(
    { maxDepth: 3 },
    simple,
    {
      weight: 5,
      arbitrary: fc.tuple(fc.constantFrom(...FORMS), tie("line"), tie("line"))
        .map(([form, a, b]) => form(a, b)),
    },
  ),
}));

testInFolder("whatever bash runs, commandsOf has listed, with its folder", async (temp) => {
  const dir = realpathSync(temp);
  mkdirSync(join(dir, "sub/sub"), { recursive: true });
  const record = (status) =>
    `s=$(printf '%s\\037' "$PWD" "\${0##*/}" "$@"); printf '%s\\036' "$s" >> "${dir}/calls"; exit ${status}`;
  const programs = { yes1: record(0), no1: record(1), wrap: 'shift 2; exec "$@"' };
  for (const [name, text] of Object.entries(programs)) {
    chmodSync(writeFile(dir, `bin/${name}`, `#!/bin/sh\n${text}\n`), 0o755);
  }
  let total = 0;
  await fc.assert(
    fc.asyncProperty(line, async (command) => {
      const calls = writeFile(dir, "calls", "");
      await exec(["bash", "-c", command], { cwd: dir, env: { PATH: `${dir}/bin:/usr/bin:/bin` } });
      for (const call of readFileSync(calls, "utf8").split("\x1e").slice(0, -1)) {
        const [cwd, program, ...args] = call.split("\x1f").slice(0, -1);
        const isListed = commandsOf({ command, cwd: dir }, program).some((it) =>
          it.args.length === args.length && (it.cwd ?? cwd) === cwd &&
          it.args.every((arg, at) => arg === args[at] || (!it.cwd && args[at] === cwd))
        );
        assert(isListed, JSON.stringify([cwd, program, args]));
        total++;
      }
    }),
    { seed: 1, numRuns: 150 },
  );
  assert(total > 150);
}, { ignore: !IS_LINUX });
