// Each platform's own evidence of who is who.
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/gradebook/transfer.hpp"

namespace primer::lab {
namespace {

Match oneOf(const Directory::People& people) {
    return {people, people.size() > 1};
}

// Moodle leaves some punctuation out of a file's name.
std::string lettersOf(const std::string& name) {
    return replaced(wordsOfName(name), " ", "");
}

}  // namespace

Matcher::Matcher(const Gradebook& book) : book_(book) {
    for (size_t i = 0; i < book.students().size(); ++i) {
        const Enrolled& student = book.students()[i];
        byPlatformId_.addId(i, student.platformId);
        byAnything_.addName(i, student.name);
        for (const std::string& id : student.ids) byAnything_.addId(i, id);
    }
}

Match Matcher::find(const Grade& grade) const {
    const Student& student = grade.student();
    if (student.platform == Platform::AnonymousCanvas) return {};
    if (student.platform == Platform::None) return findByLoginOrName(student.name);
    if (student.platform == Platform::Moodle && book_.platform() == Platform::Moodle)
        return findInMoodle(student);
    // A name is no substitute for an id that is missing: it may be that of someone who has left.
    if (student.platform == book_.platform() && student.platform != Platform::Brightspace)
        return findById(grade);
    if (student.platform == Platform::Blackboard && student.name == student.id)
        return findByLoginOrName(student.id);
    // The numbers in the files' names are not this gradebook's, and nor is a group called "12".
    return oneOf(byAnything_.withName(student.name));
}

// A file's name may be read in several ways. The row whose id and name both fit a reading gets the
// mark. A group's name fits no row, so its id must be the only one that the gradebook has.
Match Matcher::findById(const Grade& grade) const {
    const Directory::People likeliest = byPlatformId_.withId(grade.student().id);
    if (grade.overridden && !grade.overridden->id.empty()) return {likeliest};
    std::vector<Student> readings = otherPossibleOwners(grade.student(), grade.attempt().file);
    readings.push_back(grade.student());
    Directory::People possible;
    Directory::People certain;
    for (const Student& reading : readings) {
        const Directory::People named = byAnything_.withName(reading.name);
        for (const size_t i : byPlatformId_.withId(reading.id)) {
            possible.insert(i);
            // The file may be from someone of that name, unless the row's own cannot be read.
            const std::string& inBook = book_.students()[i].name;
            if (printable(inBook) == inBook) possible.insert(named.begin(), named.end());
            if (named.count(i) > 0) certain.insert(i);
        }
    }
    return certain.size() == 1 ? Match{certain}
                               : Match{possible, !possible.empty() && possible != likeliest};
}

// Moodle numbers groups and participants separately, so a number alone proves nothing.
Match Matcher::findInMoodle(const Student& student) const {
    const std::string letters = lettersOf(student.name);
    Match group = findMoodleGroup(student.name);
    for (const size_t i : byPlatformId_.withId(student.id)) {
        const std::string inBook = wordsOfName(book_.students()[i].name);
        if (group.students.count(i) > 0) break;
        if (letters == lettersOf(inBook) || letters == lettersOf(book_.anonymousName()))
            return {{i}};
        // The file's name may have more in it than the student's, such as their username.
        if (group.students.empty() && !inBook.empty() &&
            app::contains(" " + wordsOfName(student.name) + " ", " " + inBook + " "))
            return {{i}};
    }
    return group;
}

Match Matcher::findMoodleGroup(const std::string& name) const {
    const std::string letters = lettersOf(name);
    std::map<std::string, Directory::People> groups;
    for (size_t i = 0; i < book_.students().size(); ++i) {
        for (const std::string& group : book_.students()[i].groups) {
            if (!letters.empty() && lettersOf(group) == letters)
                groups[composed(replaced(group, "_", " "))].insert(i);
        }
    }
    if (groups.count(name) > 0) return {groups[name]};
    Match match{{}, groups.size() > 1};
    for (auto& entry : groups) match.students.merge(entry.second);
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
