// The only file that uses WebGL.

import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Matrix4,
  Mesh,
  OrthographicCamera,
  ShaderMaterial,
  Vector2,
  WebGLRenderer,
} from "three";
import type { Size } from "../components/useCanvas";
import type { Light } from "../viewer2d/shading";
import type { Model, QueryRegion } from "./model";
import { unitsPerPx, type View } from "./view";

const VERTEX = /* glsl */ `
  attribute float convexity;
  attribute float depth;
  varying vec3 vNormal;
  varying float vConvexity;
  varying float vDepth;
  void main() {
    vNormal = normalMatrix * normal;
    vConvexity = convexity / sqrt(1.0 + convexity * convexity);
    vDepth = depth;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const FRAGMENT = /* glsl */ `
  uniform vec2 light;
  varying vec3 vNormal;
  varying float vConvexity;
  varying float vDepth;
  void main() {
    vec3 n = normalize(vNormal);
    vec3 colour = mix(vec3(0.84, 0.72, 0.59), vec3(0.45, 0.8, 0.9), step(0.0, vDepth));
    float raking = tanh(1.5 * dot(n.xy, light));
    float shade = (0.5 + 0.3 * abs(n.z) + 0.32 * raking) * (1.0 + 0.26 * vConvexity);
    // The back of a surface that was scanned from one side.
    if (n.z < -0.25 && !gl_FrontFacing) colour = vec3(0.5);
    float rim = 1.0 - smoothstep(0.8, 1.8, abs(vDepth) / max(fwidth(vDepth), 1e-6));
    gl_FragColor = vec4(mix(colour * shade, vec3(0.0, 0.64, 0.77), rim), 1.0);
  }`;

export class MeshRenderer {
  private readonly renderer: WebGLRenderer;
  private readonly camera = new OrthographicCamera();
  private readonly light = new Vector2();
  private readonly mesh = new Mesh(
    new BufferGeometry(),
    new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms: { light: { value: this.light } },
      side: DoubleSide,
    }),
  );

  /** Throws if the browser has no WebGL 2. */
  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, alpha: true, antialias: devicePixelRatio < 2 });
    this.mesh.matrixAutoUpdate = false;
    this.mesh.frustumCulled = false;
  }

  /** Views and regions are then in the scene's frame. */
  show(model: Model, sceneFromFile = new Matrix4()): void {
    this.mesh.geometry.dispose();
    const { geometry } = model.mesh;
    this.mesh.geometry = new BufferGeometry()
      .setIndex(geometry.getIndex())
      .setAttribute("position", geometry.getAttribute("position"))
      .setAttribute("normal", geometry.getAttribute("normal"))
      .setAttribute("convexity", model.convexity)
      .setAttribute("depth", new BufferAttribute(new Float32Array(model.convexity.count), 1));
    this.mesh.matrix.multiplyMatrices(sceneFromFile, model.fileFromArrays);
    this.mesh.updateMatrixWorld(true);
  }

  mark(model: Model, selection: QueryRegion): void {
    const depths = this.mesh.geometry.getAttribute("depth") as BufferAttribute;
    depths.set(model.computeRegionDepths(selection, this.mesh.matrix.clone().invert()));
    depths.needsUpdate = true;
  }

  /** `near` and `far` are the clipping planes' distances before and behind the view's target. */
  draw(view: View, size: Size, [right, down]: Light, near: number, far: number): void {
    const { renderer, camera } = this;
    const pixelRatio = Math.min(2, devicePixelRatio);
    const width = Math.ceil(size.width * pixelRatio);
    const height = Math.ceil(size.height * pixelRatio);
    if (renderer.domElement.width !== width || renderer.domElement.height !== height)
      renderer.setSize(width, height, false);
    const half = unitsPerPx(view, size) / 2;
    [camera.left, camera.right] = [-half * size.width, half * size.width];
    [camera.bottom, camera.top] = [-half * size.height, half * size.height];
    [camera.near, camera.far] = [-near, far];
    camera.position.copy(view.target);
    camera.quaternion.copy(view.rotation);
    camera.updateProjectionMatrix();
    this.light.set(right, -down);
    renderer.render(this.mesh, camera);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
    this.renderer.dispose();
    // Browsers limit WebGL contexts, and would keep this one until garbage collection.
    if (!this.renderer.domElement.isConnected) this.renderer.forceContextLoss();
  }
}
