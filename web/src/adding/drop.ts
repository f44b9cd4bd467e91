import { useWindowEvent } from "@mantine/hooks";
import { fromEvent, type FileWithPath } from "file-selector";
import { useEffect, useRef, useState } from "react";

export interface Chosen {
  file: File;
  /** Below the folder that was chosen, as the command takes it; or the bare name. */
  path: string;
  /** With the name of the one that was chosen, and a slash at its end unless it is empty. */
  folder: string;
  /** Whether it was chosen by itself, rather than with its folder. */
  isNamed: boolean;
}

export function chosenOf(file: FileWithPath): Chosen {
  const path = file.webkitRelativePath || file.relativePath || file.name;
  const parts = path.replace(/^\.?\//, "").split("/");
  const folder = [...parts.slice(0, -1), ""].join("/");
  const isNamed = parts.length === 1;
  return { file, path: isNamed ? file.name : parts.slice(1).join("/"), folder, isNamed };
}

/** Whoever asked last gets a drop, so that a view can take it from the dialogue for adding. */
const takers: object[] = [];

/** Takes files and folders that are dropped anywhere. Returns whether some hover over the page. */
export function useDrop(onDrop: (files: Chosen[]) => void, isFallback = false): boolean {
  const self = useRef(null);
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    takers[isFallback ? "unshift" : "push"](self);
    return () => void takers.splice(takers.indexOf(self), 1);
  }, [isFallback]);
  const isMine = (event: DragEvent): boolean =>
    takers.at(-1) === self && event.dataTransfer?.types.includes("Files") === true;
  useWindowEvent("dragover", (event) => {
    if (!isMine(event)) return;
    event.preventDefault();
    setOver(true);
  });
  useWindowEvent("dragleave", () => setOver(false));
  useWindowEvent("drop", (event) => {
    setOver(false);
    if (!isMine(event)) return;
    event.preventDefault();
    void fromEvent(event).then((files) => onDrop((files as File[]).map(chosenOf)));
  });
  return isOver;
}
