#include "lab/uploads/submissions.hpp"

#include <algorithm>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/findings.hpp"
#include "lab/uploads/upload.hpp"

namespace primer::lab {
namespace {

constexpr size_t kMaxStudents = 10'000;
constexpr size_t kMostUploadsToRead = 200;
constexpr size_t kFilesNamed = 5;

using Nodes = std::vector<const TreeNode*>;

Nodes nodesOf(const Uploads& uploads) {
    Nodes nodes;
    for (const Upload& upload : uploads) {
        if (!isBlackboardReceipt(upload.node->name())) nodes.push_back(upload.node);
    }
    return nodes;
}

std::string listOf(Nodes nodes) {
    // What could not be opened comes first, because it may hold the answer.
    std::sort(nodes.begin(), nodes.end(), [](const TreeNode* a, const TreeNode* b) {
        return std::pair(a->whyClosed.empty(), a->path) < std::pair(b->whyClosed.empty(), b->path);
    });
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    std::vector<std::string> names;
    for (size_t i = 0; i < std::min(kFilesNamed, nodes.size()); ++i) {
        const std::string& why = nodes[i]->whyClosed;
        names.push_back(nodes[i]->path.string() + (why.empty() ? "" : " (" + why + ")"));
    }
    if (nodes.size() > kFilesNamed)
        names.push_back(app::format("%zu more", nodes.size() - kFilesNamed));
    return app::join(names, ", ");
}

// A zip from which nothing is used is named once, in place of its files.
Nodes passedOver(const Uploads& uploads, const Uploads& used) {
    std::set<const TreeNode*> taken;
    for (const Upload& upload : used) taken.insert({upload.node, upload.zip});
    Nodes nodes;
    for (const Upload& upload : uploads) {
        if (taken.count(upload.node) > 0 || !mayHoldCode(upload.name)) continue;
        const bool isWholeZip = upload.zip != nullptr && taken.count(upload.zip) == 0;
        nodes.push_back(isWholeZip ? upload.zip : upload.node);
    }
    return nodes;
}

std::string whatThereIsInstead(const Uploads& uploads) {
    const std::string& latestTime = latestAttemptAmong(uploads).origin.submitted;
    const Uploads latest = filtered(
        uploads, [&](const Upload& upload) { return upload.origin.submitted == latestTime; });
    const Nodes files = nodesOf(latest);
    return (latest.size() < uploads.size() ? " in the latest attempt" : "") +
           (files.empty() ? "" : ", only " + listOf(files));
}

void takeOrigin(Attempt& attempt, const Upload& upload) {
    const PlatformName& origin = upload.origin;
    // The dates inside a student's zip come from the student's own clock.
    const TreeNode& dated = upload.zip != nullptr ? *upload.zip : *upload.node;
    attempt.timing = {origin.submitted, origin.submitted, origin.isLate, origin.serial,
                      dated.modified};
    attempt.returnAs = feedbackNameFor(origin);
}

class AnswerChooser {
public:
    explicit AnswerChooser(const Lab& lab) : lab_(lab) {
        if (!fs::exists(lab.folder / "starter.cu")) return;
        starterCode_ = codeFingerprintOf(readAnswer(lab, lab.folder / "starter.cu"));
    }

    Submission submissionOf(const Student& student, const Uploads& uploads) const {
        const Uploads mains = possibleMainFiles(uploads);
        Submission submission = choose(mains, uploads);
        submission.student = student;
        backdate(submission.attempt, mains, uploads);
        std::string text = submission.heading() + submission.answer.source;
        for (const auto& [name, content] : submission.answer.otherFiles)
            text += '\0' + name + '\0' + content;
        submission.attempt.fingerprint = fingerprintOf(text);
        return submission;
    }

private:
    bool isOtherSource(const Upload& upload) const {
        const std::string name = app::lowerCase(versionOf(upload.name.stem(), lab_.name).base +
                                                upload.name.extension().string());
        return isAmong(name, transformed(lab_.otherSources, app::lowerCase));
    }

    Content contentOf(const Answer& answer) const {
        if (codeFingerprintOf(answer) == starterCode_) return Content::Starter;
        const auto isNamed = [&](const Stage& stage) { return usesAny(answer, {stage.function}); };
        return anyOf(lab_.stages, isNamed) ? Content::OwnCode : Content::OtherCode;
    }

    // Nothing unless it is a .cu file that can be read, with its headers. Of a whole project, only
    // the files that are named for the lab are worth reading.
    std::optional<Content> contentOf(const Upload& main, const Uploads& uploads) const try {
        const bool isWorthReading =
            uploads.size() <= kMostUploadsToRead || isNamedForLab(main.name, lab_.name);
        if (!main.node->isCudaFile() || !isWorthReading) return std::nullopt;
        return contentOf(gatherAnswer(main, uploads, lab_).answer);
    } catch (const app::UsageError&) {
        return std::nullopt;
    }

    // The starter is one of them only if the student has handed in no other code, and a file that
    // lacks the lab's function only if no file has it.
    Uploads possibleMainFiles(const Uploads& uploads) const {
        const Uploads mains = filtered(uploads, [&](const Upload& each) {
            return mayBeMainFile(each.name) && !isOtherSource(each);
        });
        const auto isOwn = [&](const Upload& each) {
            return contentOf(each, uploads) == Content::OwnCode;
        };
        const Content least = anyOf(mains, isOwn) ? Content::OwnCode : Content::OtherCode;
        return preferring(mains, [&](const Upload& each) {
            return contentOf(each, uploads).value_or(least) >= least;
        });
    }

