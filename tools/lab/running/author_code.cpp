#include "lab/running/author_code.hpp"

#include <cstring>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/text.hpp"
#include "lab/files/lab_bytes.hpp"

namespace primer::lab {

AuthorsProgram::AuthorsProgram(const Sandbox& sandbox, const Lab& lab, const std::string& name)
    : sandbox_(sandbox), file_(lab.folder / name), limits_(lab.sizeLimits) {
    for (const char* header : {"lab.hpp", "lab_bytes.hpp", "lab_main.hpp"})
        folder_.write(header, readText(toolFile(header)));
    folder_.write(name, readText(file_) + "\n#include \"lab_main.hpp\"\n");
    const std::string kind = app::format("-DPRIMER_IS_GENERATOR=%d", name == kGeneratorFile);
    Job job = compileJob({cpuNvcc(), "-std=c++17", "-Xcompiler=-O1", "-w", kind, "-I",
                          headerFolder(), name, "-o", kProduct},
                         folder_);
    job.isAuthors = true;
    requireSuccess(sandbox_.run(job, folder_), "does not compile");
}

author::Arguments AuthorsProgram::run(const std::vector<author::Arguments>& inputs,
                                      const std::string& lastWord) const {
    constexpr double kAuthorsSeconds = 30;
    WorkFolder::Files files(folder_);
    const std::string output = files.add();
    const Budget budget{kAuthorsSeconds, limits_.memoryBytes, 32, false, limits_.fileBytes};
    Job job{{kProduct, output}, budget, {}, {output}};
    job.isAuthors = true;
    for (const author::Arguments& input : inputs)
        author::save(input, folder_.path() / job.arguments.emplace_back(files.add()));
    job.arguments.push_back(lastWord);
    requireSuccess(sandbox_.run(job, folder_), "failed");
    return author::load(folder_.path() / output);
}

void AuthorsProgram::requireSuccess(const Ending& ending, const std::string& otherwise) const {
    constexpr size_t kMostLetters = 2000;
    if (ending.succeeded()) return;
    std::string why = printable(app::trimmed(ending.err.substr(0, kMostLetters)));
    if (ending.overrun != Ending::Overrun::None) {
        why = "it " + ending.overrunText();
    } else if (ending.code > 128) {
        why += std::string(why.empty() ? "" : "\n") + strsignal(ending.code - 128);
    }
    throw app::UsageError(file_.string() + " " + otherwise + ": " + why);
}

}  // namespace primer::lab
