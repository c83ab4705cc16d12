// Encrypts the files between lab and a harness. The answer runs in the harness's process and can
// open those files too, but without the key it can neither read the inputs nor write a report.
//
// Each word's pad depends on all the words before it, so a change garbles all that follows. This
// is no strong cipher, and need not be one: the key is in the program, for an answer that searches.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

namespace harness {

class Cipher {
public:
    // Ciphers with different labels cannot read each other's texts.
    Cipher(uint64_t key, const std::string& label) : key_(key), state_(key) { encrypt(label); }

    std::string encrypt(std::string text) { return std::move(apply(text, true)); }
    std::string decrypt(std::string text) { return std::move(apply(text, false)); }

private:
    // SplitMix64's
    static uint64_t mix(uint64_t bits) {
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    std::string& apply(std::string& text, bool isPlain) {
        for (size_t at = 0; at < text.size(); at += 8) {
            const size_t bytes = text.size() - at < 8 ? text.size() - at : 8;
            uint64_t before = 0;
            std::memcpy(&before, &text[at], bytes);
            const uint64_t after = before ^ (mix(state_ + key_) ^ state_) >> 8 * (8 - bytes);
            std::memcpy(&text[at], &after, bytes);
            state_ = mix(state_ ^ (isPlain ? before : after));
        }
        return text;
    }

    uint64_t key_;
    uint64_t state_;
};

}  // namespace harness
