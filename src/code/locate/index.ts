// Finds the code that an entry's words name.

export { locate, type Place, type Subject } from "./locate.ts";
export { isLocalWord, likeliestExcerpt, scriptIn } from "./meant-excerpt.ts";
export { classOf, isInOwner, placesOfMember } from "./members.ts";
