/* The compiler may call these two even in a freestanding program. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *restrict destination, const void *restrict source, size_t size);
void *memset(void *destination, int byte, size_t size);

void *memcpy(void *restrict destination, const void *restrict source, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)destination)[i] = ((const uint8_t *)source)[i];
    return destination;
}

void *memset(void *destination, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)destination)[i] = (uint8_t)byte;
    return destination;
}
