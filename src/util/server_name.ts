/** The name of a server that is given none. */
export const DEFAULT_NAME = "default";
