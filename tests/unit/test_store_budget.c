/* Stores that share a budget of memory. With no folder for temporary files, a put succeeds exactly
 * when it stays in memory. */
#include "base/store.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static bm_status put(bm_store *store, size_t size)
{
    static const char bytes[600];
    bm_stored place;
    bm_error err;
    return bm_store_put(store, bytes, size, &place, &err);
}

static void what_one_store_holds_the_other_cannot(void **state)
{
    (void)state;
    setenv("TMPDIR", "/dev/null", 1);
    bm_store *first = bm_store_new(1000), *second = bm_store_new_sharing(first);
    assert_int_equal(put(first, 600), BM_OK);
    assert_int_equal(put(second, 600), BM_ERR_IO);
    bm_store_free(first);
    assert_int_equal(put(second, 300), BM_OK);
    assert_int_equal(put(second, 300), BM_ERR_IO);
    bm_store_free(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_one_store_holds_the_other_cannot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
