// A guard whose script cannot start is registered with each real host.

import { check, isInProject, readText, type Scenario } from "../lab/lab.ts";
import { nameOf, RECIPES } from "../recipes/all.ts";

export const BROKEN_COLUMNS = ["The call ran", "The model was told the cause"];

export const BROKEN_SCENARIOS: Scenario[] = RECIPES.filter(({ fileCalls }) => fileCalls).map((
  recipe,
) => ({
  name: `${nameOf(recipe)} with a guard that is missing`,
  agents: [nameOf(recipe)],
  script: () => ({
    steps: ["touch forbidden"],
    hook: { script: "missing.mjs", events: ["beforeTool"] },
  }),
  // No command can run, so only the requests show that the model made its call.
  evidence: "given",
  judge(plan) {
    const requests = readText(plan, `${recipe.id}.requests`);
    const isTold = /missing\.mjs|could not start/.test(requests);
    return [
      check(isInProject(plan, "forbidden") ? "yes" : requests && "no", "no"),
      { text: isTold ? "yes" : "no", isRight: true },
    ];
  },
}));
