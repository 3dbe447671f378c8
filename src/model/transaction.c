#include "model/transaction.h"

const char *const bm_response_names[BM_RESPONSES] = {
    [BM_OKAY] = "OKAY",     [BM_EXOKAY] = "EXOKAY", [BM_ERROR] = "ERROR", [BM_SLVERR] = "SLVERR",
    [BM_DECERR] = "DECERR", [BM_RETRY] = "RETRY",   [BM_SPLIT] = "SPLIT",
};
