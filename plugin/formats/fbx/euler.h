/* Euler angles in degrees, in each of FBX's rotation orders. */
#pragma once

/* The first letter is the fixed axis that turns first. The values are the file's. */
typedef enum fbx_order {
    FBX_ORDER_XYZ,
    FBX_ORDER_XZY,
    FBX_ORDER_YZX,
    FBX_ORDER_YXZ,
    FBX_ORDER_ZXY,
    FBX_ORDER_ZYX,
    FBX_ORDER_COUNT
} fbx_order;

void fbx_euler_to_quat(const double degrees[3], fbx_order order, float rotation[4]);

/* Replaces `degrees` with the angles of `rotation` that lie nearest to them. */
void fbx_euler_follow(const float rotation[4], fbx_order order, double degrees[3]);
