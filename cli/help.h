#ifndef EMST_CLI_HELP_H
#define EMST_CLI_HELP_H

#include "flags.h"

#include <stdio.h>

void emst_cli_print_overview(FILE *stream);
void emst_cli_print_help(const cli_command *command);

#endif
