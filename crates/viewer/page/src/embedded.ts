// The run that is packed into this page.
import type { Run, Scene, Story } from "./data";
import { byId } from "./dom";
import { Track } from "./tracks";

function packed(part: string): Uint8Array<ArrayBuffer> {
  const holder = byId(`data-${part}`, HTMLScriptElement);
  const text = atob(holder.text);
  holder.remove();
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function inflate(bytes: Uint8Array<ArrayBuffer>): Response {
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

export const hasEmbeddedRun = document.getElementById("data-scene") !== null;

export async function embeddedJson<T>(part: string): Promise<T> {
  return (await inflate(packed(part)).json()) as T;
}

export async function loadEmbeddedRun(): Promise<Run> {
  const scene = await embeddedJson<Scene>("scene");
  const motion = new Uint8Array(await inflate(packed("tracks")).arrayBuffer());
  const stories = packed("stories");
  let end = 0;
  const tracks = scene.people.map(({ track_bytes }, person) => {
    end += track_bytes;
    return new Track(person, motion.subarray(end - track_bytes, end), scene.looks);
  });
  // An export of one level still has the tracks of those who are away on another.
  const bodyAt = (person: number, time: number) => {
    const body = tracks[person]?.at(time);
    return body && body.look.level < scene.levels.length ? body : undefined;
  };
  return {
    scene,
    byName: new Map(scene.people.map(({ name }, person) => [name, person])),
    bodyAt,
    bodiesAt: (time) => tracks.map((_, person) => bodyAt(person, time)).filter((body) => body !== undefined),
    stay: (person) => tracks[person]?.stay ?? [scene.start, scene.end],
    trail: (person, level, from, to) => tracks[person]?.trail(level, from, to) ?? [],
    async story(person) {
      let [line, start] = [person, 0];
      for (const block of scene.story_blocks) {
        if (line < block.people) {
          const lines = (await inflate(stories.subarray(start, start + block.bytes)).text()).split("\n");
          return JSON.parse(lines[line] ?? "") as Story;
        }
        line -= block.people;
        start += block.bytes;
      }
      return undefined;
    },
  };
}
