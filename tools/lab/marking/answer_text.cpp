// What is decided from an answer's text, before it is built.
#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

// Whether the compiler or a header defines it only for the emulator.
bool isEmulatorsName(const std::string& name) {
    return name == "kEmulated" || name == "__SANITIZE_THREAD__" ||
           (app::startsWith(name, "PRIMER_") && emulatorsWords().count(name) > 0);
}

// How the names begin that tell clang, which compiles for the emulator, from nvcc. The last three
// would hide host code from the checker.
constexpr std::array kEmulatorsPrefixes{
    "PRIMER_EMULATOR", "__clang",      "__CLANG",       "__llvm__",        "__CUDA__",
    "__NVPTX__",       "__PTX__",      "__has_feature", "__has_extension", "__has_warning",
    "__is_identifier", "__is_target_", "no_sanitize",   "__no_sanitize",   "disable_sanitizer"};

// The first piece of code that tells the emulator from a GPU. Empty if there is none.
std::string testForEmulatorIn(const std::string& source) {
    static const std::set<std::string> kQuestions{"getenv",  "strstr",  "strcmp",
                                                  "strncmp", "memcmp",  "strcasestr",
                                                  "find",    "compare", "__has_include"};
    const std::vector<std::string_view> tokens = tokensOf(source);
    const bool knowsDevice = app::contains(source, "cudaGetDeviceProperties");
    std::string question;  // these two are of the current statement
    std::string subject;
    for (size_t i = 0; i < tokens.size(); ++i) {
        std::string token(tokens[i]);
        const std::string_view before = i > 0 ? tokens[i - 1] : "";
        const std::string_view after = i + 1 < tokens.size() ? tokens[i + 1] : "";
        if (isEmulatorsName(token)) return token;
        if (token == "emulator" && (after == "/" || after == ":" || before == ":")) return token;
        std::string joined;  // as ## or a backslash would join them
        for (size_t j = i; j < std::min(i + 8, tokens.size()); ++j)
            joined += tokens[j] == "," || tokens[j] == "#" ? "" : tokens[j];
        for (const char* prefix : kEmulatorsPrefixes) {
            if (app::startsWith(joined, prefix))
                return app::startsWith(token, prefix) ? token : prefix;
        }

        const bool followsCondition = before == ")" && std::isalpha(token[0] & 0x7f) != 0;
        if (followsCondition || token == ";" || token == "{" || token == "}" || token == "#")
            question = subject = "";
        if (kQuestions.count(token) > 0) question = token;
        if (knowsDevice && before == "." && token == "name") subject = "the device's name";
        if (token[0] == '"' &&
            (app::contains(token, "\"PRIMER_") || app::contains(token, "emulat")))
            subject = token;
        if (!question.empty() && !subject.empty()) return question + " on " + subject;
    }
    return "";
}

}  // namespace

std::optional<Finding> diagnoseTestForEmulator(const Lab& lab, const Answer& answer) {
    std::map<std::string, std::string> files = answer.otherFiles;
    files[lab.sourceName()] = answer.source;
    for (const auto& [name, source] : files) {
        const std::string test = testForEmulatorIn(source);
        if (test.empty()) continue;
        return Finding{
            "tests-for-the-emulator",
            printableLine(name + " uses " + test.substr(0, 80)) +
                ", which tells the emulator from a GPU, or hides code from its checks. "
                "All that a GPU runs must be checked, so this earns nothing. Remove it."};
    }
    return std::nullopt;
}

bool usesAny(const Answer& answer, const std::vector<std::string_view>& names) {
    std::string text = answer.source;
    for (const auto& file : answer.otherFiles) text += "\n" + file.second;
    const std::vector<std::string_view> tokens = tokensOf(text);
    return std::find_first_of(tokens.begin(), tokens.end(), names.begin(), names.end()) !=
           tokens.end();
}

Answer withoutPrints(Answer answer) {
    if (usesAny(answer, {"cout", "cerr"})) {
        answer.prelude =
            "#include <iostream>\n"
            "static const bool primerIsSilent = (std::cout.rdbuf(0), std::cerr.rdbuf(0));\n";
    }
    if (usesAny(answer, {"printf", "fprintf"})) {
        // abs also exists after std::, and in device code.
        answer.prelude +=
            "#include <cstdio>\n#include <cstdlib>\n"
            "#define printf(...) abs(0 ? printf(__VA_ARGS__) : 0)\n"
            "#define fprintf(...) abs(0 ? fprintf(__VA_ARGS__) : 0)\n";
    }
    return answer;
}

}  // namespace primer::lab
