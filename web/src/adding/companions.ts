// The files that belong to a mesh, and are no scans of their own.

import { toBase64 } from "../api/base64";
import type { Chosen } from "./drop";

export interface Companion {
  name: string;
  bytes: string;
}

/** Files that were chosen together. */
export class Company {
  private readonly textureLists = new Map<string, Promise<string>>();

  constructor(private readonly all: Chosen[]) {}

  /** The file at a path from another's folder, in any case of letters, if it was chosen too. */
  beside({ folder }: Chosen, name: string): File | undefined {
    const parts: string[] = [];
    for (const part of (folder + name).split("/")) {
      if (part === ".." && parts.length > 0) parts.pop();
      else if (part !== ".") parts.push(part);
    }
    const fold = (path: string): string => path.normalize().toLowerCase();
    const wanted = fold(parts.join("/"));
    return this.all.find((it) => fold(it.folder + it.file.name) === wanted)?.file;
  }

  /** The buffers that a glTF file names, as far as they were chosen with it. */
  async buffersOf(chosen: Chosen): Promise<Companion[]> {
    const { file } = chosen;
    if (!/\.gltf$/i.test(file.name)) return [];
    let names: string[];
    try {
      const { buffers } = JSON.parse(await file.text()) as { buffers: { uri: string }[] };
      names = buffers
        .filter(({ uri }) => !uri.startsWith("data:"))
        .map(({ uri }) => decodeURIComponent(uri));
    } catch {
      return []; // The daemon says what is wrong with it.
    }
    const found = names.flatMap((name) => {
      const file = this.beside(chosen, name);
      return file ? [toBase64(file).then((bytes) => ({ name, bytes }))] : [];
    });
    return Promise.all(found);
  }

  /** A grey texture looks like a depth image, but a mesh beside it names it. */
  async isTexture({ file, folder }: Chosen): Promise<boolean> {
    if (!/\.(png|tiff?|jpe?g)$/i.test(file.name)) return false;
    const lists = this.textureLists.get(folder) ?? this.startsOfMeshes(folder);
    this.textureLists.set(folder, lists);
    const text = await lists;
    return [" ", '"', "/", "\\"].some((before) => text.includes(before + file.name));
  }

  private async startsOfMeshes(folder: string): Promise<string> {
    const meshes = this.all.filter(
      (it) => it.folder === folder && /\.(mtl|gltf|ply)$/i.test(it.path),
    );
    // One that cannot be read is reported when its own turn comes.
    const starts = meshes.map(({ file }) =>
      file
        .slice(0, /ply$/i.test(file.name) ? 1000 : 50_000)
        .text()
        .catch(() => ""),
    );
    return (await Promise.all(starts)).join("\n");
  }
}
