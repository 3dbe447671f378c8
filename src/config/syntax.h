/* libyaml's complaints, put in terms of what a person typed. */
#ifndef BM_CONFIG_SYNTAX_H
#define BM_CONFIG_SYNTAX_H

#include "base/error.h"

#include <yaml.h>

typedef struct {
    const char *file;
    const uint8_t *bytes;
    size_t size;
} bm_yaml_source;

/* Fills err from a parser that has failed, and returns its status. */
BM_MUST_CHECK bm_status bm_yaml_explain(const yaml_parser_t *parser, bm_yaml_source source,
                                        bm_error *err);

#endif
