// Small projects with a file to break, for trying `check` beside real programs.

/** One project. */
export interface Editable {
  name: string;
  dev: string;
  files: Record<string, string | object>;
  /** The file that is broken and repaired. */
  source: string;
  /** Its working text, as lines. A fault is put in before the last. */
  lines: string[];
  /** Lines that break it. */
  faults: string[];
}

const SYNTAX_ERROR = "const broken = ;";
const MODULE = ["// b", "export const b = 1;"];
const IMPORTS_B = 'import { b } from "./b.js";\nconsole.log(b);\n';

export const EDITABLES: readonly Editable[] = [{
  name: "vite",
  dev: "vite",
  files: {
    "index.html": '<script type="module" src="/src/main.ts"></script>',
    "src/main.ts": 'import "./a.ts";\n',
    "src/a.ts": 'import { b } from "./b.ts";\nconsole.log(b);\n',
  },
  source: "src/b.ts",
  lines: MODULE,
  faults: [SYNTAX_ERROR, 'import "./missing.ts";'],
}, {
  name: "astro",
  dev: "astro dev",
  files: {},
  source: "src/pages/index.astro",
  lines: ["---", 'const word = "hello";', "---\n<h1>{word}</h1>"],
  faults: [SYNTAX_ERROR, "missing();"],
}, {
  name: "next",
  dev: "next dev",
  files: {
    "pages/index.js":
      'import { b } from "../lib/b.js";\nexport default function Page() { return <h1>{b}</h1>; }\n',
  },
  source: "lib/b.js",
  lines: MODULE,
  faults: [SYNTAX_ERROR, "missing();"],
}, {
  name: "webpack-dev-server",
  dev: "webpack serve --mode development",
  files: { "public/index.html": "<h1>hello</h1>", "src/index.js": IMPORTS_B },
  source: "src/b.js",
  lines: MODULE,
  faults: [SYNTAX_ERROR, 'import "./missing.js";'],
}, {
  name: "esbuild",
  dev: "esbuild src/app.js --bundle --outdir=out --watch --serve=127.0.0.1:8000 --servedir=.",
  files: { "index.html": "<h1>hello</h1>", "src/app.js": IMPORTS_B },
  source: "src/b.js",
  lines: MODULE,
  faults: [SYNTAX_ERROR, 'import "./missing.js";'],
}, {
  name: "tsc",
  dev: "tsc -w",
  files: {
    "tsconfig.json": { compilerOptions: { outDir: "out", rootDir: "src", types: [] } },
    "src/a.ts": 'import { b } from "./b.js";\nexport const a: number = b;\n',
  },
  source: "src/b.ts",
  lines: MODULE,
  faults: [SYNTAX_ERROR, 'export const count: number = "one";'],
}];

/** The source's text with a fault in it, or without one. `round` moves the fault down, and makes each text new. */
export function sourceText(
  { lines }: Editable,
  round: number,
  fault = "",
): { text: string; line: number } {
  const before = [
    ...lines.slice(0, -1),
    ...Array.from({ length: round }, (_, index) => `// ${index}`),
  ];
  return { text: `${[...before, fault, lines.at(-1)].join("\n")}\n`, line: before.length + 1 };
}
