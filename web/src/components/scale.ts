/** The length of a pixel. A null unit means the file's own, unstated, units. */
export interface Scale {
  perPx: number;
  unit: "mm" | null;
}

/** The longest bar of a round length that fits. */
export function scaleBar({ perPx, unit }: Scale, longestPx: number): { px: number; label: string } {
  const longest = perPx * longestPx;
  const power = 10 ** Math.floor(Math.log10(longest));
  const length = power * ([5, 2].find((it) => it * power <= longest) ?? 1);
  return { px: length / perPx, label: `${Number(length.toPrecision(1))} ${unit ?? "file units"}` };
}
