// Moves matrices between memory and the lanes of a warp.
#include <algorithm>

#include "engine/engine.hpp"
#include "engine/tensor_cores/actions.hpp"
#include "engine/tensor_cores/fragment.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kRowBytes = 16;

// Up to 16 bytes for each lane.
using LaneBytes = PerLane<std::array<char, kRowBytes>>;

// Loads or stores each lane's bytes.
void transfer(const Step& step, bool stores, StateSpace space, Lanes lanes,
              const PerLane<uint64_t>& addresses, size_t bytes, LaneBytes& values) {
    Request request;
    request.access = {nullptr, bytes, stores ? Access::Kind::Write : Access::Kind::Read,
                      Access::Manner::Tile, step.site()};
    request.lanes = lanes;
    request.values = stores ? values[0].data() : nullptr;
    request.valueStride = kRowBytes;
    locate(step, request, space, addresses.data());
    const auto copy = [&](auto size) {
        forEachLane(lanes, [&](unsigned lane) {
            stores ? std::memcpy(request.addresses[lane], values[lane].data(), size)
                   : std::memcpy(values[lane].data(), request.addresses[lane], size);
        });
    };
    // With a size that the compiler knows, memcpy is one instruction.
    bytes == 4   ? copy(std::integral_constant<size_t, 4>())
    : bytes == 8 ? copy(std::integral_constant<size_t, 8>())
                 : copy(std::integral_constant<size_t, kRowBytes>());
}

struct TilePlan {
    explicit TilePlan(const ptx::Opcode& opcode)
        : fragment(opcode,
                   opcode.has("a")   ? Fragment::Role::A
                   : opcode.has("b") ? Fragment::Role::B
                                     : Fragment::Role::Accumulator,
                   opcode.types[0]),
          space(stateSpaceOf(opcode)),
          stores(opcode.has("store")),
          isColumnMajor(opcode.has("col")) {}

    Fragment fragment;
    StateSpace space;
    bool stores;
    bool isColumnMajor;
};

// A GPU gives no error for these mistakes, but loads or stores the wrong elements.
void requireOneAlignedTile(const Step& step, const TilePlan& plan, size_t addressOperand,
                           const uint32_t* strides) {
    const std::string function = plan.stores ? "store_matrix_sync" : "load_matrix_sync";
    const uint64_t* starts = step.values<uint64_t>(addressOperand);
    const size_t bytes = plan.fragment.bits / 8;
    if (strides != nullptr && strides[0] * bytes % kRowBytes != 0) {
        failLanes(kAllLanes, cudaErrorMisalignedAddress,
                  {FaultId::MisalignedAccess,
                   {},
                   {function + " is given a stride of " + std::to_string(strides[0]) +
                    " elements. It must be a multiple of " + std::to_string(kRowBytes / bytes) +
                    ", which is 16 bytes."},
                   "pad each row of the matrix to such a length."});
    }
    for (unsigned lane = 1; lane < kLanes; ++lane) {
        if (starts[lane] == starts[0] && (strides == nullptr || strides[lane] == strides[0]))
            continue;
        failLanes(kAllLanes, cudaErrorIllegalInstruction,
                  {FaultId::DivergentWarpInstruction,
                   {},
                   {"Lane " + std::to_string(lane) + " gives " + function +
                    " another pointer or stride than this lane does."},
                   "pass the address of the whole tile in every lane. Work it out from the warp's "
                   "number, threadIdx.x / 32, and not from the thread's."});
    }
    // CUDA's manual asks for 32 bytes, but the instructions need only 16.
    if ((starts[0] + step.instruction->offset) % kRowBytes != 0) {
        failLanes(kAllLanes, cudaErrorMisalignedAddress,
                  {FaultId::MisalignedAccess,
                   {},
                   {function + " needs a tile that starts at a multiple of 16 bytes."},
                   "declare the array with __align__(32), and start each tile at a multiple of " +
                       std::to_string(32 / bytes) + " elements."});
    }
}

}  // namespace

