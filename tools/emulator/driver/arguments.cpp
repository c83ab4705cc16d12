#include "driver/arguments.hpp"

#include <cstdlib>
#include <fstream>
#include <map>

#include "support/installation.hpp"

namespace primer::emulator {
namespace {

class OptionReader {
public:
    explicit OptionReader(Arguments& arguments) : arguments_(arguments) {
        options_.push_back({"-optf --options-file VALUE", [this](const std::string& list) {
                                for (const std::string& file : splitAtCommas(list)) readFile(file);
                            }});
        for (const Option& option : options_) {
            for (const std::string& name : splitAtSpaces(option.names)) {
                if (name != "VALUE") byName_[name] = byName_['-' + name] = &option;
            }
        }
    }

    // A value may be the next word, follow an equals sign, or follow a one-letter name.
    void read(const Words& words) {
        for (size_t at = 0; at < words.size(); ++at) {
            const std::string& word = words[at];
            const bool isLast = at + 1 == words.size();
            if (word == "-O" && (isLast || !isOneOf(words[at + 1], {"0", "1", "2", "3"}))) continue;
            const std::string name = nameIn(word);
            if (name.empty()) {
                (word.empty() || word[0] == '-' ? unknown : arguments_.inputs).push_back(word);
                continue;
            }
            std::string value = word;
            if (takesValue(name) && word != name) {
                value = word.substr(name.size() + (word[name.size()] == '=' ? 1 : 0));
            } else if (takesValue(name)) {
                if (isLast) throw ArgumentError(word + " needs a value");
                value = words[++at];
            }
            if (byName_.at(name)->action) byName_.at(name)->action(value);
        }
    }

    Words unknown;

private:
    bool takesValue(const std::string& name) const {
        return byName_.count(name) > 0 && contains(byName_.at(name)->names, " VALUE");
    }

    // Whole names come first, or -l would take -lib for its own. Empty if there is no such option.
    std::string nameIn(const std::string& word) const {
        if (byName_.count(word) > 0) return word;
        if (std::string name = word.substr(0, word.find('=')); takesValue(name)) return name;
        // These two take numbers, so -march=native is not theirs.
        const std::string letter = word.substr(0, 2);
        const bool isNumber = word.find_first_not_of("0123456789", 2) == std::string::npos;
        return takesValue(letter) && (isNumber || !isOneOf(letter, {"-m", "-t"})) ? letter : "";
    }

    void readFile(const std::string& file) {
        if (!std::ifstream(file) || std::filesystem::is_directory(file))
            throw ArgumentError("cannot read the options file " + file);
        if (++depth_ > 16) throw ArgumentError("the options file " + file + " includes itself");
        read(splitAtSpaces(contentOf(file)));
        --depth_;
    }

    Arguments& arguments_;
    std::vector<Option> options_ = optionsFor(arguments_);
    std::map<std::string, const Option*> byName_;
    int depth_ = 0;
};

constexpr int kDeviceArchitecture = 90;

Architecture architectureNamed(const std::string& name) {
    if (isOneOf(name, {"native", "all", "all-major"})) return {kDeviceArchitecture};
    char* suffix = nullptr;
    const long number = std::strtol(name.c_str() + name.find('_') + 1, &suffix, 10);
    if (!isOneOf(name.substr(0, name.find('_')), {"sm", "compute", "lto"}) || number < 10 ||
        number > 999 || !isOneOf(suffix, {"", "a", "f"}))
        throw ArgumentError("'" + name + "' is not an architecture, such as sm_80");
    return {static_cast<int>(number), *suffix == 'a'};
}

// As a driver does, it takes the newest that the device can run, or else the oldest.
Architecture chooseArchitecture(const std::set<std::string>& names) {
    const auto rank = [](const Architecture& each) {
        return each.number <= kDeviceArchitecture ? 2 * each.number + each.isSpecific
                                                  : -each.number;
    };
    std::optional<Architecture> best;
    for (const std::string& name : names) {
        const Architecture candidate = architectureNamed(name);
        if (!best || rank(candidate) >= rank(*best)) best = candidate;
    }
    return best.value_or(Architecture());
}

void requireSoundOptions(const Arguments& arguments) {
    if (arguments.keepGoing && !arguments.check) throw ArgumentError("--keep-going needs --check");
    if (!arguments.command.empty() && !arguments.inputs.empty())
        throw ArgumentError("only options may come before --as-nvcc, not " + arguments.inputs[0]);
    if (arguments.shared && arguments.run) throw ArgumentError("-run cannot run a shared library");
    if (!isOneOf(arguments.language, {"", "cu", "c++", "c"}))
        throw ArgumentError("-x takes cu, c++ or c, not '" + arguments.language + "'");
}

}  // namespace

Arguments parseArguments(Words words) {
    Arguments arguments;
    // The script that stands in for nvcc adds this word.
    if (!words.empty() && words.front() == "--called-as-nvcc") {
        arguments.calledAsNvcc = true;
        words.erase(words.begin());
        words = splitAtSpaces(support::environmentVariable("PRIMER_NVCC_FLAGS")) + words;
    }
    if (const auto split = std::find(words.begin(), words.end(), "--as-nvcc");
        split != words.end()) {
        arguments.command.assign(split + 1, words.end());
        if (arguments.command.empty() || startsWith(arguments.command[0], "-")) {
            throw ArgumentError(
                "--as-nvcc needs a command after it, as in: cpu-nvcc --check --as-nvcc make");
        }
        words.erase(split, words.end());
        arguments.flagsForCommand = words;
    }
    OptionReader reader(arguments);
    reader.read(words);
    if (!reader.unknown.empty() && !arguments.forwardsUnknown) {
        throw ArgumentError("unknown option '" + reader.unknown.front() +
                            "'; give the host compiler's options with -Xcompiler");
    }
    arguments.compilerFlags = arguments.compilerFlags + reader.unknown;
    if (arguments.shared) arguments.compilerFlags.emplace_back("-fPIC");
    if (arguments.givesHostCompiler("-shared")) arguments.shared = true;
    // The emulator's headers need C++11.
    if (arguments.standard == "c++03") arguments.standard = "c++11";
    arguments.architecture = chooseArchitecture(arguments.targets);
    requireSoundOptions(arguments);
    return arguments;
}

}  // namespace primer::emulator
