#include "driver/build.hpp"

namespace primer::emulator {
namespace {

// Unlike a Makefile, it has only lines of `target: files`, and no recipes or variables.
bool holdsOnlyDependencies(const std::filesystem::path&, std::string_view firstBytes) {
    bool isContinued = false;
    bool hasRule = false;
    // The last line may have been cut short.
    for (const std::string& line : linesOf(firstBytes.substr(0, firstBytes.rfind('\n') + 1))) {
        if (line.empty()) continue;
        const bool isRule = line[0] != '\t' && contains(line + ' ', ": ");
        if (!isRule && !isContinued) return false;
        hasRule = true;
        isContinued = line.back() == '\\';
    }
    return hasRule;
}

}  // namespace

app::FileKind kindOf(Product product) {
    switch (product) {
    case Product::Dependencies:
        return {"a list of dependencies", holdsOnlyDependencies};
    case Product::PreprocessedText:
        return app::kindBySignature("the preprocessor's output", {"# 0 \"", "# 1 \""});
    case Product::Archive:
        return app::kindBySignature("a library", {"!<arch>"});
    default:  // with -flto, clang's objects are bitcode
        return app::kindBySignature("a program or an object", {"\177ELF", "BC\xc0\xde"});
    }
}

}  // namespace primer::emulator
