#include "lab/classroom/grade_all.hpp"

#include <algorithm>
#include <mutex>

#include "app/progress.hpp"
#include "lab/content/text.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

// An answer that has passed every case, and waits to be timed.
struct Finalist {
    Marks marks;
    std::unique_ptr<Program> program;
};

}  // namespace

std::vector<std::string> gradeAll(const std::vector<Task>& waiting, const Grader& grader,
                                  const Timekeeper* timekeeper, const Save& save, unsigned jobs) {
    std::mutex mutex;
    app::Progress progress("Grading", waiting.size());
    std::vector<std::string> troubles;
    const auto attempt = [&](const Task& task, const std::function<void()>& step) {
        try {
            if (!wasInterrupted()) step();
        } catch (const std::runtime_error& error) {
            const std::lock_guard<std::mutex> lock(mutex);
            troubles.push_back(
                printableLine(task.submission->student.label() + ": " + error.what()));
        }
    };

    // A finalist is saved only once timed. With small groups, a stop loses little work.
    const size_t groupSize = timekeeper != nullptr ? size_t{4} * jobs : waiting.size();
    for (size_t first = 0; first < waiting.size(); first += groupSize) {
        std::vector<Finalist> finalists(std::min(groupSize, waiting.size() - first));
        inParallel(finalists.size(), jobs, [&](size_t i) {
            const Task& task = waiting[first + i];
            attempt(task, [&] {
                Marks marks = grader.mark(task.submission->answer, 1);
                marks.forSpeed.isAssessed = timekeeper != nullptr;
                if (timekeeper != nullptr && marks.passesEveryCase())
                    finalists[i] = {marks,
                                    timekeeper->build(task.submission->answer, marks.needsPrints)};
                else
                    save(task, marks);
            });
            const std::lock_guard<std::mutex> lock(mutex);
            progress.advance();
        });
        // One at a time, and while no answer is being checked.
        for (size_t i = 0; i < finalists.size(); ++i) {
            Finalist& finalist = finalists[i];
            if (!finalist.program) continue;
            attempt(waiting[first + i], [&] {
                finalist.marks.forSpeed = timekeeper->time(*finalist.program);
                save(waiting[first + i], finalist.marks);
            });
        }
    }
    return troubles;
}

}  // namespace primer::lab
