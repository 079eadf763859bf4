import { fold } from "../base/text.ts";

/** Lower-case `host/path` without credentials, port or `.git`; none if it is no remote address. */
export function remoteKey(url: string): string | undefined {
  const [, host, path] =
    /^(?!file:)[a-z][a-z+]*:\/\/(?:[^/]*@)?(\[[^\]/]+\]|[^/:]+)(?::\d*)?\/([^?#]+)/i.exec(url) ??
    /^(?!name:)(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/)(.+)$/.exec(url) ??
    [];
  const steps = path?.split("/").filter(Boolean).join("/");
  return host && steps ? `${host}/${steps.replace(/\.git$/i, "")}`.toLowerCase() : undefined;
}

const PATH = /^(?:\/|[a-z]:\\)/i;
const HOST_AND_PATH = /^[^\s/]+\.[^\s/]+\/\S/;

export function isRepositoryKey(name: string): boolean {
  return PATH.test(name) || HOST_AND_PATH.test(name) || /^(?:\S+:\/\/|\S+@\S+:)/.test(name);
}

/** The canonical form of a hub's `resource`. */
export function keyOfResource(resource: string): string {
  if (PATH.test(resource)) return resource.replace(/(?<=.)[\\/]$/, "");
  const hasScheme = resource.includes("://") || resource.includes("@");
  const url = !hasScheme && HOST_AND_PATH.test(resource) && !/^[^/]*:\D/.test(resource);
  return remoteKey(url ? `https://${resource}` : resource) ?? resource.toLowerCase();
}

/** The key for a `project` argument: a repository's address or path, else `name:<name>`. */
export function keyOfName(name: string): string {
  return isRepositoryKey(name) ? keyOfResource(name) : `name:${fold(name)}`;
}

export function titleFromKey(key: string): string {
  const last = key.split(/[\\/]/).findLast((step) => step && step !== ".git");
  return last?.replace(/\.git$/, "") || key;
}
