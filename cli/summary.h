/* A summary, written once by the caller and printed as aligned text or as one JSON object. */
#ifndef EMST_CLI_SUMMARY_H
#define EMST_CLI_SUMMARY_H

#include "settings.h"

#include <stdio.h>

typedef struct cli_summary {
    FILE *stream; /* NULL prints nothing */
    bool json;
    bool is_first; /* in the innermost group */
    int depth;
} cli_summary;

/* On standard output, unless the data is going there. */
cli_summary emst_cli_summary_begin(const cli_settings *settings);
void emst_cli_summary_end(cli_summary *summary);

/* Text leaves out an empty string. */
void emst_cli_put_text(cli_summary *summary, const char *key, const char *text);
void emst_cli_put_whole(cli_summary *summary, const char *key, uint64_t value);
void emst_cli_put_truth(cli_summary *summary, const char *key, bool value);
/* With the digits to read back exactly; null in JSON if it is not finite. */
void emst_cli_put_real(cli_summary *summary, const char *key, double value);
void emst_cli_put_seconds(cli_summary *summary, const char *key, double seconds);

/* An object ('{', then '}') or a list ('[', then ']'), whose items have the key NULL. Text gives a
 * group one line, so there groups do not nest. */
void emst_cli_open_group(cli_summary *summary, const char *key, char bracket);
void emst_cli_close_group(cli_summary *summary, char bracket);

#endif
