/** A page names the team that it shows in this header, since its browser's cookie may be another's by now. */
export const EXPECTED_TEAM = "inkwell-expected-team";

/** What the admin's page sends there. No team can have this name. */
export const THE_ADMIN = "the admin";
