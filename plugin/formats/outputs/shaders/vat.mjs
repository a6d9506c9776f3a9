// Plays Flounce's animation textures in three.js, with the mesh's own lit materials.
//
//     const particles = await loadParticles("fx.vat.json");
//     scene.add(particles.object);
//     particles.seek(seconds);    // from 0 to particles.duration
import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const MAPS = ["runs", "position", "rotation", "color", "emission"];

const DECLARATIONS = `
uniform highp sampler2D ${MAPS.map((name) => `${name}_map`).join(", ")};
uniform float frame;
varying vec4 tint;
varying vec3 glow;

// EXRLoader counts rows from the bottom.
vec4 fetch(highp sampler2D map, int texel) {
    ivec2 size = textureSize(map, 0);
    return texelFetch(map, ivec2(texel % size.x, size.y - 1 - texel / size.x), 0);
}

vec3 turn(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
    // The particle's first texel, its count of texels, its first frame and its last.
    ivec2 address = ivec2(uv * 1024.0);
    ivec4 run = ivec4(fetch(runs_map, address.y * 1024 + address.x));
    int whole = int(frame + 0.001);
    int now = run.x + clamp(whole - run.z, 0, run.y - 1);
    int next = min(now + 1, run.x + run.y - 1);
    float share = max(frame - float(whole), 0.0);
    float alive = whole >= run.z && whole <= run.w ? 1.0 : 0.0;

    vec4 place = mix(fetch(position_map, now), fetch(position_map, next), share) * alive;
    vec4 from = fetch(rotation_map, now);
    vec4 to = fetch(rotation_map, next);
    vec4 rotation = normalize(mix(from, dot(from, to) < 0.0 ? -to : to, share));
    tint = mix(fetch(color_map, now), fetch(color_map, next), share);
    glow = mix(fetch(emission_map, now), fetch(emission_map, next), share).rgb;
`;

function animate(material, uniforms) {
    material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, uniforms);
        shader.vertexShader = shader.vertexShader
            .replace("void main() {", DECLARATIONS)
            .replace("#include <beginnormal_vertex>", "vec3 objectNormal = turn(rotation, normal);")
            .replace("#include <begin_vertex>",
                "vec3 transformed = place.xyz + turn(rotation, position * place.w);");
        shader.fragmentShader = shader.fragmentShader
            .replace("void main() {", "varying vec4 tint;\nvarying vec3 glow;\n$&")
            .replace("#include <alphahash_fragment>", "vec3 paper = diffuseColor.rgb;\ndiffuseColor *= tint;\n$&")
            .replace("#include <emissivemap_fragment>", "totalEmissiveRadiance = glow * paper;");
    };
    return material;
}

export async function loadParticles(url) {
    const base = new URL(url, globalThis.location?.href);
    const about = await new THREE.FileLoader().setResponseType("json").loadAsync(base.href);
    const beside = (name) => new URL(encodeURIComponent(about.files[name]), base).href;
    const uniforms = { frame: { value: 0 } };
    const [model] = await Promise.all([
        new GLTFLoader().loadAsync(beside("mesh")),
        ...MAPS.map(async (name) => {
            const type = ["runs", "position"].includes(name) ? THREE.FloatType : THREE.HalfFloatType;
            const map = await new EXRLoader().setDataType(type).loadAsync(beside(name));
            map.minFilter = map.magFilter = THREE.NearestFilter;
            uniforms[`${name}_map`] = { value: map };
        }),
    ]);
    const [least, most] = [about.bounds.min, about.bounds.max].map((corner) => new THREE.Vector3(...corner));
    model.scene.traverse((mesh) => {
        if (mesh.isMesh) {
            mesh.geometry.boundingBox = new THREE.Box3(least, most);
            mesh.geometry.boundingSphere = mesh.geometry.boundingBox.getBoundingSphere(new THREE.Sphere());
            Object.assign(animate(mesh.material, uniforms), { transparent: true, forceSinglePass: true });
            mesh.customDepthMaterial = animate(new THREE.MeshDepthMaterial(), uniforms);
        }
    });
    return {
        object: model.scene,
        duration: (about.frames - 1) / about.fps,
        seek(seconds) {
            uniforms.frame.value = THREE.MathUtils.clamp(seconds * about.fps, 0, about.frames - 1);
        },
    };
}
