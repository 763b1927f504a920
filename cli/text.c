#include "text.h"

#include <stdbool.h>
#include <stdint.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* The length of the first character's UTF-8, or 0 if it is malformed or, as Cairo refuses those,
 * one of Unicode's noncharacters. */
static size_t decode(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    size_t length = 2 + (size_t)(*code >= 0xe0) + (size_t)(*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (bytes[i] >> 6 != 2)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool reserved = (*code >= 0xd800 && *code <= 0xdfff) || (*code >= 0xfdd0 && *code <= 0xfdef) ||
                    (*code & 0xfffe) == 0xfffe || *code > 0x10ffff;
    return reserved || *code < least[length] ? 0 : length;
}

static size_t printable_length(const char *text) {
    uint32_t code;
    size_t length = decode(text, &code);
    return code < 0x20 || (code >= 0x7f && code < 0xa0) ? 0 : length;
}

void emst_cli_make_printable(char *text) {
    while (*text) {
        size_t length = printable_length(text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

void emst_cli_print_plain(FILE *stream, const char *text) {
    while (*text) {
        size_t length = printable_length(text);
        fwrite(length ? text : "?", 1, length ? length : 1, stream);
        text += length ? length : 1;
    }
}

void emst_cli_print_json_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (*text == '"' || *text == '\\')
            fputc('\\', stream);
        if (printable_length(text))
            fwrite(text, 1, length, stream);
        else
            fprintf(stream, "\\u%04x", length ? code : REPLACEMENT_CHARACTER);
        text += length ? length : 1;
    }
    fputc('"', stream);
}
