// What the checks share. Each is an observer that lives until the program ends.
#pragma once

#include "checker/faults.hpp"
#include "checker/timeline.hpp"
#include "model/memory.hpp"

namespace primer::emulator {

// A check of what happens inside a launch.
class WarpCheck : public WarpObserver {
protected:
    static inline const Running* running_ = nullptr;  // KernelChecks sets it for all
    Timeline& timeline_ = lasting<Timeline>();
    Ordering& ordering_ = timeline_.ordering;
};

// harmless_reads.cpp: whether an instruction may rightly read what has no value.
bool isInCub(Site site);
bool isPartOfStructCopy(Site load, const Kernel& kernel);

// Calls visit(access, region) for each row of CUDA's memory that a copy, a fill or a library's
// routine uses. The reads come first.
template <typename Visit>
void forEachRow(const Work& work, Site site, Visit visit) {
    const auto use = [&](const Rows& rows, const Box& box, Access::Kind kind) {
        Region* region = box.isEmpty() ? nullptr : memory().find(rows.start);
        for (size_t row = 0; region != nullptr && row < box.height * box.depth; ++row)
            visit(Access{rows.row(box, row), box.width, kind, Access::Manner::Bulk, site}, *region);
    };
    if (const auto* copy = std::get_if<Copy>(&work)) {
        use(copy->from, copy->box, Access::Kind::Read);
        use(copy->to, copy->box, Access::Kind::Write);
    } else if (const auto* fill = std::get_if<Fill>(&work)) {
        use(fill->to, fill->box, Access::Kind::Write);
    } else if (const auto* routine = std::get_if<Routine>(&work)) {
        for (const auto& [rows, box] : routine->reads) use(rows, box, Access::Kind::Read);
        for (const auto& [rows, box] : routine->writes) use(rows, box, Access::Kind::Write);
    }
}

// Any of them may be a pointer.
inline std::vector<const char*> wordsOf(const KernelArguments& arguments) {
    const auto* words = reinterpret_cast<const char* const*>(arguments.data());
    const size_t count = arguments.size() / sizeof(*words);
    return {words, words + count};
}

// With --keep-going, a thread that cannot go on is ended. What it leaves undone is no new fault.
inline bool hasLostThreads = false;

}  // namespace primer::emulator
