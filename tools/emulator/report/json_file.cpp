#include "report/json_file.hpp"

#include <cstdio>
#include <set>

namespace primer::emulator {

void writeTextFile(const char* variable, const app::FileKind& kind, const std::string& text) {
    // Never destroyed, because reports are written after the program's static destructors.
    static auto& failedVariables = *new std::set<std::string>;
    const char* path = pathNamedBy(variable);
    if (path == nullptr || failedVariables.count(variable) > 0) return;
    try {
        app::requireSafeOutput(path, kind);
        app::writeFile(path, text);
    } catch (const std::runtime_error& error) {
        failedVariables.insert(variable);
        someFileWasNotWritten = true;
        std::fprintf(stderr, "error: %s: %s\n", variable, error.what());
    }
}

void writeJsonFile(const char* variable, const Json& json) {
    if (pathNamedBy(variable) == nullptr) return;
    // Every report begins with its schema. Its third key, or its last, is one that no other has.
    const auto telling = std::next(json.begin(), json.size() > 2 ? 2 : 1);
    const std::string key = "\n  \"" + telling.key() + "\":";
    writeTextFile(variable,
                  app::kindBySignature("an earlier report of this kind", {"{\n  \"schema\":"}, key),
                  jsonText(json));
}

}  // namespace primer::emulator