// Lanes 8 i to 8 i + 7 give the rows of matrix i, which is in register i.
void moveMatrixRows(Step& step) {
    const bool stores = step.instruction->destinations == 0;
    const size_t count = step.operandCount() - 1;
    const bool transposes = step.opcode().has("trans");
    const Lanes givers = count == 4 ? kAllLanes : (Lanes{1} << 8 * count) - 1;
    PerLane<uint64_t> addresses;
    for (unsigned lane = 0; lane < kLanes; ++lane)
        addresses[lane] = step.bits(stores ? 0 : count, lane) + step.instruction->offset;

    LaneBytes rows;
    const auto forEachElement = [&](auto copy) {
        for (size_t matrix = 0; matrix < count; ++matrix) {
            char* held = step.values<char>(stores ? matrix + 1 : matrix);
            for (size_t element = 0; element < 64; ++element) {
                const size_t row = transposes ? element % 8 : element / 8;
                const size_t column = transposes ? element / 8 : element % 8;
                copy(&rows[8 * matrix + row][2 * column], held + 2 * element);
            }
        }
    };
    if (stores) forEachElement([](char* inRow, const char* held) { std::memcpy(inRow, held, 2); });
    transfer(step, stores, stateSpaceOf(step.opcode()), givers, addresses, kRowBytes, rows);
    if (!stores) forEachElement([](const char* inRow, char* held) { std::memcpy(held, inRow, 2); });
}

// In memory's own order, 8 lines at a time. Each lane takes neighbours, as with ldmatrix.
void moveTile(Step& step) {
    const auto& plan = planFor<TilePlan>(step.opcode());
    const Fragment& fragment = plan.fragment;
    const size_t addressOperand = plan.stores ? 0 : fragment.registers;
    const bool hasStride = step.operandCount() == fragment.registers + 2;
    const uint32_t* strides = hasStride ? step.values(fragment.registers + 1) : nullptr;
    requireOneAlignedTile(step, plan, addressOperand, strides);

    const unsigned lines = plan.isColumnMajor ? fragment.columns : fragment.rows;
    const unsigned length = plan.isColumnMajor ? fragment.rows : fragment.columns;
    const size_t bytes = fragment.bits / 8;
    const size_t stride = hasStride ? strides[0] : length;
    const unsigned run = std::max(fragment.perRegister, 2U);
    const uint64_t start = step.bits(addressOperand, 0) + step.instruction->offset;
    const unsigned lineStep = plan.isColumnMajor ? 1 : fragment.columns;
    const unsigned alongStep = plan.isColumnMajor ? fragment.columns : 1;

    Fragment::Elements elements;
    if (plan.stores) fragment.gather(step, 1, elements);
    const auto movePiece = [&](unsigned firstLine, unsigned firstAlong) {
        PerLane<uint64_t> addresses;
        PerLane<unsigned> places;
        Lanes lanes = 0;
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const unsigned line = firstLine + lane / 4;
            const unsigned along = firstAlong + lane % 4 * run;
            addresses[lane] = start + (line * stride + along) * bytes;
            places[lane] = line * lineStep + along * alongStep;
            if (line < lines && along < length) lanes |= Lanes{1} << lane;
        }
        // Each value is moved as 8 bytes, of which the next one overwrites those that are too many.
        LaneBytes values;
        const auto forEachElement = [&](auto copy) {
            forEachLane(lanes, [&](unsigned lane) {
                for (unsigned part = 0; part < run; ++part)
                    copy(&values[lane][part * bytes], elements[places[lane] + part * alongStep]);
            });
        };
        if (plan.stores) forEachElement([](char* to, uint64_t bits) { std::memcpy(to, &bits, 8); });
        transfer(step, plan.stores, plan.space, lanes, addresses, run * bytes, values);
        if (plan.stores) return;
        forEachElement(
            [mask = ~uint64_t{0} >> (64 - fragment.bits)](const char* from, uint64_t& bits) {
                std::memcpy(&bits, from, 8);
                bits &= mask;
            });
    };
    for (unsigned line = 0; line < lines; line += 8) {
        for (unsigned along = 0; along < length; along += 4 * run) movePiece(line, along);
    }
    if (!plan.stores) fragment.scatter(step, 0, elements);
}

}  // namespace primer::emulator
