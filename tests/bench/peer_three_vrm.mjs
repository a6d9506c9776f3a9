// Times three-vrm's spring bones on the "ring" scene of bench_jiggle.c, and prints one JSON object.
import { Bone, Object3D, Vector3 } from 'three';
import {
  VRMSpringBoneCollider, VRMSpringBoneColliderShapeCapsule, VRMSpringBoneJoint, VRMSpringBoneManager,
} from '@pixiv/three-vrm-springbone';

const CHAINS = 32, JOINTS = 8, CAPSULES = 8, BONE_LENGTH = 0.05;
const SETTINGS = { hitRadius: 0.01, stiffness: 1, gravityPower: 0.2, dragForce: 0.4 };

function placeInRing(node, body, share, radius, height) {
  const angle = 2 * Math.PI * share;
  node.position.set(radius * Math.cos(angle), height, radius * Math.sin(angle));
  body.add(node);
  return node;
}

function makeScene() {
  const scene = { body: new Object3D(), springs: new VRMSpringBoneManager(), tips: [], frame: 0 };
  const colliders = Array.from({ length: CAPSULES }, (_, index) => {
    const shape = new VRMSpringBoneColliderShapeCapsule({ radius: 0.04, tail: new Vector3(0, -0.3, 0) });
    return placeInRing(new VRMSpringBoneCollider(shape), scene.body, index / CAPSULES, 0.08, -0.08);
  });
  for (let chain = 0; chain < CHAINS; chain++) {
    let last = placeInRing(new Bone(), scene.body, chain / CHAINS, 0.15, 0);
    for (let joint = 0; joint < JOINTS; joint++) {
      const next = new Bone();
      next.position.y = -BONE_LENGTH;
      last.add(next);
      last.updateMatrix();
      scene.springs.addJoint(new VRMSpringBoneJoint(last, next, SETTINGS, [{ colliders }]));
      last = next;
    }
    scene.tips.push(last);
  }
  scene.body.updateMatrixWorld(true);
  scene.springs.setInitState();
  return scene;
}

function play(scene, steps) {
  for (let step = 0; step < steps; step++) {
    const phase = 2 * Math.PI * (++scene.frame % 60) / 60;
    scene.body.position.set(0.15 * Math.sin(phase), 0.03 * Math.sin(2 * phase), 0.1 * Math.sin(phase));
    scene.body.updateWorldMatrix(false, false);
    scene.springs.update(1 / 60);
  }
}

function nanosecondsPerJoint() {
  const scene = makeScene();
  const steps = 60;
  play(scene, 600);
  let best = Infinity;
  for (let run = 0; run < 200; run++) {
    const before = process.cpuUsage();
    play(scene, steps);
    const { user, system } = process.cpuUsage(before);
    best = Math.min(best, 1000 * (user + system) / (steps * CHAINS * JOINTS));
  }
  return best;
}

// three-vrm measures each bone again from matrices of the step before, and so lets it drift. The
// comparison of results holds the lengths; the timing leaves the library as it is.
function tipsWithLengthsHeld() {
  const scene = makeScene();
  for (const joint of scene.springs.joints) {
    joint._calcWorldSpaceBoneLength = () => { joint._worldSpaceBoneLength = BONE_LENGTH; };
  }
  play(scene, 600);
  return scene.tips.map((tip) => tip.getWorldPosition(new Vector3()).toArray());
}

const cpu = nanosecondsPerJoint();
console.log(JSON.stringify({ cpu, tips: tipsWithLengthsHeld() }));
