// Plays a VMD on a PMX in three.js's MMD player, with no physics: three_mmd.mjs PMX VMD FRAME...
// Prints the bones' names, and for each frame their places in metres and the morph weights.
import { readFileSync } from "node:fs";
import { MMDAnimationHelper } from "three-mmd/addons/animation/MMDAnimationHelper.js";
import { MMDParser } from "three-mmd/addons/libs/mmdparser.module.js";
import { MMDLoader } from "three-mmd/addons/loaders/MMDLoader.js";

const [model, motion, ...frames] = process.argv.slice(2);
const bytes = (path) => new Uint8Array(readFileSync(path)).buffer;
const parser = new MMDParser.Parser();
const loader = new MMDLoader();
// Textures need a browser.
loader.meshBuilder.materialBuilder.build = () => [];
const mesh = loader.meshBuilder.build(parser.parsePmx(bytes(model), true), "");
const animation = loader.animationBuilder.build(parser.parseVmd(bytes(motion), true), mesh);
const helper = new MMDAnimationHelper({ pmxAnimation: true, sync: false });
helper.add(mesh, { animation, physics: false });
const { mixer } = helper.objects.get(mesh);

const poses = frames.map((frame) => {
    // Between two keys that are a frame apart it holds the first, so aim just past the frame.
    helper.update((Number(frame) + 0.001) / 30 - mixer.time);
    mesh.updateMatrixWorld(true);
    return {
        bones: mesh.skeleton.bones.map((bone) => bone.matrixWorld.elements.slice(12, 15).map((x) => x * 0.08)),
        morphs: [...(mesh.morphTargetInfluences ?? [])],
    };
});
console.log(JSON.stringify({ names: mesh.skeleton.bones.map((bone) => bone.name), poses }));
