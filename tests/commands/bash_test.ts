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
    .raw`a -rf --x=1 'a␣b' "c␣d" e\␣f {a,b}c {1..3} x{a,{b,c}} {a} "{a,b}" ~/x "~" $HOME/y "$PWD" $'\x41\n' '' "\$x" \* '#' a#b é $v "$v" "$v/x" $w "¤{w}" "¤{v:-d}" "$t/a" "$top" "$1"`
    .split(" ").map((text) => text.replaceAll("␣", " ").replace("¤", "$")),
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
  ...[
    "v=one",
    "v='p q'",
    "v=",
    "v=$v$w",
    "v+=x",
    "w=$v",
    "export v=e",
    "read v <<< r",
    "unset w",
    "((v=3))",
  ]
    .map((assignment) => (a, b) => `${a}\n${assignment}; ${b}`),
  (a, b) => `{ ${a}\n} && v=yes; ${b}`,
  (a, b) => `(v=inner; ${a}\n); ${b}`,
  (a, b) => `for v in a 'b c'; do ${a}\nw=$v; done; ${b}`,
  (a, b) => `for w in 1 2; do v=early; { ${a}\n} || break; v=late; done; ${b}`,
  (a, b) => `g${a.length}() { local v=own; w=set; ${a}\n}; g${a.length} arg; ${b}`,
  (a) => `v=given bash -c ${quoted(a)} _ first`,
  (a) => `t=$(mktemp -d); top=$(git rev-parse --show-toplevel); ${a}`,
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
  await exec(["git", "init", "-q"], { cwd: dir });
  let total = 0;
  let followed = 0;
  await fc.assert(
    fc.asyncProperty(line, async (rest) => {
      const command = `TMPDIR=${dir}; v=start; w=other; t=none; top=none; ${rest}`;
      const calls = writeFile(dir, "calls", "");
      await exec(["bash", "-c", command], {
        cwd: dir,
        env: { PATH: `${dir}/bin:/usr/bin:/bin`, TMPDIR: dir },
      });
      for (const call of readFileSync(calls, "utf8").split("\x1e").slice(0, -1)) {
        const [cwd, program, ...args] = call.split("\x1f").slice(0, -1);
        const listed = commandsOf({ command, cwd: dir }, program).filter((it) =>
          (it.cwd ?? cwd) === cwd
        );
        const plain = (words) => JSON.stringify(words).replace(/tmp\.\w{10}/g, "tmp.XXXXXXXXXX");
        const isExact = listed.some((it) => plain(it.args) === plain(args));
        // Where a value is not known, the command must say so with a null path.
        assert(
          isExact || listed.some(({ paths }) => paths.includes(null)),
          JSON.stringify([cwd, program, args]),
        );
        if (isExact) followed++;
        total++;
      }
    }),
    { seed: 1, numRuns: 150 },
  );
  assert(total > 150 && followed > 0.8 * total, `${followed} of ${total}`);
}, { ignore: !IS_LINUX });
