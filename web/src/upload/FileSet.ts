// Finds a mesh's sidecar files (buffers, materials, textures) among the selected files.

import { toBase64 } from "../api/base64";
import type { SelectedFile } from "./drop";

export interface Sidecar {
  name: string;
  bytes: string;
}

/** The files selected for one batch. */
export class FileSet {
  private readonly meshHeaders = new Map<string, Promise<string>>();

  constructor(private readonly all: SelectedFile[]) {}

  /** Resolves `name` relative to the given file's folder, ignoring case. */
  findRelative({ folder }: SelectedFile, name: string): File | undefined {
    const segments: string[] = [];
    for (const segment of (folder + name).split("/")) {
      if (segment === ".." && segments.length > 0) segments.pop();
      else if (segment !== ".") segments.push(segment);
    }
    const fold = (path: string): string => path.normalize().toLowerCase();
    const wanted = fold(segments.join("/"));
    return this.all.find((it) => fold(it.folder + it.file.name) === wanted)?.file;
  }

  /** The selected buffers that a glTF file refers to. The daemon needs them in the same request. */
  async readBuffers(selected: SelectedFile): Promise<Sidecar[]> {
    const { file } = selected;
    if (!/\.gltf$/i.test(file.name)) return [];
    let names: string[];
    try {
      const { buffers } = JSON.parse(await file.text()) as { buffers: { uri: string }[] };
      names = buffers
        .filter(({ uri }) => !uri.startsWith("data:"))
        .map(({ uri }) => decodeURIComponent(uri));
    } catch {
      return []; // The daemon will report the malformed file.
    }
    const found = names.flatMap((name) => {
      const file = this.findRelative(selected, name);
      return file ? [toBase64(file).then((bytes) => ({ name, bytes }))] : [];
    });
    return Promise.all(found);
  }

  /**
   * Whether a mesh or material in the same folder refers to this image. The daemon receives one
   * file at a time, so it would take a grey texture for a depth image.
   */
  async isTexture({ file, folder }: SelectedFile): Promise<boolean> {
    if (!/\.(png|tiff?|jpe?g)$/i.test(file.name)) return false;
    const headers = this.meshHeaders.get(folder) ?? this.readMeshHeaders(folder);
    this.meshHeaders.set(folder, headers);
    const text = await headers;
    return [" ", '"', "/", "\\"].some((before) => text.includes(before + file.name));
  }

  private async readMeshHeaders(folder: string): Promise<string> {
    const meshes = this.all.filter(
      (it) => it.folder === folder && /\.(mtl|gltf|ply)$/i.test(it.path),
    );
    // An unreadable file is reported when it is itself uploaded.
    const headers = meshes.map(({ file }) =>
      file.slice(0, /ply$/i.test(file.name) ? 1000 : 50_000),
    );
    return (await Promise.all(headers.map((it) => it.text().catch(() => "")))).join("\n");
  }
}
