import { blankCanvas } from "../components/useCanvas";

/** The light direction projected on the screen (right, down). Length 0 is overhead, 1 is raking. */
export type Light = [number, number];

/** From the top left, as archaeological drawings are lit. */
export const DEFAULT_LIGHT: Light = [-0.7, -0.7];

export function nextLight([right, down]: Light): Light {
  const angle = Math.atan2(down, right) + Math.PI / 4;
  return [Math.cos(angle), Math.sin(angle)];
}

const CLAY = [205, 170, 134] as const;

/** The 90th percentile of the absolute values, or undefined if there are none. */
export function percentile90(values: Float32Array): number | undefined {
  return values.map(Math.abs).sort()[Math.floor(0.9 * values.length)];
}

/** The typical magnitude inside the mask, from every third pixel. */
function magnitude(values: Float32Array, mask: Uint8ClampedArray): number {
  const samples = values.filter((_, i) => i % 3 === 0 && mask[4 * i + 3] === 255);
  return Math.max(percentile90(samples) ?? 1, 1e-6);
}

/** Hill-shades a height map. Contrast is normalised, so that worn sherds show as well as crisp. */
export class HeightMapShader {
  private readonly heights: Float32Array;
  private readonly slopesX: Float32Array;
  private readonly slopesY: Float32Array;
  private readonly context: CanvasRenderingContext2D;
  private readonly pixels: ImageData;

  /** `mask` is opaque where the height is valid. */
  constructor(levels: Int16Array, mask: ImageData) {
    const { width, height, data } = mask;
    const rise = (step: number) => (_: number, i: number) =>
      (levels[i + step] ?? 0) - (levels[i - step] ?? 0);
    const heights = Float32Array.from(levels);
    const [slopesX, slopesY] = [heights.map(rise(1)), heights.map(rise(width))];
    const slope = Math.hypot(magnitude(slopesX, data), magnitude(slopesY, data)) / Math.SQRT2;
    const level = magnitude(heights, data);
    this.heights = heights.map((it) => it / level);
    this.slopesX = slopesX.map((it) => it / slope);
    this.slopesY = slopesY.map((it) => it / slope);
    this.context = blankCanvas(width, height);
    this.pixels = new ImageData(width, height);
  }

  /** The returned canvas is overwritten by the next call. */
  render([x, y]: Light): HTMLCanvasElement {
    const { heights, slopesX, slopesY } = this;
    const { data } = this.pixels;
    // Slope shading vanishes under an overhead light, so shading by height is blended in.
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
