// Projects with faults that need more than a plain server: routes, workspaces, caches and other languages.

import { BROKEN_CLIENT, CLIENT, type Faulty, page, pythonProject } from "./faults.ts";

export const WORD = "export const word = () => 'hello';\n";

/** The faults of a module that exports `word`. */
export function moduleFaults(file: string, missing: string): Faulty["faults"] {
  return {
    syntax: [file, `${WORD}const broken = ;\n`],
    import: [file, `import "./${missing}";\n${WORD}`],
    "run-time": [file, "export const word = () => nowhere();\n"],
  };
}

/** A server that logs its requests, and has a clock in its page. */
function loggingProject(name: string, dev: string, server: string): Faulty {
  return {
    name,
    dev,
    files: {
      "server.js": `import { readFileSync } from "node:fs";
import { word } from "./lib.js";
const home = () => \`${page("/client.js", "${word()} ${new Date().toISOString()}")}\`;
const client = () => readFileSync("public/client.js", "utf8");
${server}\n`,
      "lib.js": WORD,
      "public/client.js": CLIENT,
    },
    faults: {
      ...moduleFaults("lib.js", "missing.js"),
      browser: ["public/client.js", BROKEN_CLIENT],
    },
    missing: ["missing.js", "export {};\n"],
    withEnv: [["lib.js", wordFrom("process.env.WORD")], "WORD=HELLO\n"],
  };
}

const svelte = (code: string, markup = "<p>{word}</p>"): string =>
  `<script>\nimport { onMount } from "svelte";\nconst word = "hello";\n${code}\n</script>\n${markup}\n`;
const ABOUT = "src/routes/about/+page.svelte";

const angular = (code: string, member = ""): string =>
  `import { Component } from "@angular/core";
${code}
@Component({ selector: "app-root", templateUrl: "./app.html" })
export class App {
  word = "hello";
  ${member}
}\n`;

/** A module that throws unless this expression is a string. */
const wordFrom = (variable: string): string =>
  `export const word = () => ${variable}.toLowerCase();\n`;
const reactWord = (code: string): string =>
  `export function Word() {\n  ${code}\n  return <p>hello</p>;\n}\n`;

const PYTHON_WORD = 'def word():\n    return "hello"\n';
const go = (before: string, body = 'return "hello"'): string =>
  `package main\n${before}\nfunc word() string { ${body} }\n`;

