import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import {
  Box3,
  BufferAttribute,
  Matrix4,
  Vector3,
  type Mesh,
  type OrthographicCamera,
  type Ray,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { COSTLY } from "../api/cache";
import { fetchFile } from "../api/client";
import type { FilePoint } from "../api/types";
import type { Size } from "../components/useCanvas";
import { computeConvexity, type MeshArrays } from "./cavity";
import { towardViewer, type View } from "./view";

/** A union of spheres centred on `at`, in a file's frame and units. */
export interface QueryRegion {
  at: FilePoint[];
  radius: number;
}

/** A decimated mesh. Its arrays are centred on the origin, to preserve float precision. */
export class Model {
  readonly arrays: MeshArrays;
  readonly convexity: BufferAttribute;
  readonly fileFromArrays: Matrix4;
  readonly front: View;
  /** The approximate vertex spacing, in the arrays' units. */
  private readonly spacing: number;

  constructor(
    readonly mesh: Mesh,
    camera: OrthographicCamera,
    /** The length of the file's unit in the GLB file, which is in metres if that is known. */
    unit: number,
  ) {
    const { geometry } = mesh;
    this.arrays = {
      positions: geometry.getAttribute("position").array as Float32Array,
      normals: geometry.getAttribute("normal").array as Float32Array,
      faces: geometry.getIndex()?.array as Uint32Array,
    };
    this.convexity = new BufferAttribute(computeConvexity(this.arrays), 1);
    // The daemon scales each surface to an area of 1.
    this.spacing = Math.sqrt(1.5 / this.convexity.count);
    mesh.position.divideScalar(unit);
    mesh.scale.divideScalar(unit);
    mesh.updateMatrix();
    this.fileFromArrays = mesh.matrix;
    this.front = {
      target: camera.position,
      rotation: camera.quaternion,
      span: (2 * camera.top) / unit,
    };
    this.front.target.addScaledVector(towardViewer(this.front), -camera.far / 2).divideScalar(unit);
  }

  /** The view with the same rotation that just fits the whole model. */
  fitView(view: View, { width, height }: Size, sceneFromFile = new Matrix4()): View {
    const sceneFromView = new Matrix4().makeRotationFromQuaternion(view.rotation);
    const viewFromFile = sceneFromView.clone().invert().multiply(sceneFromFile);
    const viewFromArrays = viewFromFile.multiply(this.fileFromArrays);
    const { positions } = this.arrays;
    const box = new Box3();
    const vertex = new Vector3();
    for (let i = 0; i < positions.length; i += 3)
      box.expandByPoint(vertex.fromArray(positions, i).applyMatrix4(viewFromArrays));
    const { x, y } = box.getSize(vertex);
    const span = 1.15 * Math.min(width, height) * Math.max(x / width, y / height);
    return { ...view, target: box.getCenter(vertex).applyMatrix4(sceneFromView), span };
  }

  /** The first surface point along a line in the file's frame. Its origin may be anywhere on it. */
  pick(line: Ray): Vector3 | undefined {
    const { origin, direction } = line.clone().applyMatrix4(this.fileFromArrays.clone().invert());
    const { positions } = this.arrays;
    const offset = new Vector3();
    let nearest = Infinity;
    for (let i = 0; i < positions.length; i += 3) {
      const along = offset.fromArray(positions, i).sub(origin).dot(direction);
      if (along < nearest && offset.lengthSq() - along * along < this.spacing ** 2) nearest = along;
    }
    if (nearest === Infinity) return undefined;
    return origin.addScaledVector(direction, nearest).applyMatrix4(this.fileFromArrays);
  }

  /** Per vertex, 1 - distance / radius to the nearest centre: 0 on the rim, negative outside. */
  computeRegionDepths({ at, radius }: QueryRegion, arraysFromRegion: Matrix4): Float32Array {
    const { positions } = this.arrays;
    const depths = new Float32Array(positions.length / 3).fill(-1);
    const centres = at.map((it) => new Vector3(...it).applyMatrix4(arraysFromRegion));
    const [first] = centres;
    if (!first) return depths;
    const localRadius = radius * arraysFromRegion.getMaxScaleOnAxis();
    const bound = 2 * localRadius + Math.max(...centres.map((it) => it.distanceTo(first)));
    const vertex = new Vector3();
    for (let i = 0; i < depths.length; ++i) {
      if (vertex.fromArray(positions, 3 * i).distanceToSquared(first) > bound * bound) continue;
      let minDistanceSq = 4 * localRadius * localRadius;
      for (const centre of centres)
        minDistanceSq = Math.min(minDistanceSq, vertex.distanceToSquared(centre));
      depths[i] = 1 - Math.sqrt(minDistanceSq) / localRadius;
    }
    return depths;
  }
}

async function loadModel(name: string, vertices: number, signal: AbortSignal): Promise<Model> {
  const file = await fetchFile("/api/meshes/{name}", { name, query: { vertices }, signal });
  const { scene, cameras, asset } = await new GLTFLoader().parseAsync(await file.arrayBuffer(), "");
  const { metres_per_unit = 1 } = (asset.extras ?? {}) as { metres_per_unit?: number };
  return new Model(scene.children[0] as Mesh, cameras[0] as OrthographicCamera, metres_per_unit);
}

function useDetail(id: string, vertices: number, enabled: boolean): UseQueryResult<Model> {
  const name = `object:${id}`;
  return useQuery({
    ...COSTLY,
    gcTime: 30_000,
    enabled,
    queryKey: ["model", name, vertices],
    queryFn: ({ signal }) => loadModel(name, vertices, signal),
  });
}

/** Loads a coarse mesh first, then replaces it with a fine one. */
export function useModel(id: string): UseQueryResult<Model> & { isCoarse: boolean } {
  const coarse = useDetail(id, 25_000, true);
  const fine = useDetail(id, 500_000, coarse.isSuccess);
  return { ...(fine.isPending ? coarse : fine), isCoarse: fine.isPending };
}
