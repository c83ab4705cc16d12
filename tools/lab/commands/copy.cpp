// lab copy.
#include <regex>
#include <set>

#include "app/errors.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "support/installation.hpp"
#include "support/nvcc_search.hpp"

namespace primer::lab {
namespace {

fs::path findSample(const std::string& name) {
    std::vector<std::string> names;
    for (const fs::path& folder : listFolder(support::shareFolder() / "samples")) {
        if (!fs::exists(folder / "main.cpp")) continue;
        if (folder.filename() == name) return folder;
        names.push_back(folder.filename());
    }
    throw app::UsageError("there is no sample '" + name +
                          "'. These are: " + app::join(names, ", "));
}

// The files of common/ and third_party/ that an #include line needs.
std::vector<fs::path> filesBehind(const std::string& line) {
    static const std::regex kInclude(R"(#include ["<]([^">]+)[">].*)");
    std::smatch parts;
    if (!app::startsWith(line, "#include") || !std::regex_match(line, parts, kInclude)) return {};
    const fs::path header = parts[1].str();
    const std::string top = *header.begin();
    if (top == "primer") return {"common/include" / header};
    if (top == "CLI" || top == "nlohmann") return {"third_party" / fs::path(top)};
    if (app::startsWith(top, "stb_")) return {"third_party" / header};
    if (top != "app") return {};

    std::vector<fs::path> files{"common" / header};
    for (const char* ending : {".cpp", "_linux.cpp"}) {
        const fs::path source = "common/app/" + header.stem().string() + ending;
        if (fs::exists(support::shareFolder() / source)) files.push_back(source);
    }
    return files;
}

void addWhatIsIncluded(FileSet& files, const std::string& source) {
    for (const std::string& line : linesOf(source)) {
        for (const fs::path& needed : filesBehind(line)) {
            if (files.count(needed) > 0) continue;
            if (!fs::exists(support::shareFolder() / needed))
                throw std::runtime_error("the sample needs " + needed.filename().string() +
                                         ", which this installation was built without");
            addFiles(files, support::shareFolder() / needed, needed);
            if (*needed.begin() == "common") addWhatIsIncluded(files, files[needed]);
        }
    }
}

bool isCode(const fs::path& name) {
    return std::set<fs::path>{".cu", ".cuh", ".cpp", ".hpp"}.count(name.extension()) > 0;
}

// gpt2 calls the kernels of other samples. They come along, in the folder uses/.
FileSet withKernelsItUses(const FileSet& sample) {
    static const std::regex kOtherSample(R"(#include "\.\./(\w+)/)");
    FileSet files = sample;
    for (const auto& [name, content] : sample) {
        if (!isCode(name)) continue;
        files[name] = std::regex_replace(content, kOtherSample, "#include \"uses/$1/");
        for (std::sregex_iterator use(content.begin(), content.end(), kOtherSample), end;
             use != end; ++use) {
            for (const fs::path& file : listFolder(findSample(use->str(1)))) {
                if (isCode(file) && file.extension() != ".cpp" && file.stem() != "minimal" &&
                    file.stem() != "problem") {
                    files["uses" / fs::path(use->str(1)) / file.filename()] = readText(file);
                }
            }
        }
    }
    return files;
}

// Compiled one by one, each would spend seconds on CLI11 and JSON.
std::string oneFileForAll(const FileSet& files) {
    std::string text =
        "// The samples' shared code, as one file because that compiles fastest.\n#define "
        "PRIMER_VERSION \"" PRIMER_VERSION "\"\n";
    for (const auto& [file, content] : files) {
        if (file.parent_path() == "common/app" && file.extension() == ".cpp")
            text += "#include \"app/" + file.filename().string() + "\"\n";
    }
    return text;
}

// The places where the project looks for nvcc, as make writes them.
std::string nvccCandidatesForMake() {
    std::vector<std::string> candidates;
    for (const std::string& place : support::nvccPlaces()) {
        if (place == "PATH") {
            candidates.emplace_back("nvcc");
        } else if (place.front() != '/') {
            candidates.push_back("$(addsuffix /bin/nvcc,$(" + place + "))");
        } else if (app::contains(place, "*")) {
            candidates.push_back("$(shell ls -rv " + place + "/bin/nvcc 2>/dev/null)");
        } else {
            candidates.push_back(place + "/bin/nvcc");
        }
    }
    return app::join(candidates, " \\\n              ");
}

// A link or a picture that leads out of the folder leaves only its text.
std::string withoutLinksOut(const std::string& markdown) {
    const std::string text =
        std::regex_replace(markdown, std::regex(R"(!\[([^\]]+)\]\(\.\./[^)]*\))"),
                           "(The lesson in the project has a picture here. $1.)");
    return std::regex_replace(text, std::regex(R"(\[([^\]]+)\]\(\.\./[^)]*\))"), "$1");
}

}  // namespace

void copySample(const NewFolderOptions& options, app::Report& report) {
    FileSet sample;
    addFiles(sample, findSample(options.name), "");
    sample = withKernelsItUses(sample);
    FileSet files = sample;
    for (const auto& [name, content] : sample) {
        if (isCode(name)) addWhatIsIncluded(files, content);
    }
    files["common/common.cpp"] = oneFileForAll(files);
    files["README.md"] = withoutLinksOut(files["README.md"]);
    addFiles(files, support::shareFolder() / "LICENSE", "LICENSE");
    for (const char* name : {"Makefile", "CMakeLists.txt"})
        files[name] = replaced(readText(toolFile("copy") / name), "@NAME@", options.name);
    files["Makefile"] = replaced(files["Makefile"], "@NVCC_CANDIDATES@", nvccCandidatesForMake());
    addFiles(files, support::shareFolder() / "cmake/PrimerFindNvcc.cmake",
             "common/PrimerFindNvcc.cmake");
    addEditorFiles(files, options.folder, {"common", "common/include", "third_party"});
    writeNewFiles(files, options.folder);

    report.set("sample", options.name);
    report.set("folder", options.folder);
    report.print(
        "cd %s, then either\n  make -j2 && ./%s\n  cmake -B build && cmake --build build -j2 && "
        "build/%s\n",
        shellWord(options.folder).c_str(), options.name.c_str(), options.name.c_str());
}

}  // namespace primer::lab
