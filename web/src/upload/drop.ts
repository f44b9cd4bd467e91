import { useWindowEvent } from "@mantine/hooks";
import { fromEvent, type FileWithPath } from "file-selector";
import { useEffect, useRef, useState } from "react";

export interface SelectedFile {
  file: File;
  /** Relative to the selected folder, as with `ostraca add`; the bare name for a single file. */
  path: string;
  /** The file's folder, including the selected folder's name. Empty, or ends in a slash. */
  folder: string;
  /** Whether the file was selected individually, rather than as part of a folder. */
  isExplicit: boolean;
}

export function toSelectedFile(file: FileWithPath): SelectedFile {
  const path = file.webkitRelativePath || file.relativePath || file.name;
  const parts = path.replace(/^\.?\//, "").split("/");
  const folder = [...parts.slice(0, -1), ""].join("/");
  const isExplicit = parts.length === 1;
  return { file, path: isExplicit ? file.name : parts.slice(1).join("/"), folder, isExplicit };
}

/** A stack: only the top gets a drop, so that a page can take precedence over the upload dialog. */
const dropTargets: object[] = [];

/** Accepts files and folders dropped anywhere. Returns whether a drag is over the page. */
export function useDrop(onDrop: (files: SelectedFile[]) => void, isFallback = false): boolean {
  const self = useRef(null);
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    dropTargets[isFallback ? "unshift" : "push"](self);
    return () => void dropTargets.splice(dropTargets.indexOf(self), 1);
  }, [isFallback]);
  const isTopmost = (event: DragEvent): boolean =>
    dropTargets.at(-1) === self && event.dataTransfer?.types.includes("Files") === true;
  useWindowEvent("dragover", (event) => {
    if (!isTopmost(event)) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    if (!isTopmost(event)) return;
    event.preventDefault();
    void fromEvent(event).then((files) => onDrop((files as File[]).map(toSelectedFile)));
  });
  return isOver;
}
