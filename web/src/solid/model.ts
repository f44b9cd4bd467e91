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
import type { Size } from "../parts/useCanvas";
import { bulgesOf, type Arrays } from "./hollows";
import { towardViewer, type View } from "./view";

/** All within `radius` of any of `at`, in a file's frame and units. */
export interface Marking {
  at: FilePoint[];
  radius: number;
}

/** The lighter copy of a scan. Its arrays are near the origin, where floats are exact enough. */
export class Model {
  readonly arrays: Arrays;
  readonly bulges: BufferAttribute;
  readonly fileFromArrays: Matrix4;
  readonly front: View;
  /** About how far its vertices are apart, in the arrays' units. */
  private readonly spacing: number;

  constructor(
    readonly mesh: Mesh,
    camera: OrthographicCamera,
  ) {
    const { geometry } = mesh;
    this.arrays = {
      positions: geometry.getAttribute("position").array as Float32Array,
      normals: geometry.getAttribute("normal").array as Float32Array,
      faces: geometry.getIndex()?.array as Uint32Array,
    };
    this.bulges = new BufferAttribute(bulgesOf(this.arrays), 1);
    // The daemon scales each surface to an area of 1.
    this.spacing = Math.sqrt(1.5 / this.bulges.count);
    mesh.updateMatrix();
    this.fileFromArrays = mesh.matrix;
    this.front = { target: camera.position, rotation: camera.quaternion, span: 2 * camera.top };
    this.front.target.addScaledVector(towardViewer(this.front), -camera.far / 2);
  }

  /** The view from the same side in which all of it just shows. */
  fitted(view: View, { width, height }: Size, stageFromFile = new Matrix4()): View {
    const stageFromView = new Matrix4().makeRotationFromQuaternion(view.rotation);
    const viewFromArrays = stageFromView
      .clone()
      .invert()
      .multiply(stageFromFile)
      .multiply(this.fileFromArrays);
    const { positions } = this.arrays;
    const box = new Box3();
    const vertex = new Vector3();
    for (let i = 0; i < positions.length; i += 3)
      box.expandByPoint(vertex.fromArray(positions, i).applyMatrix4(viewFromArrays));
    const { x, y } = box.getSize(vertex);
    const span = 1.15 * Math.min(width, height) * Math.max(x / width, y / height);
    return { ...view, target: box.getCenter(vertex).applyMatrix4(stageFromView), span };
  }

  /** Where a line in the file's frame first meets the surface. Its origin may lie anywhere on it. */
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

  /** For each vertex, how deep it lies in the marking: 0 at its rim, 1 at a centre, and less outside. */
  depthsIn({ at, radius }: Marking, arraysFromMarking: Matrix4): Float32Array {
    const { positions } = this.arrays;
    const depths = new Float32Array(positions.length / 3).fill(-1);
    const centres = at.map((it) => new Vector3(...it).applyMatrix4(arraysFromMarking));
    const [first] = centres;
    if (!first) return depths;
    const reach = radius * arraysFromMarking.getMaxScaleOnAxis();
    const bound = 2 * reach + Math.max(...centres.map((it) => it.distanceTo(first)));
    const vertex = new Vector3();
    for (let i = 0; i < depths.length; ++i) {
      if (vertex.fromArray(positions, 3 * i).distanceToSquared(first) > bound * bound) continue;
      let least = 4 * reach * reach;
      for (const centre of centres) least = Math.min(least, vertex.distanceToSquared(centre));
      depths[i] = 1 - Math.sqrt(least) / reach;
    }
    return depths;
  }
}

async function loadModel(name: string, vertices: number, signal: AbortSignal): Promise<Model> {
  const file = await fetchFile("/api/meshes/{name}", { name, query: { vertices }, signal });
  const { scene, cameras } = await new GLTFLoader().parseAsync(await file.arrayBuffer(), "");
  return new Model(scene.children[0] as Mesh, cameras[0] as OrthographicCamera);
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

/** A rough copy comes at once, and the fine one takes its place. */
export function useModel(id: string): UseQueryResult<Model> & { isRough: boolean } {
  const rough = useDetail(id, 25_000, true);
  const fine = useDetail(id, 500_000, rough.isSuccess);
  return { ...(fine.isPending ? rough : fine), isRough: fine.isPending };
}
