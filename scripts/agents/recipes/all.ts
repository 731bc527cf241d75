import { HOST_RECIPES } from "./hosts.ts";
import { PYTHON_RECIPES } from "./python.ts";
import type { Recipe } from "./recipe.ts";
import { SHELL_RECIPES } from "./shell.ts";
import { VSCODE } from "./vscode.ts";

export const RECIPES: readonly Recipe[] = [
  ...HOST_RECIPES,
  ...SHELL_RECIPES,
  ...PYTHON_RECIPES,
  VSCODE,
];

/** What a recipe is called on the command line and in the report. */
export function nameOf({ name, id }: Recipe): string {
  return name ?? id;
}

/** The recipe of this name. */
export function recipeNamed(name: string): Recipe {
  const recipe = RECIPES.find((recipe) => nameOf(recipe) === name);
  if (recipe) return recipe;
  throw new Error(`no recipe for "${name}". Valid names: ${RECIPES.map(nameOf).join(", ")}`);
}
