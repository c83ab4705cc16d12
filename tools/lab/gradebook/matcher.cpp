#include "lab/gradebook/matcher.hpp"

#include <cctype>

#include "app/text.hpp"

namespace primer::lab {
namespace {

Match oneOf(const Directory::People& people) {
    return {people, people.size() > 1};
}

// What is left of a name in any encoding, and after Moodle has made a file's name of it.
std::string asciiLettersOf(const std::string& text) {
    std::string letters;
    for (const unsigned char letter : app::lowerCase(text)) {
        if (std::isalnum(letter) != 0) letters += static_cast<char>(letter);
    }
    return letters;
}

}  // namespace

Matcher::Matcher(const Gradebook& book) : book_(book) {
    for (size_t i = 0; i < book.students().size(); ++i) {
        const Enrolled& student = book.students()[i];
        byPlatformId_.addId(i, student.platformId);
        byGroup_.addName(i, student.group);
        byAnything_.addName(i, student.name);
        for (const std::string& id : student.ids) byAnything_.addId(i, id);
    }
}

Match Matcher::find(const Row& submission) const {
    if (submission.platform == Platform::AnonymousCanvas) return {};
    // The oldest records of unmatched students have an id, and do not show whose it is.
    const bool hasThisPlatformsId =
        !submission.id.empty() &&
        (submission.platform == book_.platform() || submission.platform == Platform::None);
    // Brightspace's gradebook does not have the numbers that are in its folders' names.
    if (!hasThisPlatformsId || book_.platform() == Platform::Brightspace)
        return findByLoginOrName(submission.student);
    // A name is no substitute for an id that is missing: it may be that of someone who has left.
    if (book_.platform() == Platform::Moodle) return findInMoodle(submission);
    return {byPlatformId_.withId(submission.id)};
}

// Moodle numbers groups and participants separately, so a number alone proves nothing.
Match Matcher::findInMoodle(const Row& submission) const {
    const Directory::People members = byGroup_.withName(submission.student);
    if (!members.empty()) return {members};
    const std::string inFile = asciiLettersOf(submission.student);
    Match match;
    for (const size_t i : byPlatformId_.withId(submission.id)) {
        // The file's name may have more in it than the student's, such as that of their group.
        const Enrolled& student = book_.students()[i];
        const std::string inBook = asciiLettersOf(student.name);
        if (app::contains(asciiLettersOf(book_.wholeRowOf(student)), inFile) ||
            (!inBook.empty() && app::contains(inFile, inBook)))
            match.students.insert(i);
    }
    return match;
}

Match Matcher::findByLoginOrName(const std::string& text) const {
    Directory::People people = byAnything_.withId(text);
    people.merge(byAnything_.withName(text));
    return oneOf(people);
}

Match Matcher::find(const Override& change) const {
    return change.id.empty() ? findByLoginOrName(change.student)
                             : oneOf(byAnything_.withId(change.id));
}

}  // namespace primer::lab
