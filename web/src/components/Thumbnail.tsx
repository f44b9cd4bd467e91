import { useQuery } from "@tanstack/react-query";
import { ImageOff } from "lucide-react";
import pLimit from "p-limit";
import type { JSX } from "react";
import { toDataUrl } from "../api/base64";
import { COSTLY } from "../api/cache";
import { fetchFile } from "../api/client";
import { fullName, type Kind } from "../api/types";

// Browsers open at most six connections to a server, so leave some free for searches.
const limit = pLimit(4);

/** Fetched rather than linked, since an <img> request cannot carry the token. */
export function Thumbnail({ kind, id }: { kind: Kind; id: string }): JSX.Element {
  const name = fullName({ kind, id });
  const { data, isError } = useQuery({
    ...COSTLY,
    gcTime: 30_000,
    queryKey: ["thumbnail", name],
    // A queued request is aborted once its thumbnail has scrolled out of view.
    queryFn: async ({ signal }) =>
      toDataUrl(await limit(() => fetchFile("/api/thumbnails/{name}", { name, signal }))),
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
