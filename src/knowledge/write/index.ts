// Everything that changes an entry.

export { adoptEntries, entriesToAdopt, namedEntriesToAdopt, unsharedEntries } from "./adopt.ts";
export { createHub, entryToChange, noteOf, resultOf } from "./amend.ts";
export { DOCUMENT_FORMATS, ensureOwnHub, isPersonal, routeFor } from "./destination.ts";
export { EDIT_ACTIONS, edit } from "./edit.ts";
export { forget, remove } from "./forget.ts";
export { refuseOversized } from "./guards.ts";
export { obstacleInLinks } from "./move.ts";
export { refuseLooseName } from "./namesake.ts";
export { setPin } from "./pin.ts";
export { isPrivateTarget, privateEntriesNamed, remedyForPrivate } from "./private-links.ts";
export { recover, recoverIfLost } from "./recover.ts";
export { isReferenced, stampReferenced } from "./references.ts";
export { remember } from "./remember.ts";
export { restore } from "./restore.ts";
export { retag } from "./retag.ts";
export { review, VERDICTS } from "./review.ts";
export { share } from "./share.ts";
export { linkText } from "./warnings.ts";
