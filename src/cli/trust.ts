import { invalid } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import { named } from "../entry/entry.ts";
import { currentProjectAt } from "../git/repository.ts";
import { statedRules } from "../knowledge/roots/index.ts";
import { rootOf } from "../store/root.ts";
import { setTrust } from "../store/trust.ts";
import { workingFolder } from "../wiring/checkout.ts";
import { openOwnStore } from "../wiring/service.ts";
import { type Invocation, isOn } from "./command.ts";
import { indent, printable } from "./terminal.ts";

/** `trust`: lets the rules in this checkout's `.inkwell/` act, and shows which they are. */
export async function runTrust(invocation: Invocation): Promise<undefined> {
  const { settings, positionals, print } = invocation;
  const [project, trusted] = [currentProjectAt(workingFolder()), !isOn(invocation, "remove")];
  if (positionals.length > 0)
    throw invalid("trust is about the checkout that you are in; run it there, with no argument.");
  if (settings.url)
    throw invalid("With --url a checkout's .inkwell/ is not read; leave out --url and INKWELL_URL.");
  if (!project?.checkout) throw invalid("There is no git checkout here; run trust inside one.");
  await using store = await openOwnStore(settings, { longLived: false });
  await store.knowledge.refresh();
  store.knowledge.refuseIfAway();
  setTrust(settings.dataPath, project, trusted);
  const rules = statedRules(store.knowledge.catalog).filter(({ key }) => rootOf(key).isInCheckout);
  const lines = trusted
    ? [
        `The pins and commands in this repository act from now on, in all its worktrees. It has ${plural(rules.length, "rule")} today.`,
        ...rules.map(({ title, commands }) => indent(commands ? `${title} (${commands.join(", ")})` : title)),
      ]
    : ["The pins and commands in this repository no longer act."];
  await print({ trusted, rules: rules.map(named) }, () => printable(lines.join("\n")));
}
