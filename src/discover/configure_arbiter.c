/* An arbiter's lines, as a configuration gives them. */
#include "discover/editor.h"

/* Reads one vector or a list of them into one-bit lines; *count stays if the key is absent. */
static bm_status read_lines(const bm_editor *e, bm_settings given, bm_signal *lines,
                            uint32_t *count, bm_error *err)
{
    *count = given.count ? 0 : *count;
    for (size_t i = 0; i < given.count; i++) {
        bm_signal vector;
        BM_TRY(bm_find_signal(e, &given.items[i], 0, &vector, err));
        if (vector.slice.width > BM_MAX_MASTERS - *count)
            return bm_fail(err, BM_ERR_LIMIT, bm_place_of(e, &given.items[i]),
                           "more masters than the limit of %d", BM_MAX_MASTERS);
        for (uint32_t bit = 0; bit < vector.slice.width; bit++)
            lines[(*count)++] = (bm_signal){
                .slice = bm_header_element(e->header, vector.slice, bit, vector.slice.width)};
    }
    return BM_OK;
}

typedef struct {
    bm_signal grants[BM_MAX_MASTERS], requests[BM_MAX_MASTERS], encoded, valid;
    uint32_t grant_count, request_count;
} arbiter_lines;

static bm_status read_arbiter(const bm_editor *e, const bm_candidate *arbiter, arbiter_lines *lines,
                              bm_error *err)
{
    const bm_config_entry *entry = e->entry;
    for (uint32_t i = 0; i < arbiter->master_count; i++) {
        lines->grants[lines->grant_count++] = *bm_grant_of(arbiter, i);
        if (bm_signal_exists(bm_request_of(arbiter, i)))
            lines->requests[lines->request_count++] = *bm_request_of(arbiter, i);
    }
    if (arbiter->master_count > 0 && entry->grant.count == 0)
        lines->encoded = *bm_encoded_grant_of(arbiter);
    BM_TRY(read_lines(e, entry->grant, lines->grants, &lines->grant_count, err));
    BM_TRY(read_lines(e, entry->request, lines->requests, &lines->request_count, err));
    if (entry->grant_valid.text)
        BM_TRY(bm_find_signal(e, &entry->grant_valid, 1, &lines->valid, err));
    if (entry->encoded_grant.text)
        BM_TRY(bm_find_signal(e, &entry->encoded_grant, 0, &lines->encoded, err));
    if (lines->encoded.slice.width > BM_GRANT_CODE_BITS)
        return bm_fail(err, BM_ERR_LIMIT, bm_place_of(e, &entry->encoded_grant),
                       "an encoded grant has at most %d bits; choose them as in name[1:0]",
                       BM_GRANT_CODE_BITS);
    return BM_OK;
}

bm_status bm_edit_arbiter(const bm_editor *e, bm_candidate *arbiter, bm_error *err)
{
    arbiter_lines lines = {0};
    BM_TRY(read_arbiter(e, arbiter, &lines, err));
    const bm_loc at = bm_place_of(e, &e->entry->name);
    const size_t names = e->entry->masters.count;
    const bool is_encoded = bm_signal_exists(&lines.encoded);
    size_t masters = lines.grant_count;
    if (is_encoded)
        masters = lines.request_count ? lines.request_count
                  : names             ? BM_MIN(names, BM_MAX_MASTERS)
                                      : (size_t)1 << lines.encoded.slice.width;
    if (masters == 0)
        return bm_fail(err, BM_ERR_USAGE, at, "arbiter '%s' needs 'grant' or 'encoded_grant'",
                       arbiter->name);
    if (lines.request_count && lines.request_count != masters)
        return bm_fail(err, BM_ERR_USAGE, at, "arbiter '%s' has %zu grant lines but %u requests",
                       arbiter->name, masters, lines.request_count);
    if (names && names != masters)
        return bm_fail(err, BM_ERR_USAGE, bm_place_of(e, &e->entry->masters.items[0]),
                       "arbiter '%s' has %zu masters but %zu names", arbiter->name, masters, names);

    BM_NEED(bm_discovery_size_arbiter(e->discovery, arbiter, (uint32_t)masters), err);
    for (uint32_t i = 0; i < masters; i++) {
        *bm_grant_of(arbiter, i) = is_encoded ? (bm_signal){0} : lines.grants[i];
        *bm_request_of(arbiter, i) = lines.request_count ? lines.requests[i] : (bm_signal){0};
    }
    *bm_encoded_grant_of(arbiter) = lines.encoded;
    *bm_grant_valid_of(arbiter) = lines.valid;
    return BM_OK;
}
