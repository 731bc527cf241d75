import { assertEquals } from "@std/assert";
import { findLocalUrl, urlScanner } from "../../src/background/readiness.ts";

Deno.test("only a local URL shows that a server is ready", () => {
  const lines = {
    "Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...": "http://0.0.0.0:8000/",
    "docs at https://vite.dev, app at http://localhost:3000.": "http://localhost:3000",
    "[http://[::1]:4321]": "http://[::1]:4321",
    '{"url":"https://app.localhost/a?b=1"}': "https://app.localhost/a?b=1",
    "http://localhost.example.com:3000/": undefined,
    "http://localhost@example.com/": undefined,
    "http://192.168.1.2:3000/ ws://localhost:1": undefined,
  };
  for (const [line, url] of Object.entries(lines)) {
    assertEquals(findLocalUrl(line, null)?.url, url, line);
  }
  assertEquals(findLocalUrl("http://localhost:1 http://localhost:2", 2).port, 2);
});

Deno.test("a URL that is split across chunks is read whole", () => {
  const scanner = urlScanner(null);
  const feed = (text) => scanner.feed(new TextEncoder().encode(text));
  assertEquals([feed("x\nhttp://localhost:51"), feed("73")], [undefined, undefined]);
  assertEquals(scanner.peek().port, 5173);
  assertEquals(feed("/\n"), { url: "http://localhost:5173/", port: 5173 });
});
