// The standard algorithms for a whole container, which C++20's ranges would give us.
// A `test` or a `function` may also be a pointer to a member, such as &Case::points.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <type_traits>
#include <vector>

namespace primer::lab {

template <typename Value, typename Items>
bool isAmong(const Value& value, const Items& items) {
    return std::find(items.begin(), items.end(), value) != items.end();
}

template <typename Items, typename Test>
bool anyOf(const Items& items, Test test) {
    return std::any_of(items.begin(), items.end(), std::ref(test));
}

template <typename Items, typename Test>
bool allOf(const Items& items, Test test) {
    return std::all_of(items.begin(), items.end(), std::ref(test));
}

template <typename Items, typename Test>
size_t countIf(const Items& items, Test test) {
    return std::count_if(items.begin(), items.end(), std::ref(test));
}

template <typename Item, typename Test>
std::vector<Item> filtered(const std::vector<Item>& items, Test test) {
    std::vector<Item> kept;
    std::copy_if(items.begin(), items.end(), std::back_inserter(kept), std::ref(test));
    return kept;
}

template <typename Items, typename Function>
auto transformed(const Items& items, Function function) {
    std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
    std::transform(items.begin(), items.end(), std::back_inserter(results), std::ref(function));
    return results;
}

template <typename Items, typename Function>
int sumOf(const Items& items, Function function) {
    int sum = 0;
    for (const auto& item : items) sum += std::invoke(function, item);
    return sum;
}

}  // namespace primer::lab
