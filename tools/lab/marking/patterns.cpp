// Reads the likely mistake from where a result is wrong, and how.
#include <array>

#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

using Guess = std::optional<Finding>;

// How far from a block's edge, or from the array's end, a stencil's mistakes reach.
constexpr size_t kEdge = 8;

// With fewer cells than this, a pattern may be chance.
constexpr size_t kEnoughCells = 8;

class Patterns {
public:
    Patterns(const Comparison& array, const std::optional<Launch>& launch)
        : array_(array),
          launch_(launch.value_or(Launch{})),
          name_("`" + array.argument.name + "`"),
          wrong_(array.wrongCells()) {
        for (size_t cell = 0; cell < array.size(); ++cell) {
            if (!array.isWritten(cell)) continue;
            writtenCells_ = cell + 1;
            writtenRows_ = rowOf(cell) + 1;
            writtenColumns_ = std::max(writtenColumns_, columnOf(cell) + 1);
        }
    }

    // The patterns that say most come first.
    Guess guess() const {
        if (wrong_.empty()) return std::nullopt;
        constexpr std::array kPatterns{
            &Patterns::nothingWritten, &Patterns::notZeroed,       &Patterns::bytesForElements,
            &Patterns::firstBlockOnly, &Patterns::unwritten,       &Patterns::swapped,
            &Patterns::notANumber,     &Patterns::nearlyRight,     &Patterns::shifted,
            &Patterns::rounded,        &Patterns::scaled,          &Patterns::endsWrong,
            &Patterns::lastBlockWrong, &Patterns::blockEdgesWrong, &Patterns::oneSided};
        for (const auto pattern : kPatterns) {
            if (Guess finding = (this->*pattern)()) return finding;
        }
        return Finding{"wrong-values", name_ + " has wrong values."};
    }

private:
    size_t rowOf(size_t cell) const { return cell / array_.columns(); }
    size_t columnOf(size_t cell) const { return cell % array_.columns(); }
    bool hasFlatBlocks() const { return launch_.block[1] == 1 && launch_.blockThreads() > 0; }

    Guess nothingWritten() const {
        if (writtenCells_ > 0) return std::nullopt;
        return Finding{"nothing-written", "Nothing was written to " + name_ + ".",
                       array_.argument.isOnHost()
                           ? "the result was never copied back with cudaMemcpyDeviceToHost."
                           : "the kernel never stores to it, or its guard lets no thread through."};
    }

    bool wasAddedToFiller(size_t cell) const {
        return array_.argument.use == Argument::Use::Out && array_.argument.type->bytes > 1 &&
               array_.near(array_.got[cell], array_.before[cell] + array_.expected[cell]);
    }

    bool someWrongIsWritten() const {
        return !allOf(wrong_, [&](size_t i) { return !array_.isWritten(i); });
    }

    Guess notZeroed() const {
        // Clearing N bytes, not N elements, stops in this cell.
        const size_t partial = array_.size() / array_.argument.type->bytes;
        const auto isFromPartial = [&](size_t i) {
            return i == partial || (i > partial && wasAddedToFiller(i));
        };
        if (!someWrongIsWritten()) return std::nullopt;
        if (wrong_.size() > 1 && wrong_.front() == partial && allOf(wrong_, isFromPartial) &&
            (partial > 0 || !wasAddedToFiller(0))) {
            return Finding{
                "bytes-not-elements", "Only the start of " + name_ + " was cleared.",
                "cudaMemset counts bytes. Multiply the count by the size of an element."};
        }
        if (!allOf(wrong_, [&](size_t i) { return wasAddedToFiller(i); })) return std::nullopt;
        return Finding{
            "not-zeroed", "The right values were added to what " + name_ + " held before.",
            "memory does not start at zero. Clear it with cudaMemset before the launch."};
    }

    Guess bytesForElements() const {
        const size_t bytes = array_.argument.type->bytes;
        const size_t whole = array_.size() / bytes;
        if (!array_.argument.isOnHost() || bytes == 1 || whole < 2 || writtenCells_ < whole ||
            writtenCells_ > whole + 1)
            return std::nullopt;
        return Finding{
            "bytes-not-elements",
            app::format("Only the first %zu bytes of %s came back, and it has %zu elements.",
                        array_.size(), name_.c_str(), array_.size()),
            "cudaMemcpy counts bytes. Multiply the count by the size of an element."};
    }

