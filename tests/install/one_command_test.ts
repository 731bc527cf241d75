// `hooks install` with no file, `--check`, `hooks try`, and the fetching of peers.

import { assert, assertEquals, assertMatch } from "@std/assert";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { which } from "../../scripts/support/project.ts";
import { PEERS } from "../../src/install/peers.ts";
import manifest from "../../package.json" with { type: "json" };
import { BUNDLE, CLAUDE, decisionOf, GUARD, testGuarded } from "../support/guarded.ts";
import { exec, fromRoot, PATHS, writeFile } from "../support/processes.ts";

testGuarded("with no guard it writes the starter, and never overwrites one", async (project) => {
  rmSync(join(project.root, "guard.mjs"));
  project.write("CLAUDE.md", "");
  const before = project.files();
  assertMatch((await project.hooks(["install", "--dry-run"])).stdout, /would write guard.mjs/);
  assertEquals([(await project.hooks(["install", "--check"])).code, project.files()], [1, before]);

  const { stdout } = await project.hooks(["install"], join(project.root, "web"));
  assertMatch(stdout, /wrote \S.*guard\.mjs[^]*check with: npx is-ai-agent hooks doctor\n$/);
  assertEquals(decisionOf(await project.call(join(project.root, CLAUDE), "git push -f")), "deny");
  assertEquals([await project.doctor(), (await project.hooks(["install", "--check"])).code], [
    [0],
    0,
  ]);

  await project.hooks(["uninstall", "guard.mjs"]);
  for (const text of ["// not a guard\n", GUARD]) {
    project.write("guard.mjs", text);
    const { code } = await project.hooks(["install"]);
    assertEquals([code, project.read("guard.mjs")], [text === GUARD ? 0 : 2, text]);
  }

  await project.hooks(["install", "--user", "--host", "claude-code"]);
  assertMatch(readFileSync(join(project.home, "guard.mjs"), "utf8"), /hooks install --user/);
  assertEquals(decisionOf(await project.call(join(project.home, CLAUDE), "git push -f")), "deny");
});

testGuarded(
  "with no file it installs each guard again, for the same hosts and runtime",
  async (project) => {
    const PATH = project.pathWith({ node: PATHS.node, bun: PATHS.bun });
    const hooks = (...args) => project.hooks(args, project.root, { PATH });
    project.write("web/second.ts", GUARD);
    await hooks(
      "install",
      "guard.mjs",
      "--host",
      "claude-code",
      "--host",
      "opencode",
      "--runtime",
      "bun",
    );
    await hooks("install", "web/second.ts", "--host", "codex");
    const installed = project.files();
    assertMatch(project.read(CLAUDE), /"command": "bun /);
    // A host that only this machine has is not added.
    mkdirSync(join(project.home, ".qwen"));
    project.write(BUNDLE, "");
    rmSync(join(project.root, ".agent-guards/web-second.cjs"));
    const damaged = project.files();
    const { code, stdout } = await project.hooks(["install", "--check"]);
    assertEquals([code, stdout.match(/would write/g).length, project.files()], [1, 2, damaged]);
    assertMatch(stdout, /commit: npx is-ai-agent hooks install\n$/);
    assertEquals([(await hooks("install")).code, project.files()], [0, installed]);
    // It needs neither Bun nor Codex's approval.
    assertEquals((await project.hooks(["install", "--check"])).code, 0);
    assertMatch((await project.hooks(["install"])).stderr, /bun.*not found. Give --runtime/);

    renameSync(join(project.root, "guard.mjs"), join(project.root, "web/moved.mjs"));
    const advice = /gone\n {2}Fix: put it back, or .* hooks uninstall guard.mjs\n/;
    assertMatch((await hooks("doctor")).stdout, advice);
    assertEquals([(await hooks("install")).code, existsSync(join(project.root, "guard.mjs"))], [
      2,
      false,
    ]);
  },
);

testGuarded(
  "hooks try gives each guard's answer, and runs and changes nothing",
  async (project) => {
    assertMatch((await project.hooks(["try", "ls"])).stderr, /no guard is installed/);
    await project.install("codex");
    const before = project.files();
    const answer = async (line) => {
      const { code, stdout } = await project.hooks(["try", line]);
      return [code, stdout];
    };
    assertEquals(await answer("forbidden"), [1, "deny: guard.mjs\n  reason-for-denial\n"]);
    assertEquals(await answer("asked"), [1, "ask: guard.mjs\n  reason-for-asking\n"]);
    assertEquals(await answer("old"), [0, "rewrite: guard.mjs\n  new\n"]);
    assertEquals(await answer(": > a; $(: > b) `: > c` '\"\nEND\n: > d"), [0, "pass: guard.mjs\n"]);
    assertEquals(project.files(), before);
  },
);

/** A registry on loopback with these packages, each with an install script that leaves a trace. */
async function serveRegistry(names, folder, trace) {
  const tarballs = {};
  for (const name of names) {
    cpSync(fromRoot("node_modules", name), join(folder, name, "package"), { recursive: true });
    const own = JSON.parse(readFileSync(fromRoot("node_modules", name, "package.json"), "utf8"));
    writeFile(folder, `${name}/package/package.json`, {
      ...own,
      scripts: { install: `: > '${trace}'` },
    });
    await exec(["tar", "czf", "a.tgz", "package"], { cwd: join(folder, name) });
    tarballs[name] = readFileSync(join(folder, name, "a.tgz"));
  }
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const [, name, file] = new URL(url).pathname.split("/");
    if (!tarballs[name]) return new Response("{}", { status: 404 });
    const { version } = PEERS[name];
    const entry = { name, version, hasInstallScript: true, dist: { tarball: `${url}/a.tgz` } };
    return file
      ? new Response(tarballs[name])
      : Response.json({ name, versions: { [version]: entry } });
  });
}

