#include "io/text/role.h"

static const char *const names_for[EMST_ROLE_COUNT] = {
    [EMST_ROLE_X] = "x easting xcoord xpos ",
    [EMST_ROLE_Y] = "y northing ycoord ypos ",
    [EMST_ROLE_Z] = "z zcoord zpos ",
    [EMST_ROLE_LATITUDE] = "lat latitude decimallatitude latitud breitengrad ",
    [EMST_ROLE_LONGITUDE] = "lon lng long longitude decimallongitude longitud ",
    [EMST_ROLE_ID] = "id index idx no nr row rowid rownames name node key fid objectid unnamed ",
    [EMST_ROLE_LABEL] = "label labels class cluster category group species ",
    [EMST_ROLE_FROM] = "u from source src ",
    [EMST_ROLE_TO] = "v to dst ",
    [EMST_ROLE_TARGET] = "target ",
    [EMST_ROLE_WEIGHT] = "w weight length distance dist cost ",
    [EMST_ROLE_ROUND] = "round ",
};

/* Words that leave the meaning of "x_coord" or "lat deg" to their neighbour. */
static const char fillers[] = "coord coords coordinate pos position point deg degrees dd m km mm ";

static bool is_word_letter(char c) {
    return (emst_lower(c) >= 'a' && emst_lower(c) <= 'z') || emst_is_digit(c) || (c & 0x80);
}

static emst_role role_of_word(emst_cell word) {
    for (int role = EMST_ROLE_X; role < EMST_ROLE_COUNT; role++)
        if (emst_cell_is_among(word, names_for[role]))
            return (emst_role)role;
    const char *end = word.end;
    bool is_camel_id = end - word.begin > 2 && end[-3] >= 'a' && end[-3] <= 'z' && end[-2] == 'I' &&
                       emst_lower(end[-1]) == 'd';
    return is_camel_id ? EMST_ROLE_ID : EMST_ROLE_UNKNOWN;
}

emst_role emst_role_of(emst_cell name) {
    emst_cell first = {0}, last = {0};
    size_t words = 0;
    for (const char *at = name.begin; at < name.end && *at != '(' && *at != '[';) {
        emst_cell word = {.begin = at, .end = at};
        while (word.end < name.end && is_word_letter(*word.end))
            word.end++;
        at = word.end + (word.end == word.begin);
        if (word.end == word.begin || emst_cell_is_among(word, fillers))
            continue;
        last = word;
        if (!words++)
            first = word;
    }
    if (words <= 1)
        return words ? role_of_word(last) : EMST_ROLE_UNKNOWN;
    /* "Unnamed: 0", "station id" and "pickup latitude" are clear; "speed x" is not. */
    if (emst_cell_is_among(first, "unnamed ") || emst_cell_is_among(last, "id "))
        return EMST_ROLE_ID;
    emst_role role = role_of_word(last);
    return role == EMST_ROLE_LATITUDE || role == EMST_ROLE_LONGITUDE ? role : EMST_ROLE_UNKNOWN;
}
