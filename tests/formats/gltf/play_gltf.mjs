// Plays a file's first clip with three.js, and prints where one node is.
// Usage: node play_gltf.mjs FILE.glb NODE SECONDS...
import { readFileSync } from "node:fs";
import { AnimationMixer, Vector3 } from "three";
import { MeshoptDecoder } from "three/examples/jsm/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

const [path, name, ...moments] = process.argv.slice(2);
const gltf = await new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const mixer = new AnimationMixer(gltf.scene);
mixer.clipAction(gltf.animations[0]).play();
console.log(JSON.stringify(moments.map((seconds) => {
    mixer.setTime(Number(seconds));
    return gltf.scene.getObjectByName(name).getWorldPosition(new Vector3()).toArray();
})));
