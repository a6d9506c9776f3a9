#include "bake/motion/clip_words.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* Each word lies between spaces. */
static const struct {
    clip_hint hint;
    const char *words;
} vocabulary[] = {
    {HINT_LOOP, " loop looped looping cycle ループ "},
    {HINT_CYCLE, " idle idling wait waiting breathe breathing sleep sleeping walk walking run "
                 "running jog jogging sprint sprinting trot gallop strafe strafing sneak sneaking "
                 "crawl crawling climb climbing swim swimming fly flying flap hover glide dance "
                 "dancing 待機 歩 走 ダンス "},
    {HINT_ONE_SHOT,
     " attack atk punch jab kick slash slice stab chop bite lunge shoot throw cast "
     "reload hit hurt damage damaged death die jump hop leap land dodge flip "
     "backflip pick pickup interact use bow nod greeting victory win lose start "
     "stop enter entrance exit end punching kicking jumping landing dying 攻撃 ジャンプ ダメージ "},
};

/* Words are parted by anything but a letter, and before the capital in "SwordAttack". */
static bool is_word_boundary(const char *name, const char *at)
{
    if (at == name || !isalpha((unsigned char)at[-1])) {
        return true;
    }
    return isupper((unsigned char)*at)
               ? islower((unsigned char)at[-1]) || islower((unsigned char)at[1])
               : !islower((unsigned char)*at);
}

static bool holds_word_at(const char *words, const char *name, const char *at)
{
    for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1) {
        const size_t length = strcspn(word, " ");
        if (strncasecmp(at, word, length) == 0 && is_word_boundary(name, at + length)) {
            return true;
        }
    }
    return false;
}

clip_hint clip_words_read(const char *name)
{
    for (size_t start = strlen(name); start-- > 0;) {
        for (size_t row = 0; row < COUNT_OF(vocabulary); row++) {
            if (is_word_boundary(name, name + start) &&
                holds_word_at(vocabulary[row].words, name, name + start)) {
                return vocabulary[row].hint;
            }
        }
    }
    /* "Blocking" and "Shooting" go on, where "Block" and "Shoot" happen once. */
    const size_t length = strlen(name);
    return length > 5 && strcasecmp(name + length - 3, "ing") == 0 ? HINT_ONGOING : HINT_NONE;
}
