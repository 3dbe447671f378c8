/* The text of the report's page, on either side of its data. embed.cmake makes it from page/. */
#ifndef BM_REPORT_HTML_PAGE_H
#define BM_REPORT_HTML_PAGE_H

extern const unsigned char bm_page_before_data[], bm_page_after_data[];

#endif
