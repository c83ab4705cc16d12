// Lists the library functions that a marked call has asked to work on the device.
#include <set>

#include "counters/call_observer.hpp"

namespace primer::emulator {
namespace {

class LibraryCalls final : public CallObserver {
public:
    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        if (std::holds_alternative<Routine>(operation->work))
            functions_.insert(operation->caller.function);
    }

    void describe(Json& report) override { report["library_calls"] = functions_; }

private:
    std::set<std::string> functions_;
};

}  // namespace

CallObserver* observeLibraryCalls() {
    return new LibraryCalls;
}

}  // namespace primer::emulator
