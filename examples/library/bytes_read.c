/* Prints how many bytes each port read. */
#include <busmeter/busmeter.h>
#include <inttypes.h>

int main(int argc, char **argv)
{
    bm_result *result;
    bm_error err;
    if (argc != 2 || bm_analyze(argv[1], NULL, &result, &err) != BM_OK) {
        fprintf(stderr, "%s\n", argc == 2 ? err.message : "give one file");
        return 2;
    }
    uint64_t bytes;
    for (size_t port = 0; bm_result_port_name(result, port); port++)
        if (bm_result_port_figure(result, port, "read", "bytes", &bytes))
            printf("%s read %" PRIu64 " bytes\n", bm_result_port_name(result, port), bytes);
    bm_result_free(result);
    return 0;
}
