#include "model/json/writer.h"

#include <inttypes.h>
#include <string.h>

static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= 0x20 && text[plain] != '"' && text[plain] != '\\')
            plain++;
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text == '"' || *text == '\\')
            fprintf(out, "\\%c", *text++);
        else if (*text)
            fprintf(out, "\\u%04x", (unsigned)*text++);
    }
    fputc('"', out);
}

static void new_line(const bm_json *json)
{
    fprintf(json->out, "\n%*s", 2 * (int)json->depth, "");
}

static void begin_item(bm_json *json, const char *key)
{
    if (json->has_items)
        fputs(json->one_line_from ? ", " : ",", json->out);
    if (json->depth && !json->one_line_from)
        new_line(json);
    if (key) {
        write_string(json->out, key);
        fputs(": ", json->out);
    }
    json->has_items = json->depth > 0;
}

static void open_container(bm_json *json, const char *key, bool array, bm_json_layout layout)
{
    begin_item(json, key);
    fputc(array ? '[' : '{', json->out);
    json->arrays = json->arrays << 1 | array;
    json->depth++;
    json->has_items = false;
    if (layout == BM_JSON_ONE_LINE && !json->one_line_from)
        json->one_line_from = json->depth;
}

void bm_json_object(bm_json *json, const char *key, bm_json_layout layout)
{
    open_container(json, key, false, layout);
}

void bm_json_array(bm_json *json, const char *key, bm_json_layout layout)
{
    open_container(json, key, true, layout);
}

void bm_json_close(bm_json *json)
{
    json->depth--;
    if (json->has_items && !json->one_line_from)
        new_line(json);
    if (json->one_line_from > json->depth)
        json->one_line_from = 0;
    fputc(json->arrays & 1 ? ']' : '}', json->out);
    json->arrays >>= 1;
    json->has_items = json->depth > 0;
    if (json->depth == 0)
        fputc('\n', json->out);
}

void bm_json_null(bm_json *json, const char *key)
{
    begin_item(json, key);
    fputs("null", json->out);
}

void bm_json_bool(bm_json *json, const char *key, bool value)
{
    begin_item(json, key);
    fputs(value ? "true" : "false", json->out);
}

void bm_json_count(bm_json *json, const char *key, uint64_t value)
{
    begin_item(json, key);
    if (value == UINT64_MAX)
        fputs("null", json->out);
    else
        fprintf(json->out, "%" PRIu64, value);
}

void bm_json_real(bm_json *json, const char *key, double value)
{
    begin_item(json, key);
    if (!(value >= 0)) {
        fputs("null", json->out);
        return;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.12g", value);
    /* The program that links the library may have chosen a locale with a decimal comma. */
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    fputs(digits, json->out);
}

void bm_json_text(bm_json *json, const char *key, const char *utf8)
{
    begin_item(json, key);
    if (utf8)
        write_string(json->out, utf8);
    else
        fputs("null", json->out);
}
