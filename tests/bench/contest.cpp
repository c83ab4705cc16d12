#include "contest.hpp"

#include <array>
#include <utility>

#include "primer/timer.hpp"

namespace bench {
namespace {

using namespace primer::app;

constexpr size_t kWarmUpRounds = 3;
constexpr size_t kRounds = 31;

// Everything is queued before anything is read, so the GPU never waits for the host, and both
// sides meet the same clocks and temperature.
std::pair<double, double> timeInTurns(const Launch& ours, const Launch& peer) {
    for (size_t round = 0; round < kWarmUpRounds; ++round) {
        ours();
        peer();
    }
    std::array<primer::Event, 2 * kRounds + 1> marks;
    marks[0].record();
    for (size_t turn = 1; turn < marks.size(); ++turn) {
        (turn % 2 == 1 ? ours : peer)();
        marks[turn].record();
    }
    std::vector<double> ourSeconds;
    std::vector<double> peerSeconds;
    for (size_t turn = 1; turn < marks.size(); ++turn) {
        (turn % 2 == 1 ? ourSeconds : peerSeconds)
            .push_back(marks[turn].secondsSince(marks[turn - 1]));
    }
    return {primer::summarise(ourSeconds).seconds, primer::summarise(peerSeconds).seconds};
}

}  // namespace

Scoreboard::Scoreboard(Report& report, Device device)
    : report_(report), device_(std::move(device)) {
    report_.set("results", Json::array());
}

bool Scoreboard::hasRoom(const std::string& name, Footprint needed) {
    try {
        requireMemory(device_, needed);
        return true;
    } catch (const std::runtime_error& shortfall) {
        drop(name, shortfall.what());
        return false;
    }
}

void Scoreboard::hold(const Contest& contest) {
    if (!contest.peer.launch) {
        drop(contest.name, "this toolkit has no " + contest.peer.name);
        return;
    }
    for (const Entrant* entrant : {&contest.rungs.back(), &contest.peer}) {
        contest.poisonOutput();
        entrant->launch();
        const primer::Verdict verdict = entrant->check();
        if (!verdict.passed) {
            recordWrong(contest, entrant->name, verdict);
            return;
        }
    }
    const auto [ours, peer] = timeInTurns(contest.rungs.back().launch, contest.peer.launch);
    record(contest, ours, peer);
}

void Scoreboard::record(const Contest& contest, double ourSeconds, double peerSeconds) {
    const bool countsFlops = contest.work.flops > 0;
    const double amount = (countsFlops ? contest.work.flops : contest.work.bytes) / 1e9;
    const char* unit = countsFlops ? "GFLOP/s" : "GB/s";
    const double ours = amount / ourSeconds;
    const double peer = amount / peerSeconds;
    report_.addResult(contest.rungs.back().name, {},
                      {{"name", contest.name},
                       {"size", contest.size},
                       {"unit", unit},
                       {"ours", ours},
                       {"peer", peer},
                       {"ratio", ours / peer},
                       {"peer_name", contest.peer.name}});
    table_.add({contest.name, contest.size, unit, format("%.1f", ours), format("%.1f", peer),
                format("%.3f", ours / peer), contest.peer.name});
}

void Scoreboard::recordWrong(const Contest& contest, const std::string& entrant,
                             const primer::Verdict& verdict) {
    report_.addResult(contest.name + " (" + entrant + ")", verdict);
    table_.add({contest.name, contest.size, "", "WRONG"});
}

void Scoreboard::drop(const std::string& name, const std::string& why) {
    notes_.push_back(name + " was left out: " + why);
    report_.set("notes", notes_);
}

void Scoreboard::print() const {
    report_.print("\n%s\n", table_.markdown().c_str());
    for (const std::string& note : notes_) report_.print("%s\n", note.c_str());
}

}  // namespace bench
