// Plays a GLB in three.js. For each time it prints the middles of the character's triangles that
// have any area. Usage: FILE CLIP TIME...
import fs from "node:fs";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [file, name, ...times] = process.argv.slice(2);
const loader = new GLTFLoader().register(() => ({
    name: "no pictures", loadTexture: async () => new THREE.Texture(),
}));
const model = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
const mixer = new THREE.AnimationMixer(model.scene);
const action = mixer.clipAction(THREE.AnimationClip.findByName(model.animations, name));
action.setLoop(THREE.LoopOnce).play().clampWhenFinished = true;

function shownTriangles() {
    const middles = [];
    model.scene.updateMatrixWorld(true);
    model.scene.traverse((mesh) => {
        if (!mesh.isMesh || mesh.skeleton?.bones[0].name.startsWith("particle_")) {
            return;
        }
        const { index, attributes } = mesh.geometry;
        const points = Array.from({ length: attributes.position.count }, (_, vertex) =>
            mesh.getVertexPosition(vertex, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
        for (let first = 0; first < (index?.count ?? points.length); first += 3) {
            const corners = [0, 1, 2].map((i) => points[index?.getX(first + i) ?? first + i]);
            const triangle = new THREE.Triangle(...corners);
            if (triangle.getArea() > 1e-12) {
                middles.push([...triangle.getMidpoint(new THREE.Vector3()), mesh.material.name]);
            }
        }
    });
    return middles;
}

console.log(JSON.stringify(times.map((time) => {
    mixer.setTime(Number(time));
    return shownTriangles();
})));
