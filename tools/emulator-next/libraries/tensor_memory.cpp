// Moves matrices between memory and the lanes of a warp.
//
// A warp does this in one step. So one lane moves the data of all while the others wait, and none
// can run ahead and overwrite what another has yet to read.
#include <cstring>

#include "libraries/fragment_layout.hpp"
#include "libraries/tensor_cores.hpp"
#include "model/fault.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kRowBytes = 16;

// `watchOwn` shows the lane's accesses, and `move` is given each lane's request.
template <typename Request, typename Watch, typename Move>
void moveTogether(const Request& own, const Origin& origin, Watch watchOwn, Move move) {
    if (isObserved()) {
        meetWholeWarp(origin.function, &own, origin.site);
        watchOwn();
    }
    void* const* requests = meetWholeWarp(origin.function, &own, origin.site);
    for (unsigned lane = 0; requests != nullptr && lane < kLanes; ++lane)
        move(*static_cast<const Request*>(requests[lane]), lane, requests);
}

struct Tile {
    Fragment fragment;
    char* start;
    size_t stride;
    bool isColumnMajor;

    size_t elementBytes() const { return sizeOf(fragment.element); }
    char* at(size_t line, size_t along) const {
        return start + (line * stride + along) * elementBytes();
    }
    char* at(Place place) const {
        return isColumnMajor ? at(place.column, place.row) : at(place.row, place.column);
    }
};

void requireLegal(const Tile& tile, const Origin& origin) {
    requireKernel(origin);
    if (tile.stride * tile.elementBytes() % kRowBytes != 0) {
        refuse(origin, "misaligned access",
               std::string(origin.function) + " is given a stride of " +
                   std::to_string(tile.stride) + " elements. It must be a multiple of " +
                   std::to_string(kRowBytes / tile.elementBytes()) + ", which is 16 bytes.",
               "pad each row of the matrix to such a length.");
    }
    // CUDA's manual asks for 32 bytes, but the instructions need only 16.
    requireAligned(tile.start, kRowBytes, origin);
}

// In memory's own order, 8 lines at a time. Each lane takes two neighbours, as with ldmatrix.
void watchTile(const Tile& tile, Access::Kind kind, const Origin& origin) {
    const Place shape = shapeOf(tile.fragment);
    const unsigned lines = tile.isColumnMajor ? shape.column : shape.row;
    const unsigned length = tile.isColumnMajor ? shape.row : shape.column;
    for (unsigned line = running.lane() / 4; line < lines; line += 8) {
        for (unsigned along = running.lane() % 4 * 2; along < length; along += 8)
            watch(tile.at(line, along), 2 * tile.elementBytes(), kind, origin,
                  Access::Manner::Tile);
    }
}

// With a size that the compiler knows, memcpy is one instruction.
void copyElement(char* to, const char* from, size_t bytes) {
    bytes == 2 ? std::memcpy(to, from, 2) : std::memcpy(to, from, 4);
}

void moveTile(const Tile& own, Access::Kind kind, const Origin& origin) {
    requireLegal(own, origin);
    const Places* places = nullptr;
    const auto move = [&](const Tile& tile, unsigned lane, void* const* /*all*/) {
        if (tile.start != own.start || tile.stride != own.stride) {
            refuse(origin, "divergent warp instruction",
                   "Lane " + std::to_string(lane) + " gives " + origin.function +
                       " another pointer or stride than this lane does.",
                   "pass the address of the whole tile in every lane. Work it out from the warp's "
                   "number, threadIdx.x / 32, and not from the thread's.");
        }
        if (places == nullptr) places = &placesOf(own.fragment);
        auto* value = static_cast<char*>(tile.fragment.values);
        for (int index = 0; index < tile.fragment.count; ++index, value += tile.elementBytes()) {
            char* inMemory = tile.at((*places)[lane][index]);
            const bool loads = kind == Access::Kind::Read;
            copyElement(loads ? value : inMemory, loads ? inMemory : value, tile.elementBytes());
        }
    };
    moveTogether(own, origin, [&] { watchTile(own, kind, origin); }, move);
}

struct MatrixRow {
    uint32_t* registers;
    const uint16_t* values;
};

}  // namespace

void loadFragment(Fragment to, const void* from, unsigned stride, bool isColumnMajor) {
    moveTile({to, static_cast<char*>(const_cast<void*>(from)), stride, isColumnMajor},
             Access::Kind::Read, PRIMER_ORIGIN("load_matrix_sync"));
}

void storeFragment(void* to, Fragment from, unsigned stride, bool isColumnMajor) {
    moveTile({from, static_cast<char*>(to), stride, isColumnMajor}, Access::Kind::Write,
             PRIMER_ORIGIN("store_matrix_sync"));
}

void loadMatrices(uint32_t* registers, unsigned count, const void* row, bool transposes,
                  const Origin& origin) {
    const bool givesRow = running.lane() < 8 * count;
    if (givesRow) {
        requireShared(row, origin);
        requireAligned(row, kRowBytes, origin);
    }
    const auto watchRow = [&] {
        if (givesRow) watch(row, kRowBytes, Access::Kind::Read, origin, Access::Manner::Tile);
    };
    const auto move = [&](const MatrixRow& to, unsigned lane, void* const* rows) {
        for (unsigned matrix = 0; matrix < count; ++matrix) {
            const auto value = [&](unsigned along) -> uint32_t {
                const void* from = rows[8 * matrix + (transposes ? along : lane / 4)];
                return static_cast<const MatrixRow*>(from)->values[transposes ? lane / 4 : along];
            };
            to.registers[matrix] = value(lane % 4 * 2) | value(lane % 4 * 2 + 1) << 16;
        }
    };
    moveTogether(MatrixRow{registers, static_cast<const uint16_t*>(row)}, origin, watchRow, move);
}

}  // namespace primer::emulator
