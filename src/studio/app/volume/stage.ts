/** A WebGL canvas with a camera that orbits. It draws only when something has changed. */
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const FIELD_OF_VIEW_DEG = 30;

/** From the model's centre, in its diagonals: from the south-south-east, and above. */
const FIRST_VIEWPOINT = new THREE.Vector3(0.55, -1.45, 0.85);

const LIGHT = { ambient: 1.4, fromCamera: 1.8 };

function dispose(part: THREE.Object3D): void {
  part.traverse((child) => {
    const { geometry, material } = child as Partial<THREE.Mesh<THREE.BufferGeometry, THREE.Material>>;
    geometry?.dispose();
    material?.dispose();
  });
}

export class Stage {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera: THREE.PerspectiveCamera;
  private readonly controls: OrbitControls;
  private frameRequest?: number;
  private isClosed = false;

  /** Throws in a browser with no WebGL. */
  constructor(canvas: HTMLCanvasElement, bounds: THREE.Box3) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.setPixelRatio(devicePixelRatio);
    const { center, radius } = bounds.getBoundingSphere(new THREE.Sphere());
    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW_DEG, 1, radius / 50, 50 * radius);
    this.camera.up.set(0, 0, 1);
    this.camera.position.copy(center).addScaledVector(FIRST_VIEWPOINT, 2 * radius);

    const lamp = new THREE.DirectionalLight('white', LIGHT.fromCamera);
    lamp.position.set(0.3, 0.6, 1);
    this.camera.add(lamp, lamp.target);
    this.scene.add(this.camera, new THREE.AmbientLight('white', LIGHT.ambient));

    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.target.copy(center);
    this.controls.keyRotateSpeed = 20;
    this.controls.listenToKeyEvents(canvas);
    this.controls.addEventListener('change', () => this.drawSoon());
    this.controls.update();
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.drawSoon();
  }

  /** Gives what takes it away again. */
  show(part: THREE.Object3D): () => void {
    this.scene.add(part);
    this.drawSoon();
    return () => {
      this.scene.remove(part);
      dispose(part);
      this.drawSoon();
    };
  }

  close(): void {
    this.isClosed = true;
    cancelAnimationFrame(this.frameRequest ?? 0);
    this.controls.dispose();
    this.renderer.dispose();
  }

  private drawSoon(): void {
    if (this.isClosed) return;
    this.frameRequest ??= requestAnimationFrame(() => {
      this.frameRequest = undefined;
      this.renderer.render(this.scene, this.camera);
    });
  }
}
