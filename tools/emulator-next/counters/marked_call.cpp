// Reports on the call that a lab is marking. lab describes the arguments in PRIMER_MARKED_CALL, as
// JSON, and reads the report from the file that PRIMER_CALL_JSON names.
#include "emulator/marked_call.h"

#include <cstdlib>

#include "counters/call_observer.hpp"

namespace primer::emulator {
namespace {

struct MarkedCall {
    MarkedArrays arrays;
    std::vector<CallObserver*> observers;
};

// Never destroyed, because observers are told of events until the program has ended.
MarkedCall& markedCall() {
    static auto& call = *new MarkedCall;
    return call;
}

}  // namespace

void noteMarkedArgument(const void* data, size_t bytes) {
    if (!isObserved()) return;
    const Unwatched unwatched;
    const auto* start = static_cast<const char*>(data);
    markedCall().arrays.push_back({start, {start, bytes}});
}

void beginMarkedCall() {
    const char* description = std::getenv("PRIMER_MARKED_CALL");
    if (!isObserved() || description == nullptr) return;
    const Unwatched unwatched;
    const Json request = Json::parse(description);
    auto& [arrays, observers] = markedCall();
    for (size_t i = 0; i < arrays.size(); ++i) {
        const Json& argument = request.at("arguments").at(i);
        arrays[i].elementBytes = argument.at("element_bytes");
        arrays[i].isInput = argument.at("is_input");
        arrays[i].isResult = argument.at("is_result");
    }

    observers = {observeHostWork(arrays), observeReadyMadeResults(arrays),
                 observeBusiestThread(arrays), observeFreedArrays(arrays), observeResourceUse()};
    observers.push_back(observeLibraryCalls());
    if (request.contains("wrong_cell")) {
        const MarkedArray& array = arrays.at(request.at("wrong_cell").at("argument"));
        const size_t index = request.at("wrong_cell").at("index");
        observers.push_back(observeEarlyReturns());
        observers.push_back(
            observeStoresTo(array.data + index * array.elementBytes, array.elementBytes));
    }
    for (CallObserver* observer : observers) addObserver(observer);
}

void endMarkedCall() {
    if (markedCall().observers.empty()) return;
    const Unwatched unwatched;
    Json report{{"schema", 1}};
    for (CallObserver* observer : markedCall().observers) observer->describe(report);
    writeJsonFile("PRIMER_CALL_JSON", report);
}

}  // namespace primer::emulator
