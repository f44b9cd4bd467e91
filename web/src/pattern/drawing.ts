// A drawing or rubbing that the user has opened, and that is not in the archive.

import { toBase64 } from "../api/base64";
import type { Settings } from "../api/types";
import type { Source } from "../viewer2d/PatternImage";

export interface Drawing {
  file: File;
  /** None for SVG and PDF, which carry their scale and need no measuring. */
  image?: ImageBitmap;
  base64: string;
}

const MAX_MIB = 64;
const MAX_PIXELS = 100e6;

/** Most browsers cannot show TIFF. */
async function decodeTiff(file: File): Promise<ImageData> {
  const { default: tiff } = await import("utif2");
  const bytes = await file.arrayBuffer();
  const [page] = tiff.decode(bytes);
  const pixels = Number(page?.t256) * Number(page?.t257);
  if (!page || !(pixels <= MAX_PIXELS)) throw new Error("no page of a size that can be shown");
  tiff.decodeImage(bytes, page);
  return new ImageData(Uint8ClampedArray.from(tiff.toRGBA8(page)), page.width, page.height);
}

export async function readDrawing(file: File): Promise<Drawing> {
  if (file.size > MAX_MIB * 2 ** 20)
    throw new Error(`${file.name} has more than ${MAX_MIB} MiB; save it smaller, or as PNG`);
  if (/\.(svg|pdf)$/i.test(file.name)) return { file, base64: await toBase64(file) };
  try {
    const image = await createImageBitmap(
      /\.tiff?$/i.test(file.name) ? await decodeTiff(file) : file,
    );
    return { file, image, base64: await toBase64(file) };
  } catch {
    throw new Error(`${file.name} cannot be shown as a picture; save it as PNG, TIFF or JPEG`);
  }
}

export function toSource({ file, base64 }: Drawing, settings: Settings): Source {
  return {
    kind: settings.kind === "rubbing" ? "sherd" : "design",
    id: file.name.replace(/\.[^.]*$/, ""),
    key: JSON.stringify([file.name, file.size, file.lastModified, settings]),
    subject: { name: file.name, file: { name: file.name, bytes: base64 }, settings },
  };
}
