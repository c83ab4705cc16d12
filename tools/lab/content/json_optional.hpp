// Lets JSON hold a std::optional, as null or as its value.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    // NOLINTBEGIN(readability-identifier-naming)
    static void to_json(json& stored, const std::optional<Value>& value) {
        stored = value ? json(*value) : json();
    }
    static void from_json(const json& stored, std::optional<Value>& value) {
        value = stored.is_null() ? std::nullopt : std::optional(stored.get<Value>());
    }
    // NOLINTEND(readability-identifier-naming)
};
