#include "formats/mmd/cursor.h"

#include "model/transform.h"

#include <string.h>

const char *mmd_skip(mmd_cursor *file, uint64_t size)
{
    file->damaged |= size > (uint64_t)(file->end - file->at);
    if (file->damaged) {
        return NULL;
    }
    file->at += size;
    return file->at - size;
}

static void copy_bytes(mmd_cursor *file, void *target, size_t size)
{
    const char *bytes = mmd_skip(file, size);
    if (bytes) {
        memcpy(target, bytes, size);
    } else {
        memset(target, 0, size);
    }
}

uint32_t mmd_unsigned(mmd_cursor *file, size_t size)
{
    uint32_t value = 0;
    copy_bytes(file, &value, size);
    return value;
}

uint32_t mmd_count(mmd_cursor *file, size_t least_size)
{
    const uint32_t count = mmd_unsigned(file, sizeof count);
    file->damaged |= count > (size_t)(file->end - file->at) / least_size;
    return file->damaged ? 0 : count;
}

void mmd_floats(mmd_cursor *file, float *values, size_t count)
{
    copy_bytes(file, values, count * sizeof *values);
}

void mmd_direction(mmd_cursor *file, float direction[3])
{
    mmd_floats(file, direction, 3);
    direction[2] = -direction[2];
}

void mmd_position(mmd_cursor *file, float position[3])
{
    mmd_direction(file, position);
    glm_vec3_scale(position, MMD_METRES_PER_UNIT, position);
}

void mmd_quaternion(mmd_cursor *file, float rotation[4])
{
    mmd_floats(file, rotation, 4);
    rotation[0] = -rotation[0];
    rotation[1] = -rotation[1];
    quat_normalize(rotation);
}

bool mmd_check(const mmd_cursor *file, fln_error *error)
{
    return !file->damaged ||
           fail(error, FLN_ERROR_FORMAT,
                "the file is damaged or cut off near byte %td; copy or export it again",
                file->at - file->start);
}