    Submission choose(const Uploads& mains, const Uploads& uploads) const {
        Submission submission{};
        Attempt& attempt = submission.attempt;
        try {
            if (uploads.empty()) throw app::UsageError("the folder is empty");
            takeOrigin(attempt, latestAttemptAmong(mains.empty() ? uploads : mains));
            if (!mains.empty()) attempt.content = Content::OwnCode;
            const Uploads candidates = candidatesAmong(mains, uploads, lab_);
            if (candidates.empty()) throw app::UsageError(whyThereIsNoAnswer(mains, uploads));
            if (candidates.size() > 1)
                throw app::UsageError("several .cu files could be the answer: " +
                                      listOf(nodesOf(candidates)));
            takeAnswer(submission, gatherAnswer(candidates.front(), uploads, lab_), uploads);
        } catch (const app::UsageError& error) {
            attempt.note = error.what();
        }
        return submission;
    }

    std::string whyThereIsNoAnswer(const Uploads& mains, const Uploads& uploads) const {
        if (anyOf(uploads,
                  [&](const Upload& each) { return contentOf(each, uploads) == Content::Starter; }))
            return "no .cu file but the untouched starter" + whatThereIsInstead(mains);
        return (lab_.otherSources.empty() ? "no .cu file" : "no " + lab_.sourceName()) +
               whatThereIsInstead(uploads);
    }

    void takeAnswer(Submission& submission, const GatheredAnswer& gathered,
                    const Uploads& uploads) const {
        const Upload& main = gathered.used.front();
        submission.answer = gathered.answer;
        submission.fileName = main.name.filename();
        Attempt& attempt = submission.attempt;
        attempt.file = main.node->path;
        attempt.code = codeFingerprintOf(gathered.answer);
        attempt.content = contentOf(gathered.answer);
        // A header that came later than the main file dates the whole answer.
        takeOrigin(attempt, *std::max_element(gathered.used.begin(), gathered.used.end(),
                                              [](const Upload& a, const Upload& b) {
                                                  return a.deadlineOrder() < b.deadlineOrder();
                                              }));

        std::vector<std::string> notes;
        if (!main.origin.group.empty())
            notes.push_back("handed in for the group " + main.origin.group);
        const Nodes others = passedOver(uploads, gathered.used);
        if (!others.empty()) notes.push_back("passed over: " + listOf(others));
        attempt.note = app::join(notes, "; ");
    }

    // Handing in the same code again, to add a report for example, does not make it late.
    void backdate(Attempt& attempt, const Uploads& mains, const Uploads& uploads) const {
        std::set<std::pair<std::string, bool>> times;
        for (const Upload& upload : uploads) times.insert(upload.deadlineOrder());
        Timing& timing = attempt.timing;
        for (const auto& time : times) {
            if (attempt.code.empty() || time >= std::pair(timing.submitted, timing.isLate)) return;
            const auto isByThen = [&](const Upload& each) { return each.deadlineOrder() <= time; };
            if (choose(filtered(mains, isByThen), filtered(uploads, isByThen)).attempt.code ==
                attempt.code) {
                std::tie(timing.firstSubmitted, timing.isLate) = time;
                return;
            }
        }
    }

    const Lab& lab_;
    std::string starterCode_;
};

}  // namespace

std::string Submission::heading() const {
    std::string text = "Student: " + printableLine(student.name) + "\n";
    if (!attempt.file.empty()) text += "File: " + printableLine(attempt.file) + "\n";
    if (!attempt.note.empty())
        text +=
            (attempt.file.empty() ? "Not graded: " : "Note: ") + printableLine(attempt.note) + "\n";
    return text;
}

Batch readBatch(const fs::path& folderOrZip, const Lab& lab, const fs::path& leftOut) {
    const TreeNode root = readTree(folderOrZip, leftOut);
    const fs::path place = fs::canonical(folderOrZip);
    const Ownership found = findOwners(root, place.filename(), lab.name);
    if (found.byOwner.size() > kMaxStudents)
        throw app::UsageError(app::format("%s has more than the limit of %zu students",
                                          folderOrZip.c_str(), kMaxStudents));
    Batch batch{found, place, {}};
    const AnswerChooser chooser(lab);
    for (const auto& [student, uploads] : found.byOwner) {
        const std::string& file =
            batch.submissions.emplace_back(chooser.submissionOf(student, uploads)).attempt.file;
        const auto ids = transformed(otherPossibleOwners(student, file), &Student::id);
        if (student.platform == Platform::Canvas && !ids.empty())
            batch.doubts.push_back(file + " is listed under the id " + student.id +
                                   ", but could be from " + app::join(ids, " or ") +
                                   ". lab export settles that from the gradebook.");
    }
    return batch;
}

Submission findOneSubmission(const fs::path& folder, const Lab& lab) {
    const TreeNode root = readTree(folder);
    Uploads uploads;
    addUploads({&root, ""}, uploads);
    return AnswerChooser(lab).submissionOf({}, uploads);
}

}  // namespace primer::lab
