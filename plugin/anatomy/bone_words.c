#include "anatomy/bone_words.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { NAME_BYTES = 256, TOKEN_BYTES = 40 };

typedef struct vocabulary {
    word_set meaning;
    const char *latin; /* each entry stands between spaces */
    const char *japanese;
} vocabulary;

static const vocabulary dictionary[] = {
    {WORD(NEUTRAL),
     " front back rear side base root bone joint center centre mid top inner outer long short "
     "main sub mae ushiro yoko ",
     " 手前 耳元 "},
    {WORD(LEFT), " l left lf lft hidari ", " 左 "},
    {WORD(RIGHT), " r right rt rgt migi ", " 右 "},
    {WORD(UPPER), " up upper upr ", " "},
    {WORD(LOWER), " low lower lwr fore ", " "},
    {WORD(END), " end tip nub endsite leaf ", " 先 "},
    {WORD(DEFORM), " def deform ", " "},
    {WORD(HELPER),
     " fk target ctrl ctl control controller mch org vis wgt tweak drv driver socket slot dummy "
     "helper attach aim collider collision share corrective camera locator ",
     " ダミー ﾀﾞﾐｰ キャンセル 操作 補助 調整 "},
    {WORD(HELPER) | WORD(TWIST), " twist roll tw twst ", " 捩 "},
    {WORD(HELPER) | WORD(IK), " ik effector ", " "},
    {WORD(HELPER) | WORD(POLE), " pole pv ", " "},
    {WORD(RIGID),
     " horn antler weapon sword shield gun staff wand bow prop helmet hat armor armour backpack "
     "glasses spike stomach belly axe spear quiver scabbard sheath holster tusk ",
     " 角 武器 剣 帽子 眼鏡 メガネ 腕章 腕輪 首輪 "},
    {WORD(ORNAMENT), " acc acce accessory accessories ornament charm trinket kazari ",
     " 飾 アクセ "},

    {WORD(HIPS), " hip pelvis koshi ", " 下半身 腰 "},
    {WORD(SPINE),
     " spine torso chest abdomen tummy waist thorax body ribcage lowerback upperback mune ",
     " 上半身 背骨 胴 "},
    {WORD(NECK), " neck kubi ", " 首 "},
    {WORD(HEAD), " head skull atama ", " 頭 "},
    {WORD(FACE),
     " face facial eye jaw tongue lip brow eyebrow lid eyelid eyelash nose snout beak cheek chin "
     "mouth teeth tooth forehead temple ",
     " 目 眉 顎 あご 舌 口 歯 鼻 頬 "},
    {WORD(SHOULDER), " shoulder clavicle collar scapula kata ", " 肩 鎖骨 "},
    {WORD(ARM), " arm shldr humerus bicep ude ", " 腕 "},
    {WORD(ELBOW), " elbow radius hiji ", " ひじ 肘 ヒジ 前腕 "},
    {WORD(HAND), " hand wrist tekubi ", " 手 手首 "},
    {WORD(HAND) | WORD(FINGER), " palm metacarpal carpal ", " "},
    {WORD(LEG), " leg ashi ", " 足 脚 "},
    {WORD(THIGH), " thigh femur momo ", " 太もも 太腿 腿 "},
    {WORD(KNEE), " knee shin calf tibia hiza ", " ひざ 膝 ヒザ すね "},
    {WORD(FOOT), " foot feet ankle paw hoof heel ashikubi ", " 足首 かかと "},
    {WORD(TOE), " toe ball claw tsumasaki ", " つま先 爪先 足先 "},
    {WORD(WING), " wing flipper tsubasa ", " 翼 羽 "},
    {WORD(FINGER), " finger digit yubi ", " 指 "},
    {WORD(THUMB), " thumb ", " 親指 "},
    {WORD(INDEX), " index ", " 人指 人差指 人差し指 "},
    {WORD(MIDDLE), " middle mid ", " 中指 "},
    {WORD(RING), " ring ", " 薬指 "},
    {WORD(LITTLE), " little pinky pinkie ", " 小指 "},

    {WORD(HAIR),
     " hair bang fringe forelock sidelock sideburn mane beard dreadlock ahoge kami maegami "
     "yokogami ushirogami momiage bun chignon topknot odango curl ringlet ",
     " 髪 髮 发 毛 もみあげ モミアゲ ﾓﾐｱｹﾞ ヘア ﾍｱ 髭 ひげ たてがみ 団子 だんご シニヨン "},
    {WORD(PONYTAIL), " ponytail pony pigtail twintail sidetail twinte braid plait osage ",
     " 馬尾 马尾 ポニテ ﾎﾟﾆﾃ ポニーテール ツインテ ﾂｲﾝﾃ サイドテール おさげ お下げ 三つ編 "
     "みつあみ "},
    {WORD(EAR), " ear mimi nekomimi kemomimi catear ", " 耳 みみ ミミ ﾐﾐ "},
    {WORD(TAIL), " tail shippo sippo ", " 尻尾 しっぽ シッポ ｼｯﾎﾟ 尾 テール ﾃｰﾙ "},
    {WORD(SKIRT), " skirt dress kilt apron hem loincloth tasset sukato suso hakama ",
     " 裙 スカート ｽｶｰﾄ 裾 すそ 袴 エプロン ｴﾌﾟﾛﾝ ドレス ﾄﾞﾚｽ ワンピ 前垂 "},
    {WORD(CAPE),
     " cape cloak mantle manto coat coattail robe poncho veil cloth jacket tabard capelet shawl ",
     " 披风 マント ﾏﾝﾄ ケープ ｹｰﾌﾟ コート ｺｰﾄ ローブ ﾛｰﾌﾞ 羽織 上着 ベール クローク ｸﾛｰｸ 外套 "
     "ポンチョ ショール ジャケット "},
    {WORD(SLEEVE), " sleeve sode furisode tamoto ", " 袖 そで ソデ ｿﾃﾞ 袂 スリーブ "},
    {WORD(RIBBON),
     " ribbon ribon scarf muffler tie necktie bowtie sash hood streamer tassel frill "
     "bandana ",
     " 飘带 リボン ﾘﾎﾞﾝ りぼん ネクタイ ﾈｸﾀｲ マフラー ﾏﾌﾗｰ スカーフ ｽｶｰﾌ 帯 フード ﾌｰﾄﾞ "
     "フリル ﾌﾘﾙ "},
    {WORD(BUST), " bust breast boob oppai mune ", " 胸 乳 おっぱい "},
    {WORD(ROPE), " rope string cord strap belt necklace pendant earring himo ",
     " 紐 ひも ヒモ ﾋﾓ ベルト ﾍﾞﾙﾄ 鎖 首飾 耳飾 ネックレス イヤリング ピアス "},
    {WORD(FEELER), " antenna antennae whisker feeler tentacle tendril plume ", " 触角 触手 "},
    {WORD(PHYSICS), " sec jiggle spring phys physics dyn dynamic sim swing dangle ", " 揺れ 物理 "},
};

