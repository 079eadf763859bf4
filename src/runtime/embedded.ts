/** The files inside the executable, by asset name. The build replaces this module; from source there are none. */
export const embedded: Record<string, string> | undefined = undefined;
