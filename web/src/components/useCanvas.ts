import { useLayoutEffect, useRef, useState, type RefObject } from "react";

export interface Size {
  width: number;
  height: number;
}

/** A canvas ref, and its size in CSS pixels. */
export function useCanvas(): [RefObject<HTMLCanvasElement | null>, Size] {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize({ width: entry.contentRect.width, height: entry.contentRect.height });
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  return [canvas, size];
}

export function getContext2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot draw; close some tabs, and reload this one");
  context.imageSmoothingQuality = "high";
  return context;
}

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  return getContext2d(Object.assign(document.createElement("canvas"), { width, height }));
}