/* These mean the same inside any longer word; "tail", "ear" and "cape" would not. */
static const struct {
    const char *text;
    word_set meaning;
} unmistakable[] = {
    {"hair", WORD(HAIR)}, {"skirt", WORD(SKIRT)}, {"ribbon", WORD(RIBBON)}, {"cloak", WORD(CAPE)},
    {"mimi", WORD(EAR)},  {"shippo", WORD(TAIL)}, {"sleeve", WORD(SLEEVE)},
};

const char *bone_base_name(const char *name)
{
    const char *base = name;
    for (const char *at = name; *at; at++) {
        if ((*at == ':' || *at == '|') && at[1]) {
            base = at + 1;
        }
    }
    return base;
}

/* MMD writes its Latin letters full-width: U+FF21 to U+FF3A. */
static void copy_narrowed(const char *name, char narrow[NAME_BYTES])
{
    size_t length = 0;
    while (*name && length + 1 < NAME_BYTES) {
        const unsigned char *bytes = (const unsigned char *)name;
        if (bytes[0] == 0xEF && bytes[1] == 0xBC && bytes[2] >= 0xA1 && bytes[2] <= 0xBA) {
            narrow[length++] = (char)('A' + bytes[2] - 0xA1);
            name += 3;
        } else {
            narrow[length++] = *name++;
        }
    }
    narrow[length] = '\0';
}

