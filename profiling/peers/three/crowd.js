// three.js's side of the browser benchmark: mixers, world matrices and one skeleton a character, with no drawing.

import { AnimationMixer, Scene } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

/**
 * The median milliseconds of a frame.
 * @param {{ url: string, clip: string, count: number, frames: number }} work
 * @returns {Promise<number>}
 */
window.measure = async ({ url, clip, count, frames }) => {
  const model = await new GLTFLoader().loadAsync(url);
  const motion = model.animations.find(({ name }) => name === clip);
  const scene = new Scene();
  const columns = Math.ceil(Math.sqrt(count));
  const crowd = Array.from({ length: count }, (_, index) => {
    const character = clone(model.scene);
    character.position.set((index % columns) * 2, 0, Math.floor(index / columns) * 2);
    scene.add(character);
    const mixer = new AnimationMixer(character);
    mixer.clipAction(motion).play().time = ((index * 0.6180339887) % 1) * motion.duration;
    return { mixer, skeleton: character.getObjectByProperty("isSkinnedMesh", true).skeleton };
  });
  const times = Array.from({ length: frames * 1.25 }, () => {
    const start = performance.now();
    for (const { mixer } of crowd) mixer.update(1 / 60);
    scene.updateMatrixWorld();
    for (const { skeleton } of crowd) skeleton.update();
    return performance.now() - start;
  });
  return times.slice(-frames).sort((a, b) => a - b)[frames >> 1];
};