testGuarded(
  "missing peers are fetched once, from the user's registry into the user's cache",
  async (project) => {
    for (const [name, { version }] of Object.entries(PEERS)) {
      assertEquals(version, manifest.devDependencies[name]);
    }
    const names = ["jsonc-parser", "smol-toml", "unbash"];
    for (const name of names) rmSync(join(project.root, "node_modules", name));
    rmSync(join(project.root, "guard.mjs"));
    const PATH = project.pathWith({ node: PATHS.node, npm: which("npm"), sh: "/bin/sh" });
    const install = () =>
      project.hooks(["install", "--host", "claude-code"], project.root, { PATH });
    const trace = join(project.home, "script-ran");
    const listing = () =>
      [".", "node_modules"].map((it) => readdirSync(join(project.root, it)).sort());
    const [top, packages] = listing();

    let registry = await serveRegistry([], project.home, trace);
    writeFile(project.home, ".npmrc", `registry=http://127.0.0.1:${registry.addr.port}/\n`);
    await registry.shutdown();
    assertMatch(
      (await install()).stderr,
      /^is-ai-agent: cannot fetch .*run: npm install -D -E jsonc-parser@[\d.]+ smol-toml@\S+ unbash@\S+\n$/,
    );
    assertEquals(listing(), [top, packages]);

    registry = await serveRegistry(names, join(project.home, "registry"), trace);
    writeFile(project.home, ".npmrc", `registry=http://127.0.0.1:${registry.addr.port}/\n`);
    const { code, stderr } = await install().finally(() => registry.shutdown());
    assertEquals(code, 0, stderr);
    assertMatch(
      stderr,
      /^Fetched jsonc-parser@[\d.]+, smol-toml@\S+, unbash@\S+ into .*\.cache\/is-ai-agent\n$/,
    );
    assertEquals(listing(), [[...top, ".agent-guards", ".claude", "guard.mjs"].sort(), packages]);
    assert(!existsSync(trace));
    assertEquals(decisionOf(await project.call(join(project.root, CLAUDE), "git push -f")), "deny");
    const again = await install();
    assertEquals([again.code, again.stderr], [0, ""]);
  },
);