    Guess firstBlockOnly() const {
        const bool isOneBlock =
            hasFlatBlocks()
                ? writtenCells_ == launch_.blockThreads()
                : writtenRows_ == std::min<size_t>(launch_.block[1], array_.rows()) &&
                      writtenColumns_ == std::min<size_t>(launch_.block[0], array_.columns());
        if (!isOneBlock || writtenCells_ == array_.size()) return std::nullopt;
        const bool hasBlocksToSpare =
            hasFlatBlocks() ? launch_.blocks() > 1
                            : (launch_.grid[0] > 1 && writtenColumns_ < array_.columns()) ||
                                  (launch_.grid[1] > 1 && writtenRows_ < array_.rows());
        return withLaunchsFault(
            {kFirstBlockOnly, "Only the first block's part of " + name_ + " was written.",
             hasBlocksToSpare
                 ? "the index leaves out blockIdx, so every block works on the same elements."
                 : ""});
    }

    // For a result whose end is missing. The launch is blamed only if the writes stop where it
    // does.
    Finding withLaunchsFault(Finding finding) const {
        const auto& grid = launch_.grid;
        const auto& block = launch_.block;
        if (launch_.blockThreads() == 0) return finding;
        finding.what += " The launch was " + launch_.text() + ".";
        const bool isFlat = hasFlatBlocks() && grid[1] == 1 &&
                            (!array_.isGrid() || writtenCells_ == grid[0] * block[0]);
        const size_t width = isFlat ? array_.size() : array_.columns();
        const size_t height = isFlat ? 1 : array_.rows();
        const size_t across = grid[0] * block[0];
        const size_t down = grid[1] * block[1];
        if ((isFlat ? writtenCells_ : writtenColumns_) != std::min(across, width) ||
            (!isFlat && writtenRows_ != std::min(down, height)) ||
            (across >= width && down >= height))
            return finding;

        finding.reason =
            isFlat ? app::format("the launch has threads for only %zu of the %zu elements.", across,
                                 width)
                   : app::format(
                         "the launch has threads for %zu x %zu cells (rows x columns), and the "
                         "result is %zu x %zu.",
                         down, across, height, width);
        finding.isReasonSeen = !isFlat;  // a lab may want a small flat launch, with a loop
        const auto isRoundedUp = [](size_t reach, size_t size, size_t side) {
            return reach >= size && reach - size < side;
        };
        const auto isWithinABlock = [](size_t reach, size_t size, size_t side) {
            return reach + side > size && reach < size + side;
        };
        if (!isFlat && isRoundedUp(grid[0] * block[1], height, block[1]) &&
            isRoundedUp(grid[1] * block[0], width, block[0])) {
            finding.reason +=
                " The grid's x and y are swapped: here x must cover the columns, and y the rows.";
        } else if (!isFlat && block[1] == 1 && down < height) {
            finding.reason += " Each block is only one thread high.";
        } else if (across * down > 1 && isWithinABlock(across, width, block[0]) &&
                   isWithinABlock(down, height, block[1])) {
            finding.reason += " Integer division rounds down, so round the number of blocks up.";
        } else {
            finding.reason +=
                isFlat ? " Work out the number of blocks from the size of the data."
                       : " Work out the grid's x from the columns, and its y from the rows.";
        }
        return finding;
    }

    Guess unwritten() const {
        if (someWrongIsWritten()) return std::nullopt;
        const auto isBeyond = [&](size_t i) {
            return i >= writtenCells_ || columnOf(i) >= writtenColumns_;
        };
        if (!allOf(wrong_, isBeyond)) {
            return Finding{
                "cells-skipped", "Some cells of " + name_ + " were skipped. The rest are right.",
                "the index or a loop's step jumps over them, or a guard keeps their threads out."};
        }
        return withLaunchsFault(
            {"tail-missing",
             (array_.isGrid() ? "The last rows or columns of " + name_ + " are missing."
                              : "The tail of " + name_ + " is missing.") +
                 " The rest is right."});
    }

    Guess swapped() const {
        if (array_.rows() < 2 || array_.columns() < 2) return std::nullopt;
        for (size_t i = 0; i < array_.size(); ++i) {
            if (!array_.near(array_.got[columnOf(i) * array_.rows() + rowOf(i)],
                             array_.expected[i]))
                return std::nullopt;
        }
        return Finding{"rows-and-columns-swapped",
                       "The rows and columns of " + name_ + " are swapped.",
                       "a cell's index is row * columns + column. The row comes from y, and the "
                       "column from x."};
    }

    Guess notANumber() const {
        if (!allOf(wrong_, [&](size_t i) { return !std::isfinite(array_.got[i]); }))
            return std::nullopt;
        return Finding{"not-a-number", name_ + " holds NaN or infinity."};
    }

    Guess nearlyRight() const {
        const auto isNearly = [&](size_t i) {
            return isClose(array_.got[i], array_.expected[i], 1e-5 * std::abs(array_.expected[i]));
        };
        if (array_.argument.type->isWhole || !allOf(wrong_, isNearly)) return std::nullopt;
        return Finding{"nearly-right", name_ + " is wrong only in its last digits.",
                       "it rounds differently from the reference, by more than the lab's "
                       "tolerance. Follow the handout's formula, or tell the lab's author."};
    }

