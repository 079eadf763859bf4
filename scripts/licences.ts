import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUNDLED_MODEL } from "../src/embed/bundled-model.ts";

const ROOT = join(import.meta.dirname, "..");

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
}

const manifestAt = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** Where Node would find `name` from `folder`. */
function packageFolder(name: string, folder: string): string {
  const candidate = join(folder, "node_modules", name);
  if (existsSync(candidate)) return candidate;
  if (dirname(folder) === folder) throw new Error(`${name} is not installed; run "npm install".`);
  return packageFolder(name, dirname(folder));
}

function licenceText(folder: string): string {
  const files = readdirSync(folder).filter((name) => /^(?:licen[cs]e|copying|notice)/i.test(name));
  return files.map((name) => readFileSync(join(folder, name), "utf8").trim()).join("\n\n");
}

/** The licences of all that an executable carries: every run-time dependency, the runtime and the model. */
export function licences(): string {
  const folders = new Set([ROOT]);
  for (const folder of folders) {
    for (const name of Object.keys(manifestAt(folder).dependencies ?? {}))
      folders.add(packageFolder(name, folder));
  }
  const packages = [...folders].map((folder) => {
    const { name, version, license = "see its text" } = manifestAt(folder);
    return { heading: `${name} ${version} (${license})`, text: licenceText(folder) };
  });
  const mit = licenceText(ROOT).replace(/^[\s\S]*?(?=Permission)/, "");
  const apache = packages.find(({ text }) => /^Apache License\s+Version 2\.0/.test(text))?.text;
  if (!apache)
    throw new Error(
      "No dependency has the Apache licence's text, which the model needs; add it to scripts/licences.ts.",
    );
  const others = [
    { heading: `The model ${BUNDLED_MODEL.name}, from sentence-transformers (Apache-2.0)`, text: apache },
    {
      heading: "ONNX Runtime, native and WebAssembly (MIT)",
      text: `Copyright (c) Microsoft Corporation\n\n${mit}\n\nWhat it includes in turn: https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt`,
    },
    {
      heading: `The Bun runtime ${Bun.version} (MIT)`,
      text: "Bun statically links JavaScriptCore and WebKit (LGPL-2.0) and other libraries. Their licences, their sources and how to relink: https://github.com/oven-sh/bun/blob/main/LICENSE.md",
    },
  ];
  return [...packages, ...others]
    .map(({ heading, text }) => `${heading}\n${"=".repeat(heading.length)}\n\n${text}`.trim())
    .join("\n\n\n");
}
