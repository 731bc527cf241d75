/** The name of a server that is given none. */
export const DEFAULT_NAME = "default";

/** What to say of a server whose folder is gone or has been replaced. */
export function folderText(project: string, change: "gone" | "replaced"): string {
  return change === "gone"
    ? `its folder ${project} has been deleted or renamed. Stop the server, and run its command in the folder that you mean`
    : `its folder ${project} has been deleted or renamed and then made anew, and it still serves the old one. Run restart`;
}