static word_set look_up(const char *text, size_t length)
{
    char entry[TOKEN_BYTES + 2] = " ";
    memcpy(entry + 1, text, length);
    entry[length + 1] = ' ';
    word_set meaning = 0;
    for (size_t row = 0; row < COUNT_OF(dictionary); row++) {
        if (strstr(dictionary[row].latin, entry)) {
            meaning |= dictionary[row].meaning;
        }
    }
    const bool may_be_plural = length > 3 && text[length - 1] == 's' && text[length - 2] != 's';
    return !meaning && may_be_plural ? look_up(text, length - 1) : meaning;
}

/* Reads "lefthand" or "upperarm", if all of it is made of known words. */
static word_set read_compound(const char *token, size_t length)
{
    word_set suffixes[TOKEN_BYTES] = {0};
    suffixes[length] = WORD(NEUTRAL);
    for (size_t start = length; start-- > 0;) {
        for (size_t end = length; end > start && !suffixes[start]; end--) {
            const word_set piece = suffixes[end] ? look_up(token + start, end - start) : 0;
            if (piece) {
                suffixes[start] = piece | suffixes[end];
            }
        }
    }
    return suffixes[0];
}

static word_set read_token(const char *token, size_t length)
{
    word_set meaning = look_up(token, length);
    meaning = meaning ? meaning : read_compound(token, length);
    for (size_t row = 0; !meaning && row < COUNT_OF(unmistakable); row++) {
        if (strstr(token, unmistakable[row].text) && !strstr(token, "chair")) {
            meaning = unmistakable[row].meaning;
        }
    }
    return meaning;
}

/* "LHipJoint" has three words, and "IKFoot" two. */
static bool starts_word(const char *at)
{
    return isupper((unsigned char)at[0]) &&
           (islower((unsigned char)at[-1]) || islower((unsigned char)at[1]));
}

static word_set read_latin(const char *name)
{
    word_set words = 0;
    while (*name) {
        char token[TOKEN_BYTES] = {0};
        size_t length = 0;
        while (isalpha((unsigned char)*name) && length + 1 < TOKEN_BYTES &&
               (length == 0 || !starts_word(name))) {
            token[length++] = (char)tolower((unsigned char)*name++);
        }
        if (length == 0) {
            name++;
        } else {
            words |= read_token(token, length);
        }
    }
    return words;
}

/* The longest entry wins, so that a wrist (手首) is not a neck (首). Returns its length. */
static size_t match_japanese(const char *text, word_set *meaning)
{
    size_t longest = 0;
    for (size_t row = 0; row < COUNT_OF(dictionary); row++) {
        for (const char *entry = dictionary[row].japanese + 1; *entry;) {
            const size_t length = strcspn(entry, " ");
            if (length > longest && strncmp(entry, text, length) == 0) {
                longest = length;
                *meaning = dictionary[row].meaning;
            }
            entry += length + 1;
        }
    }
    return longest;
}

static word_set read_japanese(const char *name)
{
    word_set words = 0;
    while (*name) {
        word_set meaning = 0;
        const size_t length = (unsigned char)*name >= 0xE0 ? match_japanese(name, &meaning) : 0;
        words |= meaning;
        name += length ? length : 1;
    }
    return words;
}

word_set bone_words_read(const char *name)
{
    char narrow[NAME_BYTES] = {0};
    copy_narrowed(bone_base_name(name), narrow);
    word_set words = (read_latin(narrow) | read_japanese(narrow)) & ~WORD(NEUTRAL);
    if ((words & SIDE_WORDS) == SIDE_WORDS) {
        words &= ~SIDE_WORDS;
    }
    const word_set earring = WORD(EAR) | WORD(RING);
    if ((words & earring) == earring) {
        words = (words & ~earring) | WORD(ROPE);
    }
    return words;
}
