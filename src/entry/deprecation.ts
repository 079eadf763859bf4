/** The reasons for a deprecation that Inkwell acts on. A file has the code as its `deprecated`, and replies the words. */
const REASONS = {
  /** A private entry whose successor is in a repository, which other branches and folders lack. */
  replaced_in_repository: "Replaced by an entry in the repository",
  /** One of two successors of the same entry. */
  not_chosen: "Another successor was chosen",
};

export type DeprecationCode = keyof typeof REASONS;

export const isDeprecationCode = (text: string): text is DeprecationCode => Object.hasOwn(REASONS, text);

export const deprecationText = (reason: string) => (isDeprecationCode(reason) ? REASONS[reason] : reason);
