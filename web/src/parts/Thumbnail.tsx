import { useQuery } from "@tanstack/react-query";
import { ImageOff } from "lucide-react";
import pLimit from "p-limit";
import type { JSX } from "react";
import { toDataUrl } from "../api/base64";
import { COSTLY } from "../api/cache";
import { fetchFile } from "../api/client";
import { fullName, type Kind } from "../api/types";

// A browser opens six connections to a server, and searches must find one free.
const inTurn = pLimit(4);

/** It is fetched, since the address of an image cannot carry a token. */
export function Thumbnail({ kind, id }: { kind: Kind; id: string }): JSX.Element {
  const name = fullName({ kind, id });
  const { data, isError } = useQuery({
    ...COSTLY,
    gcTime: 30_000,
    queryKey: ["thumbnail", name],
    // Those that were scrolled past while they waited are aborted, and cost nothing.
    queryFn: async ({ signal }) =>
      toDataUrl(await inTurn(() => fetchFile("/api/thumbnails/{name}", { name, signal }))),
  });
  return (
    <span className="thumbnail">
      {isError ? (
        <ImageOff role="img" aria-label="No picture" />
      ) : (
        data && <img src={data} alt="" draggable={false} />
      )}
    </span>
  );
}
