// printf in device code. The compiler packs the arguments into a buffer, each at a multiple of its
// size.
#include <cstdio>

#include "engine/actions.hpp"
#include "model/device_output.hpp"

namespace primer::emulator::actions {
namespace {

constexpr int kMostArguments = 32;

class Printer {
public:
    Printer(const Step& step, unsigned lane)
        : step_(step), lane_(lane), next_(step.bits(2, lane)) {}

    void print(const std::string& format) {
        for (size_t at = 0; at < format.size(); ++at) {
            const size_t end =
                format[at] == '%' ? format.find_first_not_of("#0- +123456789.*hl", at + 1) : at;
            if (end == at || end == std::string::npos) {
                text += format[at];
            } else {
                convert(format.substr(at, end - at), format[end]);
                at = end;
            }
        }
    }

    std::string text;
    int count = 0;
    std::string unsupported;  // the first such conversion

private:
    // `start` is the % with its flags, width, precision and size.
    void convert(std::string start, char letter) {
        const auto isOneOf = [&](std::string_view letters) {
            return letters.find(letter) < letters.size();
        };
        const auto has = [&](const char* part) { return start.find(part) != std::string::npos; };
        if (!isOneOf("diouxXceEfFgGaAsp") || has(".*") || has("hh") || count == kMostArguments) {
            text += letter == '%' ? "%" : start + letter;
            if (letter != '%' && unsupported.empty()) unsupported = start + letter;
            return;
        }
        for (size_t star = 0; (star = start.find('*')) != std::string::npos;)
            start.replace(star, 1, std::to_string(take<int>()));
        start += letter;
        if (letter == 's') {
            const auto address = take<uint64_t>();
            append(start, address == 0 ? "(null)" : readString(step_, lane_, address).c_str());
        } else if (isOneOf("eEfFgGaA")) {
            append(start, take<double>());
        } else if (letter == 'p' || start.find('l') != std::string::npos) {
            append(start, take<uint64_t>());
        } else {
            append(start, take<uint32_t>());
        }
    }

    template <typename T>
    T take() {
        T value{};
        next_ = (next_ + sizeof(T) - 1) / sizeof(T) * sizeof(T);
        if (next_ != 0)
            readBytes(step_, lane_, std::exchange(next_, next_ + sizeof(T)), &value, sizeof(T));
        ++count;
        return value;
    }

    template <typename T>
    void append(const std::string& format, T value) {
        const size_t before = text.size();
        const size_t length = std::max(0, std::snprintf(nullptr, 0, format.c_str(), value));
        text.resize(before + length);
        std::snprintf(&text[before], length + 1, format.c_str(), value);
    }

    const Step& step_;
    unsigned lane_;
    uint64_t next_;
};

void warnOfFormat(const Printer& printer, unsigned lane) {
    const bool isTooLong = printer.count == kMostArguments;
    report({FaultId::UnsupportedFormat,
            deviceCallers(),
            {(isTooLong ? "A GPU's printf takes at most 32 arguments."
                        : "A GPU's printf has no conversion that starts with " +
                              printer.unsupported + ".") +
             std::string(" It prints the format itself, or wrong values.")},
            isTooLong ? "split it into two calls."
                      : "use the sizes h, l and ll alone, such as %lu for a size_t, and write a "
                        "precision as a number.",
            running.inLane(lane)});
}

}  // namespace

// It returns the number of arguments, and not of characters.
void print(Step& step) {
    std::string text;
    PerLane<int32_t> counts{};
    forEachLane(step.lanes, [&](unsigned lane) {
        Printer printer(step, lane);
        if (step.bits(1, lane) != 0) printer.print(readString(step, lane, step.bits(1, lane)));
        text += printer.text;
        if (!printer.unsupported.empty()) warnOfFormat(printer, lane);
        counts[lane] = step.bits(1, lane) != 0 ? printer.count : -1;
    });
    keepDeviceOutput(running, text);
    step.write(0, counts);
}

}  // namespace primer::emulator::actions
