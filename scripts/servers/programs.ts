// Real programs, each in a small project whose `dev` script is wrapped as the docs say.

export const VERSIONS: Record<string, string> = {
  "@11ty/eleventy": "3.1.8",
  "@playwright/test": "1.66.1",
  "@sveltejs/kit": "3.7.0",
  "@sveltejs/vite-plugin-svelte": "7.4.0",
  "@tailwindcss/cli": "4.3.5",
  "@vitejs/plugin-vue": "6.1.2",
  astro: "7.5.1",
  concurrently: "10.1.0",
  esbuild: "0.28.2",
  express: "5.3.0",
  fastify: "5.12.10",
  morgan: "1.12.1",
  next: "16.5.3",
  nunjucks: "3.2.4",
  nuxt: "4.7.1",
  react: "19.3.1",
  "react-dom": "19.3.1",
  svelte: "5.63.0",
  tsx: "4.23.16",
  turbo: "2.11.14",
  typescript: "7.1.2",
  vite: "8.4.5",
  vue: "3.5.48",
  webpack: "5.114.2",
  "webpack-cli": "7.3.3",
  "webpack-dev-server": "6.4.1",
};

/** One project. */
export interface Program {
  name: string;
  /** The wrapped command. */
  dev: string;
  /** More keys for its package.json. */
  manifest?: object;
  files: Record<string, string | object>;
  /** The URLs that `run` must give, in any order. Each must answer with `hello`. */
  urls: string[];
  /** A port on which a stranger answers. */
  strangersPort?: number;
  /** A command that starts the script itself, and must pass twice. */
  driver?: string[];
  /** A source file to change, the new text, and the built file that must then hold `expected`. */
  rebuild?: { source: string; text: string; built: string; expected: string };
}

const PAGE = { "index.html": "<h1>hello</h1>" };

function turboApp(name: string, port: number): Program["files"] {
  return {
    [`apps/${name}/package.json`]: {
      name,
      scripts: { dev: `is-ai-agent run -- vite --port ${port}` },
    },
    [`apps/${name}/index.html`]: PAGE["index.html"],
  };
}

export const PROGRAMS: readonly Program[] = [{
  name: "vite",
  dev: "vite --base /app/",
  files: PAGE,
  urls: ["http://localhost:5173/app/"],
}, {
  name: "astro",
  dev: "astro dev",
  files: { "src/pages/index.astro": "<h1>hello</h1>" },
  urls: ["http://localhost:4321/"],
}, {
  name: "next",
  dev: "next dev",
  files: { "pages/index.js": "export default () => <h1>hello</h1>;" },
  urls: ["http://localhost:3000/"],
}, {
  name: "webpack-dev-server",
  dev: "webpack serve",
  files: {
    "src/index.js": "",
    "public/index.html": PAGE["index.html"],
    "webpack.config.js": `export default {
      mode: "development",
      devServer: { port: 8081, proxy: [{ context: ["/api"], target: "http://localhost:8080" }] },
    };`,
  },
  strangersPort: 8080,
  urls: ["http://localhost:8081/"],
}, {
  name: "esbuild",
  dev: "esbuild app.js --bundle --outdir=out --serve=127.0.0.1:8000 --servedir=.",
  files: { ...PAGE, "app.js": "" },
  urls: ["http://127.0.0.1:8000/"],
}, {
  name: "tailwind",
  dev: "tailwindcss --input in.css --output out.css --watch",
  files: { ...PAGE, "in.css": '@import "tailwindcss";' },
  urls: [],
  rebuild: {
    source: "index.html",
    text: '<p class="underline">',
    built: "out.css",
    expected: ".underline",
  },
}, {
  name: "turborepo",
  dev: "turbo run dev",
  manifest: { packageManager: "npm@11.0.0", workspaces: ["apps/*"] },
  files: {
    "turbo.json": { tasks: { dev: { persistent: true, cache: false } } },
    "package-lock.json": { lockfileVersion: 3, packages: {} },
    ...turboApp("web", 5181),
    ...turboApp("docs", 5182),
  },
  urls: ["http://localhost:5181/", "http://localhost:5182/"],
}, {
  name: "playwright",
  dev: "vite",
  files: {
    ...PAGE,
    "playwright.config.js":
      'export default { webServer: { command: "npm run dev", url: "http://localhost:5173/" } };',
    "a.spec.js": `import { expect, test } from "@playwright/test";
      test("it serves", async ({ request }) => {
        expect(await (await request.get("http://localhost:5173/")).text()).toContain("hello");
      });`,
  },
  driver: ["npx", "--offline", "playwright", "test"],
  urls: [],
}, {
  name: "concurrently",
  dev: 'concurrently vite "node api.js"',
  files: {
    ...PAGE,
    "api.js":
      'import http from "node:http"; http.createServer((_, res) => res.end("hello")).listen(3001);',
  },
  urls: ["http://localhost:5173/", "http://localhost:3001/"],
}, {
  name: "python",
  dev: "python3 -m http.server 8123",
  files: PAGE,
  urls: ["http://localhost:8123/"],
}];
