// The far end of the system's serial line.
#ifndef SOC_UART_H
#define SOC_UART_H

#include <ostream>

class UartReceiver
{
  public:
    // Takes one bit of 8N1, and writes each byte as it completes.
    void sample(bool line, std::ostream &out)
    {
        if (bits_left == 0) {
            bits_left = line ? 0 : 8;
            idle_bits = line ? idle_bits + 1 : 0;
            return;
        }
        byte = byte >> 1 | (line ? 0x80U : 0U);
        if (--bits_left == 0)
            out.put(static_cast<char>(byte));
    }

    // The sender leaves no gap between bytes, so a silence this long means that its queue is empty.
    bool idle() const
    {
        return idle_bits > 16;
    }

  private:
    unsigned bits_left = 0, byte = 0;
    unsigned long long idle_bits = 0;
};

#endif
