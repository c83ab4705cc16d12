#include "report/printers.hpp"

#include "report/json_file.hpp"

namespace primer::emulator {
namespace {

const char* severityOf(const LocatedFault& fault) {
    return fault.isError ? "error" : "warning";
}

}  // namespace

LocatedFault::LocatedFault(const Fault& fault)
    : kind(fault.kind), isError(rowOf(fault.kind).severity == Severity::Error) {
    // A library's kernel may have no line of the program's, but its launch has.
    std::vector<Site> callers = fault.callers;
    if (fault.thread) callers.push_back(fault.thread->operation->caller.site);
    place = bestLineOf(firstOwnOf(callers));
    const auto spell = [&](const Text& text) {
        std::string words;
        for (const Text::Piece& piece : text.pieces) {
            if (piece.site != nullptr) related.push_back(bestLineOf(piece.site));
            words += piece.site != nullptr ? related.back().text() : piece.words;
        }
        return words;
    };
    for (const Text& detail : fault.details) details.push_back(spell(detail));
    fix = spell(fault.fix);
    if (!fault.thread) return;
    const Running& who = *fault.thread;
    kernel = who.grid->kernel->name;
    thread = spell("in kernel " + kernel + ", " + describeThread(*who.grid, who.block, who.thread) +
                   ", launched at " + lineOf(who.operation->caller.site));
}

std::string faultAsText(const LocatedFault& fault) {
    std::string text =
        fault.place.text() + ": " + severityOf(fault) + ": " + rowOf(fault.kind).title + "\n";
    if (!fault.thread.empty()) text += "  " + fault.thread + "\n";
    for (const std::string& detail : fault.details) text += "  " + detail + "\n";
    return text + "  Usual fix: " + fault.fix + "\n";
}

void writeFaultsAsJson(const std::vector<LocatedFault>& faults) {
    Json list = Json::array();
    for (const LocatedFault& fault : faults) {
        Json related = Json::array();
        for (const SourceLine& line : fault.related)
            related.push_back({{"file", line.file}, {"line", line.line}});
        list.push_back({{"id", rowOf(fault.kind).id},
                        {"severity", severityOf(fault)},
                        {"file", fault.place.file},
                        {"line", fault.place.line},
                        {"title", rowOf(fault.kind).title},
                        {"kernel", fault.kernel.empty() ? Json() : Json(fault.kernel)},
                        {"details", fault.details},
                        {"fix", fault.fix},
                        {"related", related},
                        {"text", faultAsText(fault)}});
    }
    writeJsonFile("PRIMER_FAULTS_JSON", {{"schema", 1}, {"faults", list}});
}

}  // namespace primer::emulator
