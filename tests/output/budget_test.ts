import { assert, assertEquals } from "@std/assert";
import { script } from "../support/output.ts";
import { exec, NODE, PATHS, testInFolder, testOnRuntimes } from "../support/processes.ts";
import fc from "fast-check";

/** Builds a value from a recipe. It is sent to the child as text, since the values cannot be. */
function build({ shape, size, unit }) {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const text = unit.repeat(size);
  const shapes = {
    graph() {
      const nodes = many(12 + size % 30, () => ({ unit }));
      for (const node of nodes) Object.assign(node, nodes);
      return nodes[0];
    },
    doubling: () => many(60, () => 0).reduce((inner) => [inner, inner], []),
    wide: () =>
      Object.fromEntries(many(size, (index) => [unit + index, index % 2 ? undefined : 1e-7])),
    holes: () => new Array(2 ** 32 - 1),
    deep: () => many(size, () => 0).reduce((inner) => ({ [unit]: inner }), {}),
    endless: function endless() {
      return {
        get a() {
          return endless();
        },
        get b() {
          return { toJSON: endless };
        },
      };
    },
    string: () => unit.repeat(size * 100),
    rope: () => unit.repeat(Math.floor(5e8 / unit.length)),
    keys: () => new Map(many(50, (index) => [{ [text + index]: 1 }, new Set([text])])),
    errors: () =>
      new AggregateError(
        many(Math.min(size, 5000), () => Object.assign(new Error(unit), { hint: text })),
        unit,
      ),
    causes: () =>
      many(40, () => 0).reduce(
        (cause) =>
          Object.assign(new Error(text, { cause }), {
            name: text,
            code: text,
            loc: { file: text, line: 1 },
          }),
        null,
      ),
    odd: () => [1n << 50_000_000n, Object(text), Symbol(text), new Uint8Array(size * 100)],
  };
  return shapes[shape]();
}

const SHAPES = [
  "graph",
  "doubling",
  "wide",
  "holes",
  "deep",
  "endless",
  "string",
  "rope",
  "keys",
  "errors",
  "causes",
  "odd",
];

testInFolder(
  "no value takes a record past 256 kB, or a process past a 128 MB heap",
  async (dir) => {
    const details = fc.record({
      size: fc.integer({ min: 1, max: 100_000 }),
      unit: fc.constantFrom("x", "\n", '"', "\0", "é", "😀", "\ud800", "\u2028", "\x1b[1m"),
    });
    const recipes = SHAPES.flatMap((shape, seed) =>
      fc.sample(details, { seed, numRuns: 3 }).map((rest) => ({ shape, ...rest }))
    );
    const { file } = script(
      NODE,
      dir,
      `const build = ${build};
    const [json, text] = ["json", "text"].map((format) => createLogger({ format }));
    for (const recipe of ${JSON.stringify(recipes)}) {
      const value = build(recipe);
      json.info("kept", { value });
      json.warn(value);
      console.log(JSON.stringify(describeError(value)));
      text.error("kept", { value });
    }`,
    );
    const { code, stdout, stderr } = await exec([PATHS.node, "--max-old-space-size=128", file]);
    assertEquals(code, 0, stderr.slice(-1000));
    const records = stderr.split(/\n(?=[{\d])/);
    const descriptions = stdout.trimEnd().split("\n");
    assertEquals([records.length, descriptions.length], [3 * recipes.length, recipes.length]);
    recipes.forEach((recipe, index) => {
      const lines = [...records.slice(3 * index, 3 * index + 3), descriptions[index]];
      const sizes = lines.map((line) => new TextEncoder().encode(line).length);
      assert(Math.max(...sizes) <= 256_000, `${JSON.stringify(recipe)}: ${sizes}`);
      const [withField, asMessage] = lines.slice(0, 2).map((line) => JSON.parse(line));
      assertEquals([withField.level, withField.message, asMessage.level, typeof asMessage.time], [
        "info",
        "kept",
        "warn",
        "string",
      ]);
      if (["graph", "doubling", "holes", "endless", "rope"].includes(recipe.shape)) {
        assertEquals([withField.truncated, asMessage.truncated, JSON.parse(lines[3]).truncated], [
          true,
          true,
          true,
        ], recipe.shape);
      }
    });
  },
);

testOnRuntimes(
  "a record that fits is whole, one that does not says so, and binary data is summarised",
  async (runtime, dir) => {
    const { argv } = script(
      runtime,
      dir,
      `import { Buffer } from "node:buffer";
    const log = createLogger({ format: "json" });
    const shared = { a: 1 };
    log.info("x".repeat(250_000), { one: shared, two: shared, truncated: "mine", body: Buffer.alloc(1 << 20) });
    log.info("start " + "x".repeat(20_000_000));`,
    );
    const [{ message, one, two, truncated, body }, cut] = (await exec(argv)).stderr.trim().split(
      "\n",
    ).map((line) => JSON.parse(line));
    assertEquals([message.length, one, two, truncated, body], [
      250_000,
      { a: 1 },
      { a: 1 },
      "mine",
      "[Buffer: 1048576 bytes]",
    ]);
    assertEquals([cut.message.slice(0, 8), cut.message.at(-1), cut.truncated], [
      "start xx",
      "…",
      true,
    ]);
  },
);
