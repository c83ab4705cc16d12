#include "app/sizes.hpp"

#include <cctype>
#include <optional>
#include <sstream>
#include <string_view>

#include "app/errors.hpp"
#include "app/text.hpp"

namespace primer::app {
namespace {

// digits x 10^exponent x 1024^kibiPower. Kept as whole numbers: a double drops bits past 2^53.
struct Number {
    std::string digits;
    long exponent = 0;
    int kibiPower = 0;
};

bool take(std::string_view& rest, char wanted) {
    if (rest.empty() || rest.front() != wanted) return false;
    rest.remove_prefix(1);
    return true;
}

std::string takeDigits(std::string_view& rest) {
    std::string digits(rest.substr(0, rest.find_first_not_of("0123456789")));
    rest.remove_prefix(digits.size());
    return digits;
}

std::optional<Number> readNumber(std::string_view rest) {
    Number number{takeDigits(rest)};
    if (take(rest, '.')) {
        const std::string fraction = takeDigits(rest);
        number.digits += fraction;
        number.exponent -= static_cast<long>(fraction.size());
    }
    if (take(rest, 'e')) {
        take(rest, '+');
        const std::string exponent = takeDigits(rest);
        if (exponent.empty() || exponent.size() > 4) return std::nullopt;
        number.exponent += std::stol(exponent);
    }
    take(rest, ' ');
    int power = 0;
    for (const char prefix : {'k', 'm', 'g', 't'}) {
        ++power;
        if (!take(rest, prefix)) continue;
        if (take(rest, 'i')) {
            number.kibiPower = power;
        } else {
            number.exponent += 3L * power;
        }
        break;
    }
    take(rest, 'b');
    if (number.digits.empty() || !rest.empty()) return std::nullopt;
    return number;
}

}  // namespace

uint64_t parseSize(const std::string& text, uint64_t least, uint64_t most) {
    const auto refuse = [&](const std::string& why) { return UsageError("'" + text + "' " + why); };
    const std::string tooSmall = "is too small: the least is " + std::to_string(least);
    const std::string tooLarge = "is too large: the limit is " + std::to_string(most);

    if (startsWith(text, "-")) throw refuse("is negative: the least is " + std::to_string(least));
    std::optional<Number> number = readNumber(lowerCase(trimmed(text)));
    if (!number) throw refuse("is not a number such as 1000000, 1e6, 64M or 256Mi");

    uint64_t value = 0;
    const auto grow = [&](uint64_t factor, uint64_t addend) {
        if (value > (UINT64_MAX - addend) / factor) throw refuse(tooLarge);
        value = value * factor + addend;
    };
    for (const char digit : number->digits) grow(10, digit - '0');
    for (; number->kibiPower > 0; --number->kibiPower) grow(1024, 0);
    for (; number->exponent > 0; --number->exponent) grow(10, 0);
    for (; number->exponent < 0; ++number->exponent) {
        if (value % 10 != 0) throw refuse("is not a whole number");
        value /= 10;
    }
    if (value < least) throw refuse(tooSmall);
    if (value > most) throw refuse(tooLarge);
    return value;
}

std::vector<uint64_t> parseDimensions(const std::string& flag, const std::string& text,
                                      size_t maxDimensions) {
    std::vector<uint64_t> dimensions;
    std::istringstream parts(lowerCase(text) + 'x');
    try {
        for (std::string part; std::getline(parts, part, 'x');)
            dimensions.push_back(parseSize(part));
    } catch (const UsageError& error) {
        throw UsageError(flag + ": " + error.what());
    }
    if (dimensions.size() > maxDimensions) {
        throw UsageError(format("%s: '%s' has more than %zu dimensions", flag.c_str(), text.c_str(),
                                maxDimensions));
    }
    return dimensions;
}

CLI::Option* addSidesOption(CLI::App& cli, std::vector<uint64_t>& sides, size_t count,
                            const std::string& help) {
    const auto read = [&sides, count](const std::string& text) {
        sides = parseDimensions("--size", text, count);
        if (sides.size() > 1 && sides.size() < count) {
            throw UsageError(format("--size: '%s' needs one size or %zu", text.c_str(), count));
        }
        sides.resize(count, uint64_t{sides.front()});
    };
    return cli.add_option_function<std::string>("--size", read, help);
}

CLI::Validator wholeNumber(uint64_t least, uint64_t most) {
    const auto rewriteAsDigits = [=](std::string& text) -> std::string {
        try {
            text = std::to_string(parseSize(text, least, most));
            return "";
        } catch (const UsageError& error) {
            return error.what();
        }
    };
    return {rewriteAsDigits, ""};
}

}  // namespace primer::app
