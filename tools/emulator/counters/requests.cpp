#include "counters/requests.hpp"

#include <algorithm>

namespace primer::emulator {
namespace {

constexpr uintptr_t kSectorBytes = 32;
constexpr uintptr_t kBankBytes = 4;
constexpr unsigned kBanks = 32;

bool goesBefore(const Step& a, const Step& b) {
    return a.depth != b.depth ? a.depth > b.depth : std::less<>()(a.site, b.site);
}

// The different pieces of `pieceBytes` that the lanes touch.
std::vector<uintptr_t> piecesOf(const Request& request, unsigned lanes, uintptr_t pieceBytes) {
    std::vector<uintptr_t> pieces;
    forEachLane(request.lanes & lanes, [&](unsigned lane) {
        const auto first = reinterpret_cast<uintptr_t>(request.addresses[lane]);
        for (uintptr_t piece = first / pieceBytes; piece * pieceBytes < first + request.step.bytes;
             ++piece) {
            pieces.push_back(piece);
        }
    });
    std::sort(pieces.begin(), pieces.end());
    pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
    return pieces;
}

// Whether lanes read in pairs, as neighbours or two apart. That halves the data for the warp.
bool lanesPairUp(const Request& request) {
    const auto pairedAt = [&](unsigned distance) {
        bool paired = true;
        forEachLane(request.lanes, [&](unsigned lane) {
            const unsigned other = lane ^ distance;
            if ((request.lanes >> other & 1) != 0 &&
                request.addresses[lane] != request.addresses[other])
                paired = false;
        });
        return paired;
    };
    const bool isLdmatrix = request.step.manner == Access::Manner::Tile && request.step.bytes == 16;
    return request.step.kind == Access::Kind::Read && !isLdmatrix && (pairedAt(1) || pairedAt(2));
}

}  // namespace

void replay(const WarpTrace& trace, const std::function<void(const Request&)>& visit) {
    std::array<size_t, kLanes> next{};
    while (true) {
        Request request{};
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            if (next[lane] == trace[lane].size()) continue;
            const Step& step = trace[lane][next[lane]];
            if (request.lanes == 0 || goesBefore(step, request.step)) {
                request.step = step;
                request.lanes = 0;
            }
            if (goesBefore(request.step, step)) continue;
            request.lanes |= 1U << lane;
            request.addresses[lane] = step.address;
        }
        if (request.lanes == 0) return;
        forEachLane(request.lanes, [&](unsigned lane) { ++next[lane]; });
        if (request.step.address != nullptr) visit(request);
    }
}

unsigned sectorsOf(const Request& request) {
    return static_cast<unsigned>(piecesOf(request, ~0U, kSectorBytes).size());
}

unsigned bankConflictsOf(const Request& request) {
    // A pass serves 128 bytes, so wide accesses go half or a quarter of a warp at a time.
    unsigned lanesPerPass =
        kBanks * kBankBytes / std::max<unsigned>(request.step.bytes, kBankBytes);
    if (lanesPerPass < kLanes && lanesPairUp(request)) lanesPerPass *= 2;
    unsigned conflicts = 0;
    for (unsigned first = 0; first < kLanes; first += lanesPerPass) {
        std::array<unsigned, kBanks> wordsInBank{};
        for (const uintptr_t word :
             piecesOf(request, ~0U >> (kLanes - lanesPerPass) << first, kBankBytes)) {
            ++wordsInBank[word % kBanks];
        }
        conflicts += std::max(*std::max_element(wordsInBank.begin(), wordsInBank.end()), 1U) - 1;
    }
    return conflicts;
}

}  // namespace primer::emulator
