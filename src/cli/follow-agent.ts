import { currentProjectAt, worktreesOf } from "../git/repository.ts";
import { takeOriginOf } from "../hooks/call-folders.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import type { ArgumentsFor, Service } from "../operations/service.ts";
import type { Settings } from "../settings/settings.ts";
import { agentFolder, workingFolder } from "../wiring/checkout.ts";

/** Runs each call in the checkout that the hook before it announced. Without one, the reply names the server's. */
export function followingAgent(service: Service, settings: Settings): Service {
  return {
    ...service,
    async call<Name extends string>(operation: Name, args: ArgumentsFor<Name>, caller: Caller) {
      const { folder: announced, conversation } = takeOriginOf({ start: workingFolder(), operation, args });
      const project = currentProjectAt(agentFolder(workingFolder(), announced), settings.project);
      const result = await service.call(operation, args, { ...caller, project, conversation });
      const checkout = project?.checkout;
      return !announced && checkout && worktreesOf(checkout).length > 1 ? { ...result, checkout } : result;
    },
  };
}
