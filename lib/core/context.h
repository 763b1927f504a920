#ifndef EMST_CORE_CONTEXT_H
#define EMST_CORE_CONTEXT_H

#include <emst/emst.h>

#include "core/arena.h"
#include "core/team.h"

EMST_BEGIN_C

/* Device memory and whatever else the CUDA back end keeps between solves. */
typedef struct emst_cuda_state emst_cuda_state;

/* All zeros is a fresh context. */
struct emst_context {
    emst_arena arena;
    emst_team team;
    emst_cuda_state *cuda;
};

/* Frees all that the context holds, but not the context. */
void emst_context_clear(emst_context *context);

EMST_END_C
#endif
