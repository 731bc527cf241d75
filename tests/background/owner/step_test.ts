import { assert, assertEquals } from "@std/assert";
import { step } from "../../../src/background/owner/step.ts";
import { checkProperty } from "../../support/cases.ts";
import fc from "fast-check";

/** As in `stopping:restart` or `ended:exited`. */
function phaseOf(text) {
  const [name, reason] = text.split(":");
  if (name === "stopping") return { name, then: reason === "restart" ? reason : { reason } };
  return name === "ended" ? { name, ending: { reason } } : { name };
}

const FAILURE = { reason: "cannot-start" };

Deno.test("each phase has one next phase for what is seen", () => {
  const table = `
    claimed          none     -        claimed
    claimed          none     restart  claimed
    claimed          none     stopped  ended:stopped
    claimed          none     failure  ended:cannot-start
    claimed          starting -        starting
    claimed          ready    -        running
    claimed          starting stopped  stopping:stopped
    starting         starting -        starting
    starting         ready    -        running
    starting         late     -        stopping:timeout
    starting         starting failure  stopping:cannot-start
    starting         starting restart  stopping:restart
    starting         exited   -        stopping:exited
    running          ready    -        running
    running          ready    expired  stopping:expired
    running          ready    restart  stopping:restart
    running          exited   restart  stopping:exited
    running          exited   stopped  stopping:stopped
    running          none     -        ended:exited
    stopping:restart ready    restart  stopping:restart
    stopping:restart none     restart  claimed
    stopping:restart none     stopped  ended:stopped
    stopping:restart none     expired  ended:expired
    stopping:exited  none     stopped  ended:exited
    stopping:stopped none     restart  ended:stopped
    ended:stopped    ready    restart  ended:stopped`;
  for (const row of table.trim().split("\n")) {
    const [from, server, event, to] = row.trim().split(/ +/);
    const seen = event === "failure" ? { failure: FAILURE } : event !== "-" && { request: event };
    assertEquals(step(phaseOf(from), { server, ...seen }), phaseOf(to), row);
  }
});

Deno.test("in any order of events, a stop is final and no run ends with processes left", () => {
  const observation = fc.record({
    server: fc.constantFrom("none", "starting", "ready", "ready", "late", "exited"),
    request: fc.constantFrom(undefined, undefined, undefined, "restart", "stopped", "expired"),
    failure: fc.constantFrom(undefined, undefined, undefined, undefined, FAILURE),
  });
  const order = ["claimed", "starting", "running", "stopping", "ended"];
  checkProperty(fc.array(observation, { maxLength: 30 }), (events) => {
    let phase = { name: "claimed" };
    let isToEnd = false;
    for (const seen of events) {
      const next = step(Object.freeze(phase), Object.freeze(seen));
      isToEnd ||= seen.request === "stopped" || seen.request === "expired";
      if (phase.name === "ended") assertEquals(next, phase);
      else if (next.name === "ended" || next.name === "claimed") assertEquals(seen.server, "none");
      if (isToEnd) assert(next.name === "ended" || next.then?.reason);
      assert(order.indexOf(next.name) >= order.indexOf(phase.name) || phase.then === "restart");
      phase = next;
    }
  });
});
