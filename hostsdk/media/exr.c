#include "writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

enum { MAX_CHANNELS = 64, VALUE_BYTES = 4 };

typedef struct exr_layout {
    EXRChannelInfo channels[MAX_CHANNELS];
    int given_types[MAX_CHANNELS];
    int stored_types[MAX_CHANNELS];
    unsigned char *planes[MAX_CHANNELS];
} exr_layout;

/* The format wants its channels in alphabetical order. */
static size_t rank_by_name(const media_channel *channels, size_t count, size_t index)
{
    size_t rank = 0;
    for (size_t other = 0; other < count; other++) {
        const int order = strcmp(channels[other].name, channels[index].name);
        rank += order < 0 || (order == 0 && other < index);
    }
    return rank;
}

static void add_channel(exr_layout *layout, size_t rank, const media_channel *channel,
                        size_t pixel_count, unsigned char *plane)
{
    static const int stored_types[] = {[MEDIA_FLOAT] = TINYEXR_PIXELTYPE_FLOAT,
                                       [MEDIA_HALF] = TINYEXR_PIXELTYPE_HALF,
                                       [MEDIA_UINT] = TINYEXR_PIXELTYPE_UINT};
    snprintf(layout->channels[rank].name, sizeof layout->channels[rank].name, "%s", channel->name);
    layout->given_types[rank] =
        channel->stored_as == MEDIA_UINT ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT;
    layout->stored_types[rank] = stored_types[channel->stored_as];
    layout->planes[rank] = plane;
    const unsigned char *values = channel->values;
    for (size_t pixel = 0; pixel < pixel_count; pixel++) {
        memcpy(plane + pixel * VALUE_BYTES, values + pixel * channel->stride * VALUE_BYTES,
               VALUE_BYTES);
    }
}

static bool encode(const media_host *host, const char *path, const EXRImage *image,
                   exr_layout *layout, fln_error *error)
{
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = image->num_channels;
    header.channels = layout->channels;
    header.pixel_types = layout->given_types;
    header.requested_pixel_types = layout->stored_types;
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    unsigned char *bytes = NULL;
    const char *cause = NULL;
    const size_t size = SaveEXRImageToMemory(image, &header, &bytes, &cause);
    const bool written = size > 0 ? media_save(host, path, bytes, size, error)
                                  : media_fail(error, FLN_ERROR_IO, path, "cannot encode it: %s",
                                               cause ? cause : "no reason given");
    FreeEXRErrorMessage(cause);
    free(bytes);
    return written;
}

bool media_write_exr(const media_host *host, const char *path, uint32_t width, uint32_t height,
                     const media_channel *channels, size_t channel_count, fln_error *error)
{
    if (channel_count == 0 || channel_count > MAX_CHANNELS) {
        return media_fail(error, FLN_ERROR_LIMIT, path, "give 1 to %d channels", MAX_CHANNELS);
    }
    const size_t pixel_count = (size_t)width * height;
    unsigned char *planes = malloc(channel_count * pixel_count * VALUE_BYTES);
    if (!planes) {
        return media_fail_memory(error, path);
    }
    exr_layout layout = {0};
    for (size_t index = 0; index < channel_count; index++) {
        add_channel(&layout, rank_by_name(channels, channel_count, index), &channels[index],
                    pixel_count, planes + index * pixel_count * VALUE_BYTES);
    }
    const EXRImage image = {.images = layout.planes,
                            .width = (int)width,
                            .height = (int)height,
                            .num_channels = (int)channel_count};
    const bool written = encode(host, path, &image, &layout, error);
    free(planes);
    return written;
}
