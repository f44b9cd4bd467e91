import { blankCanvas } from "../parts/useCanvas";

/** Where the lamp stands: right and down, and within 1 of the middle. At 1 it grazes the surface. */
export type Light = [number, number];

/** From the top left, as archaeological drawings are lit. */
export const USUAL_LIGHT: Light = [-0.7, -0.7];

export function turnedLight([right, down]: Light): Light {
  const angle = Math.atan2(down, right) + Math.PI / 4;
  return [Math.cos(angle), Math.sin(angle)];
}

const CLAY = [205, 170, 134] as const;

/** The size that nine in ten of the values stay below, where the surface is known. */
function usualSize(values: Float32Array, cover: Uint8ClampedArray): number {
  const sizes = values.filter((_, i) => i % 3 === 0 && cover[4 * i + 3] === 255).map(Math.abs);
  return Math.max(sizes.sort()[Math.floor(0.9 * sizes.length)] ?? 1, 1e-6);
}

/** A sherd's heights, scaled by their own usual size so that a worn one shows as well as a crisp one. */
export class Relief {
  private readonly heights: Float32Array;
  private readonly slopesX: Float32Array;
  private readonly slopesY: Float32Array;
  private readonly context: CanvasRenderingContext2D;
  private readonly pixels: ImageData;

  /** `cover` is a picture that is opaque where the surface is known. */
  constructor(levels: Int16Array, cover: ImageData) {
    const { width, height, data } = cover;
    const rise = (step: number) => (_: number, i: number) =>
      (levels[i + step] ?? 0) - (levels[i - step] ?? 0);
    const heights = Float32Array.from(levels);
    const [slopesX, slopesY] = [heights.map(rise(1)), heights.map(rise(width))];
    const slope = Math.hypot(usualSize(slopesX, data), usualSize(slopesY, data)) / Math.SQRT2;
    const level = usualSize(heights, data);
    this.heights = heights.map((it) => it / level);
    this.slopesX = slopesX.map((it) => it / slope);
    this.slopesY = slopesY.map((it) => it / slope);
    this.context = blankCanvas(width, height);
    this.pixels = new ImageData(width, height);
  }

  /** The canvas is good until the next call. */
  lit([x, y]: Light): HTMLCanvasElement {
    const { heights, slopesX, slopesY } = this;
    const { data } = this.pixels;
    // Under a lamp overhead slopes show nothing, so height takes their place.
    const byHeight = 0.85 - 0.55 * Math.hypot(x, y);
    for (let i = 0; i < heights.length; ++i) {
      const facing = -((slopesX[i] ?? 0) * x + (slopesY[i] ?? 0) * y);
      const value = 0.75 * facing + byHeight * (heights[i] ?? 0);
      const brightness = 0.76 + (0.6 * value) / Math.sqrt(1 + value * value);
      data[4 * i] = CLAY[0] * brightness;
      data[4 * i + 1] = CLAY[1] * brightness;
      data[4 * i + 2] = CLAY[2] * brightness;
      data[4 * i + 3] = 255;
    }
    this.context.putImageData(this.pixels, 0, 0);
    return this.context.canvas;
  }
}
