// Tells esbuild where to find what it cannot find by itself: this package, and whatever Deno has fetched.

import type { Loader, OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from "esbuild";
import { builtin } from "../../system/runtime/builtins.ts";
import { locateModule } from "../../system/runtime/modules.ts";
import { folderOfPeer } from "../peers.ts";

const IS_SOURCE = import.meta.url.endsWith(".ts");
/** The URL of the running copy's folder. In the npm package this code is in esm/shared. */
export const OWN_ROOT: string = new URL(IS_SOURCE ? "../../../" : "../../", import.meta.url).href;

/** What a bundle's first lines import. It always comes from the running copy. */
export const RUNNER = "is-ai-agent:runner";
const OWN_NAME = /^(?:is-ai-agent|@sdairs\/is-ai-agent)(?:\/(\w+))?$/;

function ownModule(path: string): string {
  return OWN_ROOT + (IS_SOURCE ? `${path}.ts` : `esm/${path}.js`);
}

/** Throws if this copy has been bundled or compiled, so that its own files are gone. */
export function requireOwnFiles(): void {
  const url = ownModule("src/hooks/internal");
  if (!url.startsWith("file:") || builtin("fs").existsSync(new URL(url))) return;
  throw new Error(
    "this copy is one file, and cannot bundle a guard. Run the command with npx is-ai-agent",
  );
}

function found(place: string): OnResolveResult {
  if (/^https?:/.test(place)) return { path: place, namespace: "url" };
  return { path: place.startsWith("file:") ? builtin("url").fileURLToPath(place) : place };
}

/** The text of a file, which is on the web when we run from JSR. */
export async function textAt(url: string): Promise<string> {
  if (url.startsWith("file:")) return builtin("fs").readFileSync(new URL(url), "utf8");
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return await response.text();
}

async function resolvePackage(
  build: PluginBuild,
  { path, kind, importer, resolveDir }: OnResolveArgs,
): Promise<OnResolveResult | undefined> {
  // Deno's `npm:a@1/b` is `a/b` in node_modules.
  const plain = path.replace(/^(?:npm|jsr):\/?(@?[^@]+)(?:@[^/]*)?/, "$1");
  async function from(folder: string): Promise<OnResolveResult | undefined> {
    const { errors, ...result } = await build.resolve(plain, {
      kind,
      resolveDir: folder,
      pluginData: true,
    });
    return errors.length > 0 ? undefined : result;
  }
  const installed = resolveDir ? await from(resolveDir) : undefined;
  if (installed) return installed;
  const [isOwn, entry] = OWN_NAME.exec(plain) ?? [];
  if (isOwn) return found(ownModule(entry ? `src/${entry}/mod` : "mod"));
  const beside = OWN_ROOT.startsWith("file:") && await from(builtin("url").fileURLToPath(OWN_ROOT));
  if (beside) return beside;
  // ./commands only tries to import unbash, so esbuild would leave it out without a word.
  const fetched = plain === "unbash" && folderOfPeer(plain);
  if (fetched) return await from(fetched);
  const place = await locateModule(path, importer);
  return place && !/^(npm|jsr):/.test(place) ? found(place) : undefined;
}

/** The loader for a file of JavaScript or TypeScript. */
export function loaderFor(path: string): Loader {
  return /\.[cm]?([jt]sx?)$/.exec(path)?.[1] as Loader ?? "js";
}

/** The esbuild plugin that resolves and checks a guard's imports. */
export const IMPORTS: Plugin = {
  name: "is-ai-agent",
  setup(build): void {
    build.onResolve({ filter: /./ }, async (args) => {
      const { path, kind, importer, namespace, pluginData } = args;
      if (pluginData) return undefined;
      if (path === RUNNER) return found(ownModule("src/hooks/internal"));
      if (path.startsWith("node:") || builtin("module").builtinModules.includes(path)) {
        // The bundle is CommonJS, which starts sooner, so it can have no `import` statement.
        const name = path.replace(/^(node:)?/, "node:");
        return kind === "import-statement"
          ? { path: name, namespace: "builtin" }
          : { path: name, external: true };
      }
      if (/^(https?|file):/.test(path)) return found(path);
      if (!/^[./]/.test(path) && !builtin("path").isAbsolute(path)) {
        return await resolvePackage(build, args);
      }
      return namespace === "url" ? found(new URL(path, importer).href) : undefined;
    });
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
    build.onLoad({ filter: /./, namespace: "url" }, async ({ path }) => ({
      contents: await textAt(path),
      loader: path.endsWith(".json") ? "json" : loaderFor(path),
    }));
  },
};
