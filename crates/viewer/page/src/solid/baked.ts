// The figures and poses that the crate's `figures.rs` bakes, as geometry and a material that plays them.
import { BufferAttribute, DataTexture, FloatType, InstancedBufferGeometry, RGBAFormat, ShaderMaterial } from "three";

interface BakedMesh {
  positions: number[];
  normals: number[];
  colours: number[];
  joints: number[];
  corners: number[];
}

export interface Clip {
  name: string;
  seconds: number;
  /** The length of a stride, or 0 for a clip that plays to and fro. */
  metres: number;
  frames: number;
  poses: number[];
}

export interface Baked {
  joints: number;
  head: [first: number, last: number];
  /** How many of the first figures have no uniform. */
  plain: number;
  meshes: BakedMesh[][];
  clips: Clip[];
}

/** A quaternion and a shift. */
const NUMBERS_PER_JOINT = 7;

export function geometryOf({ positions, normals, colours, joints, corners }: BakedMesh): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  const scaled = (numbers: number[], unit: number) =>
    new BufferAttribute(
      Float32Array.from(numbers, (it) => it / unit),
      3,
    );
  geometry.setAttribute("position", scaled(positions, 1000));
  geometry.setAttribute("normal", scaled(normals, 15));
  geometry.setAttribute("colour", scaled(colours, 255));
  geometry.setAttribute("joints", scaled(joints, 1));
  let corner = 0;
  return geometry.setIndex(corners.map((step) => (corner += step)));
}

/** Someone too far off to have limbs: twelve triangles that follow the hips. */
export function pawn(): BakedMesh {
  const around = [0, 1, 2].map((at) => [Math.cos((at * 2 * Math.PI) / 3), Math.sin((at * 2 * Math.PI) / 3)] as const);
  const ring = (radius: number, height: number) => around.map(([x, y]) => [radius * x, radius * y, height]);
  const points = [...ring(170, 0), ...ring(330, 1330), [0, 0, 1750], [0, 0, 0]];
  const faces = [0, 1, 2].flatMap((at) => {
    const next = (at + 1) % 3;
    return [at, next, next + 3, at, next + 3, at + 3, at + 3, next + 3, 6, next, at, 7];
  });
  return {
    positions: points.flat(),
    normals: [...ring(15, 0), ...ring(13, 7), [0, 0, 15], [0, 0, -15]].flat(),
    colours: points.flatMap((_, at) => new Array<number>(3).fill(at < 3 ? 170 : 255)),
    joints: points.flatMap(() => [0, 0, 15]),
    corners: faces.map((corner, at) => corner - (faces[at - 1] ?? 0)),
  };
}

const VERTEX = `
  uniform sampler2D poses;
  uniform vec2 head;
  attribute vec3 colour, joints;
  // Where they are and their heading; two rows of poses, the second's share and their gaze; their tint and size.
  attribute vec4 place, pose, tint;
  varying vec3 shade;

  vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
  vec3 yawed(vec3 v, float a) { return vec3(cos(a) * v.x - sin(a) * v.y, sin(a) * v.x + cos(a) * v.y, v.z); }

  void add(float joint, float row, float weight, inout vec3 at, inout vec3 outward) {
    if (weight <= 0.0) return;
    float gaze = joint >= head.x && joint <= head.y ? pose.w : 0.0;
    vec4 turn = texelFetch(poses, ivec2(2.0 * joint, row), 0);
    at += weight * (turned(turn, yawed(position, gaze)) + texelFetch(poses, ivec2(2.0 * joint + 1.0, row), 0).xyz);
    outward += weight * turned(turn, yawed(normal, gaze));
  }

  void main() {
    vec3 at = vec3(0.0), outward = vec3(0.0);
    float first = joints.z / 15.0;
    add(joints.x, pose.x, first * (1.0 - pose.z), at, outward);
    add(joints.y, pose.x, (1.0 - first) * (1.0 - pose.z), at, outward);
    add(joints.x, pose.y, first * pose.z, at, outward);
    add(joints.y, pose.y, (1.0 - first) * pose.z, at, outward);
    vec3 facing = normalize(yawed(outward, place.w) + 1e-5);
    shade = colour * tint.rgb * (0.86 + 0.12 * facing.z + 0.24 * dot(facing, normalize(vec3(-0.4, -0.6, 0.7))));
    gl_Position = projectionMatrix * viewMatrix * vec4(place.xyz + yawed(at, place.w) * tint.a, 1.0);
  }`;
const FRAGMENT = "varying vec3 shade; void main() { gl_FragColor = vec4(shade, 1.0); }";

/** Each frame of each clip, in their order, is a row of its texture. */
export function materialOf({ joints, head, clips }: Baked): ShaderMaterial {
  const numbers = clips.flatMap((clip) => clip.poses);
  const texels = new Float32Array((numbers.length / NUMBERS_PER_JOINT) * 8);
  numbers.forEach((number, at) => (texels[at + Math.floor(at / NUMBERS_PER_JOINT)] = number / 1000));
  const poses = new DataTexture(texels, 2 * joints, texels.length / 8 / joints, RGBAFormat, FloatType);
  poses.needsUpdate = true;
  return new ShaderMaterial({
    uniforms: { poses: { value: poses }, head: { value: head } },
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
  });
}
