// Cavity shading. A directional light hides the grooves parallel to it; darkening concave areas
// shows them all.

import { percentile90 } from "../viewer2d/shading";

export interface MeshArrays {
  positions: Float32Array;
  normals: Float32Array;
  faces: Uint32Array;
}

function forEachEdge(faces: Uint32Array, visit: (from: number, to: number) => void): void {
  for (let i = 0; i < faces.length; ++i)
    visit(faces[i] ?? 0, faces[i % 3 === 2 ? i - 2 : i + 1] ?? 0);
}

/** For each vertex, the mean of `value` over its outgoing edges. */
function meanOverEdges(
  { positions, faces }: MeshArrays,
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

/**
 * A smoothed estimate of mean curvature at each vertex, from how the normals diverge along its
 * edges. Negative where concave, and divided by the 90th percentile of its magnitude.
 */
export function computeConvexity(mesh: MeshArrays): Float32Array {
  const { positions, normals } = mesh;
  const sharp = meanOverEdges(mesh, (from, to) => {
    let divergence = 0;
    for (let a = 3 * from, b = 3 * to; a < 3 * from + 3; ++a, ++b)
      divergence +=
        ((normals[b] ?? 0) - (normals[a] ?? 0)) * ((positions[b] ?? 0) - (positions[a] ?? 0));
    return divergence;
  });
  const smooth = meanOverEdges(mesh, (from, to) => (sharp[from] ?? 0) + 2 * (sharp[to] ?? 0));
  const step = Math.ceil(smooth.length / 5000);
  const magnitude = percentile90(smooth.filter((_, i) => i % step === 0)) || 1;
  return smooth.map((it) => it / magnitude);
}
