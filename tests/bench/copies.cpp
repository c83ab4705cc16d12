// Holds bandwidthTest's method to a plain event-timed cudaMemcpyAsync of the same buffers.
#include "bandwidthTest/request.hpp"
#include "contests.hpp"
#include "primer/timer.hpp"

namespace bench {

void benchCopies(Scoreboard& board) {
    using namespace bandwidth_test;
    for (const Direction direction :
         {Direction::HostToDevice, Direction::DeviceToHost, Direction::DeviceToDevice}) {
        const bool staysOnDevice = direction == Direction::DeviceToDevice;
        const size_t bytes = staysOnDevice ? 1 << 30 : 200 << 20;
        const auto size = static_cast<double>(bytes);
        const Contest contest{"copy-" + tagOf(direction, HostMemory::Pinned),
                              primer::app::bytesText(size),
                              {staysOnDevice ? 2 * size : size},
                              {{"bandwidthTest", {}, {}}},
                              {"cudaMemcpyAsync", {}, {}},
                              {}};
        if (!board.hasRoom(contest.name, {2 * size, size})) continue;

        Copier copier(direction, HostMemory::Pinned, bytes);
        const Measurement ours = copier.measure(bytes);
        copier.prepare(bytes);
        const primer::Timing plain = primer::timeOnGpu([&] { copier.enqueue(bytes); });
        const primer::Verdict verdict = ours.verdict.passed ? copier.verify(bytes) : ours.verdict;
        if (verdict.passed) {
            board.record(contest, ours.seconds, plain.seconds);
        } else {
            board.recordWrong(contest, "copy", verdict);
        }
    }
}

}  // namespace bench
