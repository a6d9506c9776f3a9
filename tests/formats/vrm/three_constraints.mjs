// Plays a GLB's first clip and its constraints in three-vrm: three_constraints.mjs GLB FRAME...
// Prints, for each frame, every node's place by its name.
import { readFileSync } from "node:fs";
import { AnimationMixer, LoopOnce } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { VRMNodeConstraintLoaderPlugin } from "@pixiv/three-vrm";

const [path, ...frames] = process.argv.slice(2);
const loader = new GLTFLoader().register((parser) => new VRMNodeConstraintLoaderPlugin(parser));
const gltf = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const mixer = new AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce).play().clampWhenFinished = true;

console.log(JSON.stringify(frames.map((frame) => {
    mixer.setTime(frame / 30);
    gltf.userData.vrmNodeConstraintManager.update();
    gltf.scene.updateMatrixWorld(true);
    const places = {};
    gltf.scene.children[0].traverse((node) => {
        places[node.name] = node.matrixWorld.elements.slice(12, 15);
    });
    return places;
})));
