// What a release offered stays, unless the changelog says otherwise.
// Additions pass; package_test.ts compiles the released types.

import { assert, assertEquals } from "@std/assert";
import { pathToFileURL } from "node:url";
import { detect } from "../mod.ts";
import { detectHost } from "../src/hooks/mod.ts";
import { exec, fromRoot, IS_WINDOWS, NODE, testInFolder } from "./support/processes.ts";
import { outcomeOf } from "./support/surface.ts";
import config from "../deno.json" with { type: "json" };
import first from "./fixtures/released/surface.json" with { type: "json" };
import second from "./fixtures/released/surface_a38fc6d.json" with { type: "json" };

const CHANGELOG = Deno.readTextFileSync(fromRoot("CHANGELOG.md"));
/** What was released and has gone. The changelog gives the upgrade step for each. */
const REMOVED = ["--processes", "deliversContext", "formatHookOutput"];
const isKept = ({ args }) => !REMOVED.some((name) => args.includes(name));

Deno.test("the changelog names all that was removed", () => {
  assertEquals(REMOVED.filter((name) => !CHANGELOG.includes(`\`${name}\``)), []);
});

for (const released of [first, second]) {
  Deno.test(`every entry point has the exports of ${released.commit}`, async () => {
    for (const [entry, exports] of Object.entries(released.exports)) {
      assert(entry in config.exports, entry);
      for (const [name, type] of Object.entries(exports)) {
        if (REMOVED.includes(name)) continue;
        const module = await import(pathToFileURL(fromRoot(config.exports[entry])).href);
        assertEquals(typeof module[name], type, `${entry} ${name}`);
      }
    }
  });

  Deno.test(`every id and alias of ${released.commit} names what it named`, () => {
    for (const [id, aliases] of Object.entries(released.agents)) {
      for (const AI_AGENT of [id, ...aliases]) assertEquals(detect({ env: { AI_AGENT } })?.id, id);
    }
    for (const host of released.hosts) {
      assertEquals(detectHost({ host, env: { HOME: "/" } }).id, host);
    }
  });

  testInFolder(
    `every command line of ${released.commit} keeps its status and JSON keys`,
    async (dir) => {
      try {
        for (const command of released.commands.filter(isKept)) {
          const { status, shape, errorCode } = await outcomeOf(NODE.cli, command, dir);
          assertEquals([status, errorCode], [command.status, command.errorCode], command.args);
          assertEquals(command.shape.filter((key) => !shape.includes(key)), [], command.args);
          const ordered = command.shape.filter((key) => !key.includes("[]"));
          assertEquals(shape.filter((key) => ordered.includes(key)), ordered, command.args);
          // That server ends with its agent, which has just exited. The next commands need one that lasts.
          if (command.args.includes("--with-agent")) {
            await outcomeOf(NODE.cli, { ...command, args: "run --force -- SERVER" }, dir);
          }
        }
      } finally {
        await exec([...NODE.cli, "stop", "--all"], {
          env: { IS_AI_AGENT_STATE_DIR: `${dir}/state` },
        });
      }
    },
    { ignore: IS_WINDOWS },
  );
}