    Guess shifted() const {
        const auto size = static_cast<long>(array_.size());
        if (array_.size() < 4 * kEnoughCells || 2 * wrong_.size() < array_.size())
            return std::nullopt;
        for (const long shift : {1, -1, 2, -2, 3, -3, 4, -4}) {
            long matches = 0;
            for (long i = std::max(0L, -shift); i < std::min(size, size - shift); ++i)
                matches += array_.near(array_.got[i], array_.expected[i + shift]) ? 1 : 0;
            if (10 * matches < 9 * size) continue;
            return Finding{
                "shifted",
                app::format("%s holds the right values, but %ld too far to the %s.", name_.c_str(),
                            std::abs(shift), shift > 0 ? "left" : "right"),
                "an index is off by that much."};
        }
        return std::nullopt;
    }

    Guess rounded() const {
        if (array_.argument.type->isWhole ||
            allOf(wrong_, [&](size_t i) { return array_.got[i] == 0; }) ||
            !allOf(wrong_,
                   [&](size_t i) { return array_.got[i] == std::trunc(array_.expected[i]); }))
            return std::nullopt;
        return Finding{"rounded", "The values in " + name_ + " have lost their fractions.",
                       "a variable or a division is an int, and should be a float."};
    }

    Guess scaled() const {
        const double factor = array_.got[wrong_.front()] / array_.expected[wrong_.front()];
        // Among large values, any small error looks like a factor near 1.
        if (std::abs(factor - 1) < 1e-3) return std::nullopt;
        const auto isScaled = [&](size_t i) {
            return isClose(array_.got[i] / array_.expected[i], factor, 1e-4 * std::abs(factor));
        };
        if (wrong_.size() < kEnoughCells || !std::isnormal(factor) || !allOf(wrong_, isScaled))
            return std::nullopt;
        return Finding{"scaled",
                       app::format("Each wrong value in %s is %.4g times the right one.",
                                   name_.c_str(), factor),
                       "a constant factor or divisor is wrong or missing."};
    }

    Guess endsWrong() const {
        if (array_.isGrid() || array_.size() < 4 * kEdge ||
            !allOf(wrong_, [&](size_t i) { return i < kEdge || i + kEdge >= array_.size(); }))
            return std::nullopt;
        return Finding{"ends-wrong", name_ + " is wrong only at its ends."};
    }

    Guess lastBlockWrong() const {
        if (launch_.blocks() < 2 || launch_.blockThreads() == 0 ||
            array_.size() <= launch_.blockThreads())
            return std::nullopt;
        const auto isInLast = [](size_t index, size_t size, size_t side) {
            return size > side && index >= size - size % side;
        };
        const bool onlyThere = allOf(wrong_, [&](size_t i) {
            if (hasFlatBlocks()) return isInLast(i, array_.size(), launch_.block[0]);
            return isInLast(rowOf(i), array_.rows(), launch_.block[1]) ||
                   isInLast(columnOf(i), array_.columns(), launch_.block[0]);
        });
        if (!onlyThere) return std::nullopt;
        return Finding{"last-block-wrong",
                       name_ + " is wrong only where a block is partly past the end of the data."};
    }

    Guess blockEdgesWrong() const {
        const size_t side = launch_.block[0];
        const auto isAtEdge = [&](size_t i) {
            return i % side < kEdge || i % side + kEdge >= side || i + kEdge >= array_.size();
        };
        if (array_.isGrid() || !hasFlatBlocks() || side < 4 * kEdge || array_.size() <= side ||
            !allOf(wrong_, isAtEdge))
            return std::nullopt;
        return Finding{
            "block-edges-wrong",
            name_ +
                app::format(" is wrong only near multiples of %zu, where one block meets the next.",
                            side),
            "the values that a block needs from its neighbours' parts (the halo) are missing or "
            "misplaced."};
    }

    Guess oneSided() const {
        if (allOf(wrong_, [&](size_t i) { return array_.got[i] < array_.expected[i]; }))
            return Finding{"too-small", "Each wrong value in " + name_ + " is too small."};
        if (allOf(wrong_, [&](size_t i) { return array_.got[i] > array_.expected[i]; }))
            return Finding{"too-large", "Each wrong value in " + name_ + " is too large."};
        return std::nullopt;
    }

    const Comparison& array_;
    Launch launch_;  // all zero if it is not known
    std::string name_;
    std::vector<size_t> wrong_;

    // How far the written cells reach from the start.
    size_t writtenCells_ = 0;
    size_t writtenRows_ = 0;
    size_t writtenColumns_ = 0;
};

}  // namespace

std::optional<Finding> diagnoseValues(const Comparison& array,
                                      const std::optional<Launch>& launch) {
    std::optional<Finding> finding = Patterns(array, launch).guess();
    if (finding) finding->evidence = array.evidence();
    return finding;
}

}  // namespace primer::lab
