#include "recipe/link_keys.h"

#define LINK(field, kind) KEY(link_settings, field, kind)

static const parameter rows[] = {
    {LINK(chains, KIND_TEXT), .list = true,
     .help = "The chains' roots, each beside the next. A name with `*` or `?` stands for all the "
             "roots that match it, with numbers in rising order, and an entry's `name` for all its "
             "roots."},
    {LINK(bones, KIND_BONE), .list = true,
     .help = "In place of `chains`: two bones, whose origins are joined. One may be animated, and "
             "then holds the other."},
    {LINK(ring, KIND_BOOLEAN), "false", .help = "Also joins the last chain to the first."},
    {LINK(length, KIND_NUMBER), NULL, "m", RANGE(0, 1e6),
     .help = "The default is the ends' distance: as animated for `chains`, and in the rest pose "
             "for `bones`."},
    {LINK(compliance, KIND_CURVED), "0.0005", "m/N", RANGE(0, 1),
     .help = "How easily a link stretches: 0 is canvas, 0.01 is loose knit."},
    {LINK(slack, KIND_CURVED), "0", RANGE(0, 10),
     .help = "The share of its length that a link can gain freely, as pleats open."},
    {LINK(compression, KIND_NUMBER), "0.1", RANGE(0, 1),
     .help = "How much a link resists being pressed shorter: 0 folds freely, 1 is a hoop."},
    {LINK(collide, KIND_BOOLEAN), "true",
     .help = "The links meet the colliders that both their chains meet. A link to an animated bone "
             "meets none."},
    {LINK(subdivisions, KIND_INTEGER), "0", RANGE(0, 8),
     .help = "Extra lines across each pair of bones that only collide, for rigs with long bones."},
};

const parameter_group link_group = GROUP(link_settings, rows);
