/* Times a real character beside Bullet or Embree. */
#include "character.h"

#include <stdio.h>

int main(int count, char **words)
{
    enum { FIRST_CLIP = 5 };
    if (count <= FIRST_CLIP || count > FIRST_CLIP + MOST_CLIPS) {
        fputs("usage: bench_characters steps|crossings MODEL RECIPE CLIP_FILE CLIP...\n", stderr);
        return 2;
    }
    static character who;
    character_load(&who, words + 2, words + FIRST_CLIP, (uint32_t)(count - FIRST_CLIP));
    strcmp(words[1], "steps") == 0 ? compare_steps(&who) : compare_crossings(&who);
    return 0;
}
