// The columns of a gradebook that say who each row is about. They also show the platform.
#pragma once

#include <optional>
#include <vector>

#include "lab/classroom/csv_table.hpp"
#include "lab/uploads/platforms.hpp"

namespace primer::lab {

struct PeopleColumns {
    Platform platform = Platform::None;
    std::optional<size_t> platformId;
    std::vector<size_t> otherIds;
    std::optional<size_t> fullName;
    std::optional<size_t> firstName;
    std::optional<size_t> lastName;
    std::optional<size_t> group;

    std::vector<size_t> all() const;
};

PeopleColumns peopleColumnsOf(const CsvTable& table);

}  // namespace primer::lab
