// The rows of sort and sparse, in which the data decide where each access goes.
#include "contests.hpp"
#include "device_data.hpp"
#include "sparse/generate.hpp"

namespace bench {
namespace {

using primer::DeviceBuffer;

struct SortRow {
    const char* name;
    const char* text;
    unsigned size;
    bool withValues = false;
    uint32_t mask = 0xffffffff;  // the bits of a key that are random
};

// A stable sort has only one right result, and a CPU would take half a minute to find it. So the
// two sides must agree with each other exactly.
void holdSort(Scoreboard& board, const SortRow& row) {
    const double bytes = (row.withValues ? 16.0 : 8.0) * row.size;
    if (!board.hasRoom(row.name, {3.1 * bytes, 4.0 * row.size})) return;
    std::vector<uint32_t> words = primer::app::randomWords(row.size, 1);
    const DeviceBuffer<uint32_t> values(row.withValues ? words : std::vector<uint32_t>());
    for (uint32_t& word : words) word = word * 2654435761U & row.mask;
    const DeviceBuffer<uint32_t> keys(words);
    DeviceBuffer<uint32_t> workspace(sort::workspaceSize(row.size, row.withValues));

    // Each output holds the sorted keys, and then any values.
    DeviceBuffer<uint32_t> out(keys.size() + values.size());
    DeviceBuffer<uint32_t> expected(out.size());
    const auto into = [&](uint32_t* sorted) {
        return sort::Arrays{keys.data(), row.withValues ? values.data() : nullptr, sorted,
                            row.withValues ? sorted + row.size : nullptr, row.size};
    };
    if (const Launch peer = cubSort(into(expected.data()))) peer();

    const auto check = [&] {
        return compareOnDevice(out.data(), expected.data(), 1, out.size(), out.size());
    };
    board.hold({row.name,
                row.text,
                {bytes},
                entrantsOf(sort::variants(), check, into(out.data()), workspace.data()),
                {"cub::DeviceRadixSort", cubSort(into(out.data())), check},
                [&] { out.poison(); }});
}

void holdSparse(Scoreboard& board, const std::string& name, const std::string& kind, int power) {
    const int rows = 1 << power;
    if (!board.hasRoom(name, primer::app::Footprint{160, 240}.times(rows))) return;
    const sparse::HostMatrix a = sparse::generate(kind, rows);
    const std::vector<float> factors = sparse::randomFactors(rows, 4);
    const std::vector<double> expected = sparse::reference(a, factors);
    const sparse::DeviceMatrix matrix(a, /*withEll=*/false);
    const DeviceBuffer<float> x(factors);
    DeviceBuffer<float> y(rows);

    const auto check = [&] { return primer::compare(y.download(), expected); };
    board.hold({name,
                "2^" + std::to_string(power),
                {a.bytesToMove()},
                entrantsOf(sparse::variants(), check, matrix.get(), x.data(), y.data()),
                {"cusparseSpMV", cusparseMultiply(matrix.get().csr, x.data(), y.data()), check},
                [&] { y.poison(); }});
}

}  // namespace

void benchSort(Scoreboard& board) {
    for (const SortRow& row : {SortRow{"sort", "2^28", 1 << 28},
                               {"sort-medium", "2^24", 1 << 24},
                               {"sort-awkward", "1000003", 1000003},
                               {"sort-short", "30000", 30000},
                               {"sort-small", "1000", 1000},
                               {"sort-few-keys", "2^24", 1 << 24, false, 0x80808080},
                               {"sort-values", "2^28", 1 << 28, true},
                               {"sort-values-medium", "2^24", 1 << 24, true}})
        holdSort(board, row);
}

void benchSparse(Scoreboard& board) {
    for (const std::string& kind : sparse::kKinds) holdSparse(board, "sparse-" + kind, kind, 22);
    for (const std::string& kind : sparse::kKinds)
        holdSparse(board, "sparse-" + kind + "-small", kind, 16);
}

}  // namespace bench
