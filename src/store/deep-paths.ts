const MOST_CHARACTERS = 300;
const MOST_FOLDERS = 32;

/** Whether a checkout's folder lies too deep to be read. Replies show paths, and matching them costs by their length. */
export function isTooDeep(folder: string): boolean {
  return folder.length > MOST_CHARACTERS || folder.split("/").length > MOST_FOLDERS + 1;
}
