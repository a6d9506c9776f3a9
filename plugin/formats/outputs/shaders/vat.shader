// Plays Flounce's animation textures in Unity, with plain two-sided lighting.
//
// Import each EXR with sRGB, mipmaps, compression and power-of-two scaling off, and a Max Size of
// 4096. The runs and the positions need the format RGBA Float. Set the renderer's local bounds to
// those in the .vat.json file, with X negated. That file also gives fps and frames.
// The mesh must come from an importer that negates X, as glTFast and UnityGLTF do.
Shader "Flounce/Particles"
{
    Properties
    {
        [NoScaleOffset] _Runs ("Runs", 2D) = "black" {}
        [NoScaleOffset] _Position ("Position", 2D) = "black" {}
        [NoScaleOffset] _Rotation ("Rotation", 2D) = "black" {}
        [NoScaleOffset] _Colors ("Color", 2D) = "white" {}
        [NoScaleOffset] _Emission ("Emission", 2D) = "black" {}
        [NoScaleOffset] _Picture ("Picture, of confetti that has one", 2D) = "white" {}
        _Seconds ("Seconds", Float) = 0
        _Fps ("Frames a second", Float) = 30
        _Frames ("Frames", Float) = 1
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "DisableBatching" = "True" }
        Cull Off
        Blend SrcAlpha OneMinusSrcAlpha
        Pass
        {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex place_vertex
            #pragma fragment shade
            #include "UnityCG.cginc"

            Texture2D<float4> _Runs;
            Texture2D<float4> _Position;
            Texture2D<float4> _Rotation;
            Texture2D<float4> _Colors;
            Texture2D<float4> _Emission;
            Texture2D<float4> _Picture;
            SamplerState sampler_Picture;
            float _Seconds;
            float _Fps;
            float _Frames;

            struct Corner
            {
                float3 position : POSITION;
                float3 normal : NORMAL;
                float2 address : TEXCOORD0;
                float2 uv : TEXCOORD1;
                float4 color : COLOR;
            };

            struct Fragment
            {
                float4 position : SV_POSITION;
                float3 normal : TEXCOORD0;
                float2 uv : TEXCOORD1;
                float3 emission : TEXCOORD2;
                float4 color : TEXCOORD3;
            };

            // Unity counts rows from the bottom.
            float4 fetch(Texture2D<float4> map, uint texel)
            {
                uint width, height;
                map.GetDimensions(width, height);
                return map.Load(int3(texel % width, height - 1 - texel / width, 0));
            }

            float3 turn(float4 q, float3 v)
            {
                return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
            }

            Fragment place_vertex(Corner corner)
            {
                // The particle's first texel, its count of texels, its first frame and its last.
                uint2 address = (uint2)(float2(corner.address.x, 1 - corner.address.y) * 1024);
                int4 run = (int4)fetch(_Runs, address.y * 1024 + address.x);
                float frame = clamp(_Seconds * _Fps, 0, _Frames - 1);
                int whole = (int)(frame + 0.001);
                int now = run.x + clamp(whole - run.z, 0, run.y - 1);
                int next = min(now + 1, run.x + run.y - 1);
                float share = max(frame - whole, 0);
                float alive = whole >= run.z && whole <= run.w ? 1 : 0;

                float4 place = lerp(fetch(_Position, now), fetch(_Position, next), share) * alive;
                float4 from = fetch(_Rotation, now);
                float4 to = fetch(_Rotation, next);
                float4 rotation = normalize(lerp(from, dot(from, to) < 0 ? -to : to, share));
                place.x = -place.x;
                rotation.yz = -rotation.yz;

                Fragment result;
                result.position = UnityObjectToClipPos(place.xyz + turn(rotation, corner.position * place.w));
                result.normal = UnityObjectToWorldNormal(turn(rotation, corner.normal));
                result.uv = corner.uv;
                result.emission = lerp(fetch(_Emission, now), fetch(_Emission, next), share).rgb;
                result.color = corner.color * lerp(fetch(_Colors, now), fetch(_Colors, next), share);
                return result;
            }

            float4 shade(Fragment input) : SV_Target
            {
                float4 picture = _Picture.Sample(sampler_Picture, input.uv);
                clip(picture.a - 0.5);
                float lit = abs(dot(normalize(input.normal), normalize(float3(-0.4, 0.8, 0.45))));
                float3 light = input.color.rgb * (0.35 + 0.65 * lit) + input.emission;
                return float4(light * picture.rgb, input.color.a);
            }
            ENDHLSL
        }
    }
}
