#include "lab/classroom/directory.hpp"

#include <algorithm>
#include <cctype>

#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/uploads/student.hpp"

namespace primer::lab {
namespace {

std::string comparableId(const std::string& id) {
    std::string text = folded(id);
    text.erase(0, text.find_first_not_of("'# "));
    // A spreadsheet that takes an id for a number writes 0042 as 42 or as 42.0.
    const std::string digits = text.substr(0, text.find_first_not_of("0123456789"));
    const std::string rest = text.substr(digits.size());
    const bool isWhole = rest.empty() || rest == ".0" || rest == ".00";
    if (digits.empty() || !isWhole) return text;
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

std::string firstNameFirst(const std::string& name) {
    const size_t comma = name.rfind(',');
    if (comma == std::string::npos) return wordsOfName(name);
    return wordsOfName(name.substr(comma + 1) + " " + name.substr(0, comma));
}

std::set<std::string> runTogether(const std::string& name) {
    const std::string spoken = firstNameFirst(name);
    const size_t lastWord = spoken.rfind(' ') + 1;
    return {replaced(wordsOfName(name), " ", ""), replaced(spoken, " ", ""),
            replaced(spoken.substr(lastWord) + spoken.substr(0, lastWord), " ", "")};
}

Directory::People under(const std::string& key,
                        const std::map<std::string, Directory::People>& index) {
    return key.empty() || index.count(key) == 0 ? Directory::People{} : index.at(key);
}

}  // namespace

// Platforms drop the apostrophes from a name when they put it in a file's name.
std::string wordsOfName(const std::string& name) {
    std::string text = replaced(folded(name), "'", "");
    std::replace_if(
        text.begin(), text.end(),
        [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, ' ');
    return app::join(wordsOf(text), " ");
}

void Directory::addId(size_t person, const std::string& id) {
    ids_[comparableId(id)].insert(person);
}

Directory::People Directory::withId(const std::string& id) const {
    return under(comparableId(id), ids_);
}

void Directory::addName(size_t person, const std::string& name) {
    names_[firstNameFirst(name)].insert(person);
    for (const std::string& word : runTogether(name)) namesRunTogether_[word].insert(person);
}

Directory::People Directory::withName(const std::string& name) const {
    // Only a name that is one word is compared without spaces: "Ann Ali" is not "Anna Li".
    People people = under(firstNameFirst(name), names_);
    people.merge(under(firstNameFirst(name), namesRunTogether_));
    for (const std::string& word : runTogether(name)) people.merge(under(word, names_));
    return people;
}

}  // namespace primer::lab
