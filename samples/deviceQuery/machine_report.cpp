#include "machine_report.hpp"

#include <array>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/table.hpp"
#include "app/text.hpp"

namespace device_query {
namespace {

using namespace primer::app;

enum class Unit { Text, Count, Megahertz, Bytes };

struct Row {
    const char* label;
    const char* key;  // a JSON pointer
    Unit unit;
};

constexpr std::array kRows{
    Row{"Host", "/host/name", Unit::Text},
    Row{"OS", "/host/os", Unit::Text},
    Row{"CPU", "/host/cpu", Unit::Text},
    Row{"RAM", "/host/memory_bytes", Unit::Bytes},
    Row{"GPU", "/name", Unit::Text},
    Row{"CUDA cores", "/cuda_cores", Unit::Count},
    Row{"Clock", "/clock_mhz", Unit::Megahertz},
    Row{"Memory clock", "/memory_clock_mhz", Unit::Megahertz},
    Row{"Shared memory per block", "/shared_bytes_per_block", Unit::Bytes},
    Row{"L2 size", "/l2_bytes", Unit::Bytes},
    Row{"Compute capability", "/compute_capability", Unit::Text},
};

std::string cell(const Json& machine, const Row& row) {
    const Json::json_pointer key(row.key);
    if (!machine.contains(key)) throw UsageError(std::string(row.key) + " is missing");
    const Json& value = machine.at(key);
    if (value.is_null() || value == 0) return "unknown";
    if (row.unit == Unit::Text) {
        if (!value.is_string()) throw UsageError(std::string(row.key) + " is not text");
        return value;
    }
    if (!value.is_number() || value < 0) {
        throw UsageError(std::string(row.key) + " is not a positive number");
    }
    if (row.unit == Unit::Bytes) return bytesText(value);
    return format("%.0f%s", value.get<double>(), row.unit == Unit::Megahertz ? " MHz" : "");
}

}  // namespace

std::vector<Json> readMachines(const std::string& path) {
    Json run = readSavedRun(path, "deviceQuery");
    if (run["error"].is_string()) {
        throw UsageError(path + " is from a run that failed: " + run["error"].get<std::string>());
    }
    if (!run["results"].is_array() || run["results"].empty()) {
        throw UsageError(path + " lists no devices");
    }
    std::vector<Json> machines;
    for (Json machine : run["results"]) {
        try {
            if (!machine.is_object()) throw UsageError("a result is not an object");
            if (!machine.contains("host")) machine["host"] = run["host"];
            for (const Row& row : kRows) cell(machine, row);
        } catch (const UsageError& error) {
            throw UsageError(path + " is damaged: " + error.what());
        }
        machines.push_back(machine);
    }
    return machines;
}

std::string machineReport(const std::vector<Json>& machines) {
    const auto cells = [&](const Row& row) {
        Table::Row texts{row.label};
        for (const Json& machine : machines) texts.push_back(cell(machine, row));
        return texts;
    };
    Table table(cells(kRows.front()));
    for (size_t row = 1; row < kRows.size(); ++row) table.add(cells(kRows[row]));
    return table.markdown();
}

}  // namespace device_query
