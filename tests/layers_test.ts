import { assert, assertEquals } from "@std/assert";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fromRoot } from "./support/processes.ts";

const RANKS = {
  util: 0,
  system: 1,
  problems: 1,
  calls: 1,
  core: 2,
  ancestors: 3,
  hooks: 4,
  commands: 4,
  output: 4,
  background: 4,
  install: 5,
  cli: 6,
};
const ROOT_LAYERS = { "mod.ts": "core", "cli.ts": "cli" };
const FILES = readdirSync(fromRoot("src"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `src/${name.replaceAll("\\", "/")}`)
  .concat(Object.keys(ROOT_LAYERS));

const layerOf = (file) => ROOT_LAYERS[file] ?? file.split("/")[1];
const codeOf = (file) =>
  readFileSync(fromRoot(file), "utf8").replace(/`\/\/ Written by[^]*?\n`;/, "").replace(
    /\/\*[^]*?\*\/|(^| )\/\/.*/gm,
    "",
  );
const IMPORTS = new Map(FILES.map((file) => [
  file,
  [...codeOf(file).matchAll(/(?:from |import[( ])"(\.[^"]+)"/g)]
    .map(([, path]) => posix.join(posix.dirname(file), path)),
]));

Deno.test("imports point down the layers, and into an entry point only through its mod.ts or internal.ts", () => {
  for (const [file, targets] of IMPORTS) {
    assert(layerOf(file) in RANKS, `${file} is in no layer`);
    for (const target of targets.filter((target) => layerOf(target) !== layerOf(file))) {
      const from = RANKS[layerOf(file)];
      const to = RANKS[layerOf(target)];
      assert(
        to === 4 ? from >= 4 && /\/(mod|internal)\.ts$/.test(target) : to < from,
        `${file} imports ${target}`,
      );
    }
  }
});

Deno.test("no file imports itself by way of others", () => {
  const cleared = new Set();
  function visit(file, trail) {
    assert(!trail.includes(file), [...trail, file].join(" -> "));
    if (!cleared.has(file)) IMPORTS.get(file).forEach((next) => visit(next, [...trail, file]));
    cleared.add(file);
  }
  for (const file of FILES) visit(file, []);
});

Deno.test("only system/ knows the runtime or the platform, and nothing imports node: statically", () => {
  const knowing =
    /\b(Deno|Bun|globals(?!\.ts)|platform(?!\.ts)|win32|darwin|isWindows|processReader|(linux|macos|windows)\.ts)\b/;
  const matching = (pattern) => FILES.filter((file) => pattern.test(codeOf(file)));
  // It names esbuild's option `platform`.
  const writers = ["src/install/bundle/bundle.ts"];
  assertEquals(matching(knowing).filter((file) => layerOf(file) !== "system"), writers);
  // It holds the text of a guard, which imports this package.
  assertEquals(matching(/^(?!import type).*(from|import) "[^.$]/m), ["src/install/starter.ts"]);
});
