#ifndef EMST_CLI_STATISTICS_H
#define EMST_CLI_STATISTICS_H

#include "summary.h"

/* Always in JSON, and in text under --statistics. It must be the summary's last part. */
void emst_cli_put_statistics(cli_summary *summary, const cli_settings *settings,
                             const emst_statistics *statistics);

#endif
