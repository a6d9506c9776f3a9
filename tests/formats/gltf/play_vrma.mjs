// Plays a VRMA on an avatar with three-vrm, and prints where the avatar's human bones are.
// Usage: node play_vrma.mjs AVATAR.vrm MOTION.vrma SECONDS...
import { readFileSync } from "node:fs";
import { AnimationClip, AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { VRMHumanoidLoaderPlugin } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin, createVRMAnimationHumanoidTracks } from "@pixiv/three-vrm-animation";

function load(path, Plugin) {
    return new GLTFLoader()
        .register((parser) => new Plugin(parser))
        .register(() => ({ name: "no images", loadTexture: () => Promise.resolve(null) }))
        .parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}

const [avatarPath, motionPath, ...moments] = process.argv.slice(2);
const complaints = [];
console.warn = (text) => complaints.push(text);
const avatar = await load(avatarPath, VRMHumanoidLoaderPlugin);
const [motion] = (await load(motionPath, VRMAnimationLoaderPlugin)).userData.vrmAnimations;
const humanoid = avatar.userData.vrmHumanoid;
const version = avatar.parser.json.extensions.VRMC_vrm ? "1" : "0";
const { translation, rotation } = createVRMAnimationHumanoidTracks(motion, humanoid, version);
const mixer = new AnimationMixer(avatar.scene);
avatar.scene.add(humanoid.normalizedHumanBonesRoot);
mixer.clipAction(new AnimationClip("", motion.duration, [...translation.values(), ...rotation.values()])).play();

const poses = moments.map((seconds) => {
    mixer.setTime(Number(seconds));
    humanoid.update();
    return Object.fromEntries(Object.values(humanoid.humanBones).map(({ node }) =>
        [node.userData.name, node.getWorldPosition(new Vector3()).toArray()]));
});
console.log(JSON.stringify({ poses, complaints }));
