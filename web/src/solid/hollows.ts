// Light alone hides the grooves that run along it. Darkening what is hollow shows them all.

export interface Arrays {
  positions: Float32Array;
  normals: Float32Array;
  faces: Uint32Array;
}

function forEachEdge(faces: Uint32Array, visit: (from: number, to: number) => void): void {
  for (let i = 0; i < faces.length; ++i)
    visit(faces[i] ?? 0, faces[i % 3 === 2 ? i - 2 : i + 1] ?? 0);
}

/** Each vertex's mean of what its edges give. */
function meanOverEdges(
  { positions, faces }: Arrays,
  value: (from: number, to: number) => number,
): Float32Array {
  const sums = new Float32Array(positions.length / 3);
  const counts = new Uint8Array(sums.length);
  forEachEdge(faces, (from, to) => {
    sums[from] = (sums[from] ?? 0) + value(from, to);
    counts[from] = (counts[from] ?? 0) + 1;
  });
  return sums.map((sum, i) => sum / (counts[i] || 1));
}

/** How much the surface bulges at each vertex, in units of its usual bulge. Hollows are negative. */
export function bulgesOf(mesh: Arrays): Float32Array {
  const { positions, normals } = mesh;
  const sharp = meanOverEdges(mesh, (from, to) => {
    let spread = 0;
    for (let a = 3 * from, b = 3 * to; a < 3 * from + 3; ++a, ++b)
      spread +=
        ((normals[b] ?? 0) - (normals[a] ?? 0)) * ((positions[b] ?? 0) - (positions[a] ?? 0));
    return spread;
  });
  const smooth = meanOverEdges(mesh, (from, to) => (sharp[from] ?? 0) + 2 * (sharp[to] ?? 0));
  const step = Math.ceil(smooth.length / 5000);
  const sizes = smooth
    .filter((_, i) => i % step === 0)
    .map(Math.abs)
    .sort();
  const usual = sizes[Math.floor(0.9 * sizes.length)] || 1;
  return smooth.map((it) => it / usual);
}
