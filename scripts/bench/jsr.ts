// A stand-in for JSR on loopback. It serves this checkout's source as one published version.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { fromRoot } from "../support/project.ts";
import config from "../../deno.json" with { type: "json" };

/** What to import, and the variables that point Deno at the stand-in. */
export interface StandIn extends AsyncDisposable {
  specifier: string;
  env: Record<string, string>;
}

/** Starts the stand-in. */
export function serveAsJsr(): StandIn {
  const { name, version, exports, imports } = config;
  const sources = readdirSync(fromRoot("src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts")).map((file) => `src/${file}`);
  const files = new Map<string, string>();
  const manifest: Record<string, unknown> = {};
  for (const path of ["mod.ts", "cli.ts", "LICENSE", ...sources]) {
    // JSR writes the import map into the files as it publishes them.
    const text = readFileSync(fromRoot(path), "utf8").replace(
      /(?<=from "|import\(")[\w-]+(?=")/g,
      (bare) => (imports as Record<string, string>)[bare] ?? bare,
    );
    files.set(`/${name}/${version}/${path}`, text);
    const checksum = `sha256-${createHash("sha256").update(text).digest("hex")}`;
    manifest[`/${path}`] = { size: new Blob([text]).size, checksum };
  }
  files.set(`/${name}/meta.json`, JSON.stringify({ versions: { [version]: {} } }));
  files.set(`/${name}/${version}_meta.json`, JSON.stringify({ manifest, exports }));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen(): void {} }, (request) => {
    const { pathname } = new URL(request.url);
    const type = pathname.endsWith(".ts") ? "text/typescript" : "application/json";
    return new Response(files.get(pathname), {
      status: files.has(pathname) ? 200 : 404,
      headers: { "content-type": type },
    });
  });
  return {
    specifier: `jsr:${name}@${version}`,
    env: { JSR_URL: `http://127.0.0.1:${server.addr.port}/` },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