export const FRAMEWORKS: readonly Faulty[] = [
  {
    name: "workspace",
    isVite: true,
    dev: "vite",
    folder: "apps/web",
    links: { "node_modules/@app/ui": "packages/ui" },
    dependencies: { "@app/ui": "*" },
    files: {
      "apps/web/index.html": '<script type="module" src="/src/main.js"></script>',
      "apps/web/src/main.js": 'import { word } from "@app/ui";\ndocument.body.append(word());\n',
      "packages/ui/package.json":
        '{ "name": "@app/ui", "type": "module", "exports": "./index.ts" }',
      "packages/ui/index.ts": WORD,
    },
    faults: moduleFaults("packages/ui/index.ts", "missing.js"),
    withEnv: [["packages/ui/index.ts", wordFrom("import.meta.env.VITE_WORD")], "VITE_WORD=HELLO\n"],
    missing: ["packages/ui/missing.js", "export {};\n"],
  },
  {
    name: "sveltekit",
    isVite: true,
    dev: "vite dev",
    page: "about",
    files: {
      "vite.config.js":
        'import { sveltekit } from "@sveltejs/kit/vite";\nexport default { plugins: [sveltekit()] };\n',
      "src/app.html": "<head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body>",
      "src/routes/+page.svelte": "<p>home</p>\n",
      [ABOUT]: svelte(""),
    },
    faults: {
      syntax: [ABOUT, svelte("const broken = ;")],
      import: [ABOUT, svelte('import "./missing.js";')],
      "run-time": [ABOUT, svelte("nowhere();")],
      template: [ABOUT, svelte("", "<p>{word</p>")],
      browser: [ABOUT, svelte("onMount(() => nowhere());")],
    },
    missing: ["src/routes/about/missing.js", "export {};\n"],
  },
  {
    name: "angular",
    dev: "ng serve",
    isStatic: true,
    // It needs an older TypeScript than the other projects have.
    packages: [
      "@angular/build@22.3.2",
      "@angular/cli@22.3.2",
      "typescript@6.0",
      "rxjs@7",
      "tslib@2",
    ]
      .concat(
        ["core", "common", "compiler", "compiler-cli", "platform-browser"].map((name) =>
          `@angular/${name}@22.3.4`
        ),
      ),
    files: {
      "angular.json": JSON.stringify({
        version: 1,
        cli: { analytics: false },
        projects: {
          app: {
            projectType: "application",
            root: "",
            sourceRoot: "src",
            architect: {
              build: {
                builder: "@angular/build:application",
                options: {
                  browser: "src/main.ts",
                  tsConfig: "tsconfig.json",
                  optimization: false,
                  sourceMap: true,
                },
              },
              serve: {
                builder: "@angular/build:dev-server",
                options: { buildTarget: "app:build" },
              },
            },
          },
        },
      }),
      "tsconfig.json": JSON.stringify({
        compilerOptions: { target: "ES2022", module: "preserve", skipLibCheck: true },
        files: ["src/main.ts"],
      }),
      "src/index.html": '<head><base href="/"></head><body><app-root></app-root></body>',
      "src/main.ts": `import { bootstrapApplication } from "@angular/platform-browser";
import { App } from "./app";
bootstrapApplication(App).catch((error) => console.error(error));\n`,
      "src/app.ts": angular(""),
      "src/app.html": "<p>{{ word }}</p>\n",
    },
    faults: {
      syntax: ["src/app.ts", angular("const broken = ;")],
      import: ["src/app.ts", angular('import "./missing";')],
      template: ["src/app.html", "<p>{{ nowhere }}</p>\n"],
      browser: ["src/app.ts", angular("declare const nowhere: () => void;", "other = nowhere();")],
    },
    missing: ["src/missing.ts", "export {};\n"],
  },
  loggingProject(
    "express",
    "node --env-file=.env --watch server.js",
    `import express from "express";
import morgan from "morgan";
express().use(morgan("dev"), express.static("public")).get("/", (_, response) => response.send(home()))
  .listen(3000, () => console.log("http://localhost:3000/"));`,
  ),
  loggingProject(
    "fastify",
    "node --env-file=.env --watch server.js",
    `import fastify from "fastify";
await fastify({ logger: true })
  .get("/", (_, reply) => reply.type("text/html").send(home()))
  .get("/client.js", (_, reply) => reply.type("text/javascript").send(client()))
  .listen({ port: 3000 });`,
  ),
  {
    name: "mkdocs",
    dev: "mkdocs serve --livereload",
    isStatic: true,
    pythonPackages: ["mkdocs==1.6.1"],
    files: {
      "mkdocs.yml": "site_name: a\ntheme:\n  name: null\n  custom_dir: theme\nwatch: [theme]\n",
      "docs/index.md": "hello\n",
      "docs/client.js": CLIENT,
      "theme/main.html": page("/client.js", "{{ page.content }}"),
    },
    faults: {
      syntax: ["mkdocs.yml", "site_name: [\n"],
      import: ["theme/main.html", page("/client.js", 'hello {% include "missing.html" %}')],
      "run-time": ["theme/main.html", page("/client.js", "hello {{ nowhere() }}")],
      template: ["theme/main.html", page("/client.js", "{% if %}")],
      browser: ["docs/client.js", BROKEN_CLIENT],
    },
    missing: ["theme/missing.html", "<p></p>\n"],
  },
  {
    name: "streamlit",
    dev:
      "streamlit run app.py --server.headless true --server.address 127.0.0.1 --browser.gatherUsageStats false",
    pythonPackages: ["streamlit==1.69.0"],
    files: {
      "app.py": "import streamlit\nfrom lib import word\nstreamlit.write(word().upper())\n",
      "lib.py": PYTHON_WORD,
    },
    faults: {
      syntax: ["app.py", "broken = (\n"],
      import: ["lib.py", `import missing\n${PYTHON_WORD}`],
      "run-time": ["lib.py", "def word():\n    return nowhere()\n"],
    },
    missing: ["missing.py", ""],
  },
  {
    name: "go",
    dev: "go run .",
    fromCondaForge: "go-nocgo=1.25",
    files: {
      "go.mod": "module app\n\ngo 1.22\n",
      "main.go": `package main
import ("log"; "net/http")
func main() {
	log.SetFlags(log.Lshortfile)
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { log.Print("serving"); w.Write([]byte(word())) })
	log.Print("listening on http://127.0.0.1:8080/")
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}\n`,
      "lib.go": go(""),
    },
    faults: {
      syntax: ["lib.go", go("var broken = ")],
      import: ["lib.go", go('import _ "app/missing"')],
      "run-time": ["lib.go", go("var words []string", "return words[1]")],
    },
    missing: ["missing/missing.go", "package missing\n"],
  },
  {
    name: "tsc-beside",
    dev: `concurrently 'tsc -w --preserveWatchOutput' 'node --env-file=.env out/server.js'`,
    isStatic: true,
    build: ["sh", "-c", "git init -q && npx tsc"],
    files: {
      ".gitignore": "out\n.env\n",
      "tsconfig.json": JSON.stringify({
        compilerOptions: { outDir: "out", rootDir: "src", module: "nodenext", types: [] },
      }),
      "src/node.d.ts": 'declare module "node:http";\ndeclare const process: any;\n',
      "src/server.ts": `import { createServer } from "node:http";
import { word } from "./lib.js";
createServer((_: unknown, response: any) => {
  try {
    response.end(word());
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
}).listen(3000, () => console.log("http://localhost:3000/"));\n`,
      "src/lib.ts": WORD,
    },
    faults: {
      ...moduleFaults("src/lib.ts", "missing.js"),
      "run-time": ["src/lib.ts", "export const word = () => process.nowhere();\n"],
    },
    missing: ["src/missing.ts", "export {};\n"],
    withEnv: [["src/lib.ts", wordFrom("process.env.WORD")], "WORD=HELLO\n"],
  },
  {
    name: "next-env",
    dev: "next dev",
    files: {
      ".gitignore": ".next\n.env\n",
      "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;\n",
      "app/page.js": 'import { word } from "../lib.js";\nexport default () => <p>{word()}</p>;\n',
      "lib.js": WORD,
    },
    faults: moduleFaults("lib.js", "missing.js"),
    missing: ["missing.js", "export {};\n"],
    withEnv: [["lib.js", wordFrom("process.env.WORD")], "WORD=HELLO\n"],
  },
  {
    name: "storybook",
    dev: "storybook dev --port 6006 --ci --disable-telemetry --no-version-updates",
    page: "iframe.html?id=word--plain",
    packages: ["storybook", "@storybook/react-vite"].map((name) => `${name}@11.0.5`)
      .concat("react@19.3.1", "react-dom@19.3.1", "vite@8.4.5"),
    files: {
      ".storybook/main.js":
        'export default { stories: ["../src/*.stories.jsx"], framework: "@storybook/react-vite" };\n',
      "src/Word.stories.jsx": `import { Word } from "./Word.jsx";
export default { title: "Word", component: Word };
export const Plain = {};\n`,
      "src/Word.jsx": reactWord(""),
    },
    faults: {
      syntax: ["src/Word.jsx", reactWord("const broken = ;")],
      import: ["src/Word.jsx", `import "./missing.js";\n${reactWord("")}`],
      "run-time": ["src/Word.jsx", reactWord("nowhere();")],
    },
    missing: ["src/missing.js", "export {};\n"],
    withEnv: [
      ["src/Word.jsx", reactWord("import.meta.env.STORYBOOK_WORD.length.toFixed();")],
      "STORYBOOK_WORD=HELLO\n",
    ],
  },
  {
    name: "rsbuild",
    dev: "rsbuild dev",
    isStatic: true,
    packages: ["@rsbuild/core@2.3.10"],
    files: {
      "src/index.js": 'import { word } from "./lib.js";\ndocument.body.append(word());\n',
      "src/lib.js": WORD,
    },
    faults: moduleFaults("src/lib.js", "missing.js"),
    missing: ["src/missing.js", "export {};\n"],
  },
  {
    ...pythonProject("sanic", "", {
      "app.py": `from jinja2 import Environment, FileSystemLoader
from sanic import Sanic, html
from lib import word
app = Sanic("app")
app.static("/static", "static")
@app.get("/")
def home(request):
    return html(Environment(loader=FileSystemLoader("templates")).get_template("page.html").render(word=word()))\n`,
    }),
    dev: "sanic app:app --dev",
    pythonPackages: ["sanic==25.12.1", "jinja2==3.1.6"],
  },
];
